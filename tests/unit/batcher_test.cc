#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/solve.h"

namespace berth::test {
namespace {

class CountingBackend final : public Backend {
 public:
  std::string_view name() const override { return cpu_->name(); }
  std::int32_t batch_pods() const override { return cpu_->batch_pods(); }
  bool runs_on_host() const override { return true; }
  void match(const Tables& tables, const TableChanges& changes, const Batch& batch) override {
    shortlists_ += batch.shortlists.size();
    rows_ += batch.rows.size();
    cpu_->match(tables, changes, batch);
  }
  std::int32_t replays_at_once() const override { return cpu_->replays_at_once(); }
  void replay(const replay::Job& job, std::span<replay::Totals> totals) override { cpu_->replay(job, totals); }

  std::size_t shortlists() const { return shortlists_; }
  std::size_t rows() const { return rows_; }

 private:
  std::unique_ptr<Backend> cpu_ = make_cpu_backend(InstructionSet::kPortable);
  std::size_t shortlists_ = 0;
  std::size_t rows_ = 0;
};

TEST(Batcher, MatchesEachShapeOfABatchOnce) {
  std::string manifests = node_yaml("n1") + node_yaml("n2") + node_yaml("n3");
  for (int pod = 0; pod < 10; ++pod)
    manifests += pod_yaml(fmt::format("p{}", pod), "", pod % 2 == 0 ? "cpu: 1" : "cpu: 2");
  const Cluster cluster = cluster_from(manifests);
  const SchedulerConfig config = config_from("");
  ClusterState state(cluster);
  CountingBackend backend;

  Solver solver(config, backend, host_kernels(InstructionSet::kPortable), {.batch_pods = 10});
  EXPECT_EQ(answers_of(solver.place(cluster.queue(), state)), evaluate_plainly(cluster, config));
  EXPECT_EQ(backend.shortlists(), 2U);
}

TEST(Batcher, MatchesNoRowForAFewPodsOfALargeApp) {
  std::string manifests = node_yaml("n1", "zone: a") + node_yaml("n2", "zone: a") + node_yaml("n3", "zone: b");
  const std::string_view labels = "labels: {app: web}";
  for (int pod = 0; pod < 3000; ++pod) manifests += pod_yaml(fmt::format("old{}", pod), "nodeName: n1", "", labels);
  const std::string_view spreads =
      "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, "
      "labelSelector: {matchLabels: {app: web}}}]";
  for (int pod = 1; pod <= 10; ++pod)
    manifests += pod_yaml(fmt::format("p{}", pod), spreads, fmt::format("cpu: {}0m", pod), labels);
  const Cluster cluster = cluster_from(manifests);
  const SchedulerConfig config = config_from("");
  ClusterState state(cluster);
  CountingBackend backend;

  Solver solver(config, backend, host_kernels(InstructionSet::kPortable), {});
  EXPECT_EQ(answers_of(solver.place(cluster.queue(), state)), evaluate_plainly(cluster, config));
  EXPECT_EQ(backend.rows(), 0U);
}

}  // namespace
}  // namespace berth::test
