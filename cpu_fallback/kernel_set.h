#pragma once

#include "kernels/backend.h"

namespace berth {

/// The CPU kernels, compiled for one instruction set.
struct KernelSet {
  HostKernels host;
  replay::Totals (*replay)(const replay::Job& job, const replay::Variant& variant, std::byte* memory);
};

const KernelSet& portable_kernels();
const KernelSet& avx2_kernels();
const KernelSet& avx512_kernels();

}  // namespace berth
