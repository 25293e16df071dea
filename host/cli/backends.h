// Chooses the backend.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cpu_fallback/cpu_backend.h"
#include "host/model/cluster.h"

namespace berth {

/// The best that the processor has, or the one that BERTH_CPU names.
InstructionSet choose_instruction_set();

/// `choice` is auto, cpu or cuda. One solve does not gain from a GPU (docs/gpu.md), so auto is the CPU, unless the
/// question is a single solve, for a cluster whose nodes times pending pods reach BERTH_CUDA_FROM. Throws BackendError
/// if cuda is asked for and cannot start.
std::unique_ptr<Backend> choose_backend(std::string_view choice, const Cluster* solved_once);

/// For replays of so many pods. Here auto is the GPU, if there is one and enough work to fill it.
std::unique_ptr<Backend> choose_replay_backend(std::string_view choice, std::size_t variants, std::size_t pods);

/// For a running scheduler, where the CPU takes over if the GPU fails later.
std::unique_ptr<Backend> choose_lasting_backend(std::string_view choice, const std::function<void()>& on_failure);

struct CudaStatus {
  bool available;
  std::string detail;  ///< The device, or why there is none.
};
CudaStatus cuda_status();

}  // namespace berth
