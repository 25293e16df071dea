// Chooses the backend.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "cpu_fallback/cpu_backend.h"

namespace berth {

/// The best that the processor has, or the one that BERTH_CPU names.
InstructionSet choose_instruction_set();

/// `choice` is auto, cpu or cuda. Throws BackendError if cuda is asked for and cannot start.
std::unique_ptr<Backend> choose_backend(std::string_view choice, std::size_t nodes, std::size_t pending_pods);

/// For a running scheduler: any GPU is worth starting, and the CPU takes over if it fails later.
std::unique_ptr<Backend> choose_lasting_backend(std::string_view choice, const std::function<void()>& on_failure);

struct CudaStatus {
  bool available;
  std::string detail;  ///< The device, or why there is none.
};
CudaStatus cuda_status();

}  // namespace berth
