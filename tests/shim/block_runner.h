// Runs the threads of one CUDA block as fibers, which change places only at barriers.
#pragma once

#include <functional>

namespace berth::shim {

/// `thread_index` is set whenever a thread starts or resumes. Successive blocks run their threads in
/// opposite orders, so that a kernel which lacks a barrier gives wrong results.
void run_block(unsigned threads, unsigned& thread_index, const std::function<void()>& kernel);

/// Waits for the block's other threads, and gives the number that voted yes.
int barrier(bool vote);

}  // namespace berth::shim
