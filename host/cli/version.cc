#include <fmt/format.h>

#include "host/base/text.h"
#include "host/cli/backends.h"
#include "host/cli/verbs.h"

namespace berth {

ExitStatus run_version(bool as_json) {
  constexpr std::string_view kKubernetes = "1.34.3";
  const std::string_view cpu = name_of(choose_instruction_set());
  const CudaStatus cuda = cuda_status();
  if (as_json) {
    fmt::print(R"({{"version":"{}","kubernetes":"{}","backends":{{"cpu":{{"available":true,"detail":"{}"}},)"
               R"("cuda":{{"available":{},"detail":{}}}}}}}{})",
               BERTH_VERSION, kKubernetes, cpu, cuda.available, json_string(cuda.detail), '\n');
  } else {
    fmt::print("berth {}\nDecides as: kube-scheduler {}\nCPU backend: {}\nCUDA backend: {}{}\n", BERTH_VERSION,
               kKubernetes, cpu, cuda.available ? "" : "unavailable: ", cuda.detail);
  }
  return kAllFit;
}

}  // namespace berth
