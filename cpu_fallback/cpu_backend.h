#pragma once

#include <memory>
#include <vector>

#include "kernels/backend.h"

namespace berth {

enum class InstructionSet : std::uint8_t { kPortable, kAvx2, kAvx512 };

std::string_view name_of(InstructionSet set);

/// Those that this processor runs, best last.
std::vector<InstructionSet> supported_instruction_sets();

const HostKernels& host_kernels(InstructionSet set);

/// Runs a batch's jobs on the threads of the calling TBB arena.
std::unique_ptr<Backend> make_cpu_backend(InstructionSet set);

}  // namespace berth
