// Lets clang-tidy read kernels as C++. This folder declares what they use of the CUDA language, CUB and Thrust.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#undef __shared__
#define __shared__ static
#define __launch_bounds__(...)

void __syncthreads();
int __syncthreads_count(int predicate);
unsigned long long atomicAdd(unsigned long long* address, unsigned long long value);
