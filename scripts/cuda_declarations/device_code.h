// Lets clang-tidy read kernels as C++. This folder declares what they use of the CUDA language, CUB and Thrust.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#undef __shared__
#define __shared__ static
#define __launch_bounds__(...)

#undef __grid_constant__
#define __grid_constant__

void __syncwarp();
unsigned __ballot_sync(unsigned lanes, int predicate);
int __reduce_add_sync(unsigned lanes, int value);
int __reduce_max_sync(unsigned lanes, int value);
unsigned __reduce_max_sync(unsigned lanes, unsigned value);
unsigned __reduce_or_sync(unsigned lanes, unsigned value);
int __ffs(int value);
int __popc(unsigned value);
long long atomicMax(long long* address, long long value);
void __syncthreads();
int __syncthreads_count(int predicate);
unsigned long long atomicAdd(unsigned long long* address, unsigned long long value);
