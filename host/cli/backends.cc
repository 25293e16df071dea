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

std::unique_ptr<Backend> choose_lasting_backend(std::string_view choice, const std::function<void()>& on_failure) {
  std::unique_ptr<Backend> cpu = make_cpu_backend(choose_instruction_set());
  if (choice == "cpu") return cpu;
  std::unique_ptr<Backend> cuda;
  try {
    cuda = make_cuda_backend();
  } catch (const BackendError& error) {
    if (choice == "cuda") throw;
    spdlog::warn("using the CPU: {}", error.what());
    return cpu;
  }
  return std::make_unique<FallbackBackend>(std::move(cuda), std::move(cpu), [on_failure](const BackendError& error) {
    spdlog::warn("the GPU failed, so the CPU takes over: {}", error.what());
    on_failure();
  });
}

std::unique_ptr<Backend> choose_backend(std::string_view choice, std::size_t nodes, std::size_t pending_pods) {
  // Starting CUDA takes up to a second, in which the CPU gets through about this much.
  constexpr std::int64_t kLeastPairsForCuda = 20'000'000'000;
  const std::string stated = from_environment("BERTH_CUDA_FROM");
  const std::optional<std::int64_t> least = !stated.empty() ? parse_integer(stated) : kLeastPairsForCuda;
  if (!least) throw InputError("BERTH_CUDA_FROM: must be a number of nodes times pods");
  if (choice == "cuda") return make_cuda_backend();
  return choose_lasting_backend(std::cmp_greater_equal(nodes * pending_pods, *least) ? choice : "cpu", [] {});
}

CudaStatus cuda_status() {
  try {
    return {true, find_cuda_device()};
  } catch (const BackendError& error) {
    return {false, error.what()};
  }
}

}  // namespace berth
