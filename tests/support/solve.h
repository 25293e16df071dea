// Runs the solver and the plain evaluator, and puts their answers in a form that tests can compare.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cpu_fallback/cpu_backend.h"
#include "host/manifest/load.h"
#include "host/solver/solver.h"
#include "tests/support/dice.h"

namespace berth::test {

/// One line for each pod: "name -> node", perhaps with "evicting" and names and "with" and devices, or "name: message".
using Answers = std::vector<std::string>;

Answers answers_of(std::span<const Decision> decisions);

/// How the solver is run. None of it may change an answer.
struct Engine {
  bool uses_cuda = false;
  InstructionSet instructions = supported_instruction_sets().back();
  int threads = 2;
  std::int32_t batch_pods = 0;
  std::int32_t most_rows = 0;

  std::vector<Decision> place(std::span<const Pod* const> pods, ClusterState& state,
                              const SchedulerConfig& config) const;
  Answers place(const Cluster& cluster, const SchedulerConfig& config) const;
  std::string to_string() const;
};

/// Whether the CUDA backend can run, on a GPU or as PTX. In CI it must, so there the answer is always yes.
bool can_run_kernels();

Answers evaluate_plainly(const Cluster& cluster, const SchedulerConfig& config);

/// A file that lasts as long as the object.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view content);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

Cluster cluster_from(std::string_view manifests);
/// From the fields of one profile, in YAML's flow style.
SchedulerConfig config_from(std::string_view profile);

/// A Node with 4 cpus, 8Gi and room for 10 pods. Each part is YAML in flow style, without its braces.
std::string node_yaml(std::string_view name, std::string_view labels = "", std::string_view spec = "",
                      std::string_view status = "");
/// A Pod with one container.
std::string pod_yaml(std::string_view name, std::string_view spec = "", std::string_view requests = "",
                     std::string_view metadata = "");

}  // namespace berth::test
