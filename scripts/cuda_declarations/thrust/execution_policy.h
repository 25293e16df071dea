#pragma once

namespace thrust::cuda {

struct Policy {
  Policy on(cudaStream_t stream) const;
};

extern const Policy par_nosync;

}  // namespace thrust::cuda
