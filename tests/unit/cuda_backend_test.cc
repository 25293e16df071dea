#include "kernels/cuda/cuda_backend.h"

#include <cub/block/block_reduce.cuh>
#include <cuda_runtime.h>
#include <gmock/gmock.h>

#include "tests/support/solve.h"

namespace berth::test {
namespace {

TEST(CudaBackend, NamesTheCauseOfEachFault) {
  const Cluster cluster = cluster_from(node_yaml("n1") + node_yaml("n2") + pod_yaml("p"));
  const std::vector<std::pair<shim::Machine, std::string>> faults{
      {{.driver_version = 0}, "no NVIDIA driver is installed"},
      {{.has_device = false}, "looking for a GPU: no CUDA-capable device"},
      {{.compute_major = 7}, "older than compute capability 8.0"},
      {{.allocation = cudaErrorMemoryAllocation}, "allocating pinned memory: out of memory"},
      {{.launch = cudaErrorLaunchFailure}, "evaluating masks: unspecified launch failure"},
  };
  const auto place = [&] { return Engine{.shimmed_cuda = true}.place(cluster, {}); };
  for (const auto& [machine, cause] : faults) {
    shim::machine = machine;
    EXPECT_THAT(place, testing::ThrowsMessage<BackendError>(testing::HasSubstr(cause)));
  }
  shim::machine = {};
  EXPECT_EQ(place(), Answers{"p -> n1"});
}

void sum_twice(bool with_barrier, int* sums) {
  using Sum = cub::BlockReduce<int, 4>;
  __shared__ Sum::TempStorage storage;
  const int ones = Sum(storage).Reduce(1, std::plus{});
  if (with_barrier) __syncthreads();
  const int tens = Sum(storage).Reduce(10, std::plus{});
  if (threadIdx.x == 0) sums[blockIdx.x] = ones + tens;
}

TEST(HostShim, ShowsAMissingBarrier) {
  const cudaLaunchConfig_t two_blocks{2, 4};
  std::array<int, 2> sums{};
  ASSERT_EQ(cudaLaunchKernelEx(&two_blocks, sum_twice, true, sums.data()), cudaSuccess);
  EXPECT_THAT(sums, testing::Each(44));
  ASSERT_EQ(cudaLaunchKernelEx(&two_blocks, sum_twice, false, sums.data()), cudaSuccess);
  EXPECT_THAT(sums, testing::Contains(testing::Ne(44)));
}

}  // namespace
}  // namespace berth::test
