#include "tests/support/solve.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

#include <fstream>

#include "host/config/config.h"
#include "host/reference/evaluator.h"
#include "kernels/cuda/cuda_backend.h"

namespace berth::test {
namespace {

std::string with_comma(std::string_view members) { return members.empty() ? "" : fmt::format(", {}", members); }

}  // namespace

Answers answers_of(std::span<const Decision> decisions) {
  Answers answers;
  for (const Decision& each : decisions) {
    std::string answer =
        each.pod->name + (each.failure ? ": " + each.failure->message : " -> ") + std::string(each.node.text());
    if (!each.victims.empty()) answer += " evicting";
    for (const Pod* victim : each.victims) answer += " " + victim->name;
    for (const auto& [claim, result] : each.devices()) answer += " with " + result.id.to_string();
    answers.push_back(std::move(answer));
  }
  return answers;
}

std::vector<Decision> Engine::place(std::span<const Pod* const> pods, ClusterState& state,
                                    const SchedulerConfig& config) const {
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(threads).execute([&] {
    const std::unique_ptr<Backend> backend = uses_cuda ? make_cuda_backend() : make_cpu_backend(instructions);
    return Solver(config, *backend, host_kernels(instructions), {batch_pods, most_rows}).place(pods, state);
  });
}

Answers Engine::place(const Cluster& cluster, const SchedulerConfig& config) const {
  ClusterState state(cluster);
  Answers answers = answers_of(place(cluster.queue(), state, config));
  state.verify();
  return answers;
}

std::string Engine::to_string() const {
  return fmt::format("{} with {}, {} threads, batches of {}, {} rows", uses_cuda ? "CUDA" : "CPU",
                     name_of(instructions), threads, batch_pods, most_rows);
}

bool can_run_kernels() {
  try {
    find_cuda_device();
    return true;
  } catch (const BackendError&) {
    return secure_getenv("CI") != nullptr;
  }
}

Answers evaluate_plainly(const Cluster& cluster, const SchedulerConfig& config) {
  reference::Evaluator evaluator(cluster, config);
  std::vector<Decision> decisions(cluster.queue().size());
  for (Decision& each : decisions) each = evaluator.next().decision;
  return answers_of(decisions);
}

TemporaryFile::TemporaryFile(std::string_view content)
    : path_(std::filesystem::temp_directory_path() / "berth-test-XXXXXX") {
  close(mkstemp(path_.data()));
  std::ofstream(path_, std::ios::binary) << content;
}

TemporaryFile::~TemporaryFile() { unlink(path_.c_str()); }

Cluster cluster_from(std::string_view manifests) { return load_cluster({{TemporaryFile(manifests).path()}}).cluster; }

SchedulerConfig config_from(std::string_view profile) {
  const TemporaryFile file(fmt::format(
      "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\nprofiles: [{{{}}}]\n", profile));
  return load_config(file.path());
}

std::string node_yaml(std::string_view name, std::string_view labels, std::string_view spec, std::string_view status) {
  return fmt::format(
      "--- {{apiVersion: v1, kind: Node, metadata: {{name: {0}, labels: {{kubernetes.io/hostname: {0}{1}}}}}, "
      "spec: {{{2}}}, status: {{allocatable: {{cpu: 4, memory: 8Gi, pods: 10}}{3}}}}}\n",
      name, with_comma(labels), spec, with_comma(status));
}

std::string pod_yaml(std::string_view name, std::string_view spec, std::string_view requests,
                     std::string_view metadata) {
  return fmt::format(
      "--- {{apiVersion: v1, kind: Pod, metadata: {{name: {}{}}}, "
      "spec: {{containers: [{{name: main, image: app, resources: {{requests: {{{}}}}}}}]{}}}}}\n",
      name, with_comma(metadata), requests, with_comma(spec));
}

}  // namespace berth::test
