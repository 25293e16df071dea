#include "host/cli/backends.h"

#include <spdlog/spdlog.h>

#include <cstdlib>

#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/model/selector.h"
#include "kernels/cuda/cuda_backend.h"
#include "kernels/fallback_backend.h"

namespace berth {

InstructionSet choose_instruction_set() {
  const std::vector<InstructionSet> supported = supported_instruction_sets();
  const std::string wanted = from_environment("BERTH_CPU");
  if (wanted.empty()) return supported.back();
  std::vector<std::string_view> names;
  for (const InstructionSet set : supported) {
    if (names.emplace_back(name_of(set)) == wanted) return set;
  }
  throw InputError(fmt::format("BERTH_CPU: \"{}\" is not one of this processor's: {}", wanted, fmt::join(names, ", ")));
}

namespace {

std::unique_ptr<Backend> cuda_then_cpu(const std::function<void()>& on_failure) {
  return std::make_unique<FallbackBackend>(make_cuda_backend(), make_cpu_backend(choose_instruction_set()),
                                           [on_failure](const BackendError& error) {
                                             spdlog::warn("the GPU failed, so the CPU takes over: {}", error.what());
                                             on_failure();
                                           });
}

bool reaches_stated_crossover(const Cluster& cluster) {
  const std::string stated = from_environment("BERTH_CUDA_FROM");
  if (stated.empty()) return false;
  const std::optional<std::int64_t> least = parse_integer(stated);
  if (!least) throw InputError("BERTH_CUDA_FROM: must be a number of nodes times pods");
  return std::cmp_greater_equal(cluster.nodes.size() * std::ranges::count_if(cluster.pods, &Pod::is_pending), *least);
}

}  // namespace

std::unique_ptr<Backend> choose_backend(std::string_view choice, const Cluster* solved_once) {
  if (choice == "cuda") return make_cuda_backend();
  try {
    if (choice == "auto" && solved_once != nullptr && reaches_stated_crossover(*solved_once))
      return cuda_then_cpu([] {});
  } catch (const BackendError& error) {
    spdlog::warn("using the CPU: {}", error.what());
  }
  return make_cpu_backend(choose_instruction_set());
}

std::unique_ptr<Backend> choose_replay_backend(std::string_view choice, std::size_t variants, std::size_t pods) {
  // Estimates: one warp is far slower than one core, and CUDA takes a good part of a second to start.
  constexpr std::size_t kFewestVariants = 500;
  constexpr std::size_t kFewestPlacements = 20'000'000;
  if (choice == "auto" && variants >= kFewestVariants && variants * pods >= kFewestPlacements) {
    try {
      return cuda_then_cpu([] {});
    } catch (const BackendError& error) {
      spdlog::info("using the CPU: {}", error.what());
    }
  }
  return choose_backend(choice, nullptr);
}

std::unique_ptr<Backend> choose_lasting_backend(std::string_view choice, const std::function<void()>& on_failure) {
  return choice == "cuda" ? cuda_then_cpu(on_failure) : make_cpu_backend(choose_instruction_set());
}

CudaStatus cuda_status() {
  try {
    return {true, find_cuda_device()};
  } catch (const BackendError& error) {
    return {false, error.what()};
  }
}

}  // namespace berth
