#include "kernels/cuda/cuda_backend.h"

#include <gmock/gmock.h>

#include "host/solver/solver.h"
#include "kernels/cuda/buffers.cuh"
#include "kernels/fallback_backend.h"
#include "tests/ptx/machine.h"
#include "tests/support/random_cluster.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

class PtxBackend : public testing::Test {
 protected:
  PtxBackend() { machine = {}; }
  ~PtxBackend() override { machine = {}; }

  Answers place(Backend& backend, std::int32_t batch_pods, std::int32_t most_rows = 0) {
    ClusterState state(cluster);
    return answers_of(Solver(config, backend, host_kernels(InstructionSet::kPortable), {batch_pods, most_rows})
                          .place(cluster.queue(), state));
  }

  ptx::Machine& machine = ptx::machine();
  Cluster cluster = RandomCluster(seed_for(40, 0), 40).cluster(100);
  SchedulerConfig config;
  Answers expected = evaluate_plainly(cluster, config);
};

TEST_F(PtxBackend, BatchesShrinkToFitTheDevice) {
  std::size_t needed = 0;
  {
    const std::unique_ptr<Backend> backend = make_cuda_backend();
    place(*backend, 0);
    needed = SIZE_MAX - machine.free_device_bytes;
  }
  const int whole_batches = machine.waits;
  machine = {.free_device_bytes = needed * 8 / 10};
  EXPECT_EQ(place(*make_cuda_backend(), 0), expected);
  EXPECT_GT(machine.waits, whole_batches);
  machine.free_device_bytes = 1000;
  EXPECT_THROW(place(*make_cuda_backend(), 0), BackendError);
}

TEST_F(PtxBackend, TheCpuTakesOverAtAnyBatch) {
  for (int batches = 0; batches < 6; ++batches) {
    machine.waits_until_failure = batches;
    int failures = 0;
    FallbackBackend backend(make_cuda_backend(), make_cpu_backend(InstructionSet::kPortable),
                            [&](const BackendError&) { ++failures; });
    EXPECT_EQ(place(backend, 2, 2), expected);
    EXPECT_EQ(failures, 1);
  }
}

TEST_F(PtxBackend, ListsThatWereMatchedAheadAreRepaired) {
  std::string manifests;
  for (int node = 0; node < 40; ++node) manifests += node_yaml(fmt::format("n{}", node));
  for (int pod = 0; pod < 300; ++pod) {
    manifests += pod_yaml(fmt::format("p{}", pod), "",
                          fmt::format("cpu: {}m, memory: {}Mi", 1 + pod * 37 % 1200, 1 + pod * 101 % 2000));
  }
  cluster = cluster_from(manifests);
  expected = evaluate_plainly(cluster, config);
  machine.waits_until_failure = 5;
  FallbackBackend failing(make_cuda_backend(), make_cpu_backend(InstructionSet::kPortable), [](const BackendError&) {});
  EXPECT_EQ(place(failing, 16), expected);
  machine = {};
  EXPECT_EQ(place(*make_cuda_backend(), 16), expected);
}

TEST_F(PtxBackend, ASecondCallSendsOnlyWhatChanged) {
  std::string manifests = pod_yaml("first", "", "cpu: 3") + pod_yaml("second", "", "cpu: 2");
  for (int node = 0; node < 40; ++node) manifests += node_yaml(fmt::format("n{:02}", node));
  cluster = cluster_from(manifests);
  ClusterState state(cluster);
  const std::unique_ptr<Backend> backend = make_cuda_backend();
  Solver solver(config, *backend, host_kernels(InstructionSet::kPortable));
  const std::vector<const Pod*> queue = cluster.queue();
  solver.place(std::span(queue).first(1), state);
  EXPECT_GT(std::exchange(machine.bytes_to_device, 0), 100'000);
  EXPECT_THAT(answers_of(solver.place(std::span(queue).last(1), state)), testing::ElementsAre("second -> n01"));
  EXPECT_LT(machine.bytes_to_device, 1000);

  // Another state's tables are not mistaken for these.
  EXPECT_EQ(place(*backend, 0), evaluate_plainly(cluster, config));
}

TEST_F(PtxBackend, EveryKernelRuns) {
  std::string manifests = node_yaml("a") + node_yaml("b");
  for (int pod = 0; pod < 6; ++pod) {
    manifests += pod_yaml(fmt::format("alone{}", pod), "", fmt::format("cpu: {}m", 1 + pod));
    manifests += pod_yaml(fmt::format("spread{}", pod),
                          "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, "
                          "whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]");
  }
  cluster = cluster_from(manifests + pod_yaml("running", "nodeName: a", "", "labels: {app: web}"));
  EXPECT_EQ(place(*make_cuda_backend(), 2), evaluate_plainly(cluster, config));
  // The last is Thrust's scatter.
  for (const char* kernel :
       {"evaluate_masks", "count_domains", "find_extremes", "score_rows", "select_shortlists", "transform_kernel"})
    EXPECT_GT(machine.launches[kernel], 0) << kernel;
}

TEST_F(PtxBackend, AGrowingArraySeldomAllocates) {
  const gpu::Stream stream;
  gpu::Mirrored<int> array;
  while (array.host.size() < 1024) {
    array.host.push_back(0);
    array.upload_async(stream);
    stream.wait();
  }
  EXPECT_EQ(machine.device_allocations, 11);
  EXPECT_EQ(machine.pinned_allocations, 1);
}

TEST_F(PtxBackend, ABufferThatCannotDoubleTakesWhatItNeeds) {
  machine.free_device_bytes = 101;
  gpu::DeviceBuffer<char> buffer;
  buffer.resize(100);
  EXPECT_EQ(buffer.resize(101).size(), 101);
  EXPECT_THROW(buffer.resize(102), gpu::OutOfDeviceMemory);
}

}  // namespace
}  // namespace berth::test
