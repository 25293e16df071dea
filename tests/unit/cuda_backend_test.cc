#include "kernels/cuda/cuda_backend.h"

#include <cub/block/block_reduce.cuh>
#include <cuda_runtime.h>
#include <gmock/gmock.h>

#include "host/solver/solver.h"
#include "kernels/fallback_backend.h"
#include "tests/support/random_cluster.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

class ShimmedCuda : public testing::Test {
 protected:
  ~ShimmedCuda() override { shim::machine = {}; }

  Answers place(Backend& backend, std::int32_t batch_pods, std::int32_t most_rows = 0) {
    ClusterState state(cluster);
    return answers_of(Solver(config, backend, host_kernels(InstructionSet::kPortable), {batch_pods, most_rows})
                          .place(cluster.queue(), state));
  }

  Cluster cluster = RandomCluster(seed_for(40, 0), 40).cluster(100);
  SchedulerConfig config;
  Answers expected = evaluate_plainly(cluster, config);
};

TEST_F(ShimmedCuda, BatchesShrinkToFitTheDevice) {
  std::size_t needed = 0;
  {
    const std::unique_ptr<Backend> backend = make_cuda_backend();
    place(*backend, 0);
    needed = SIZE_MAX - shim::machine.device_bytes;
  }
  shim::machine.device_bytes = needed * 9 / 10;
  EXPECT_EQ(place(*make_cuda_backend(), 0), expected);
  shim::machine.device_bytes = 1000;
  EXPECT_THROW(place(*make_cuda_backend(), 0), BackendError);
}

TEST_F(ShimmedCuda, TheCpuTakesOverAtAnyBatch) {
  for (int batches = 0; batches < 6; ++batches) {
    shim::machine.batches_until_failure = batches;
    int failures = 0;
    FallbackBackend backend(make_cuda_backend(), make_cpu_backend(InstructionSet::kPortable),
                            [&](const BackendError&) { ++failures; });
    EXPECT_EQ(place(backend, 2, 2), expected);
    EXPECT_EQ(failures, 1);
  }
}

TEST_F(ShimmedCuda, ListsThatWereMatchedAheadAreRepaired) {
  std::string manifests;
  for (int node = 0; node < 40; ++node) manifests += node_yaml(fmt::format("n{}", node));
  for (int pod = 0; pod < 300; ++pod) {
    manifests += pod_yaml(fmt::format("p{}", pod), "",
                          fmt::format("cpu: {}m, memory: {}Mi", 1 + pod * 37 % 1200, 1 + pod * 101 % 2000));
  }
  cluster = cluster_from(manifests);
  expected = evaluate_plainly(cluster, config);
  shim::machine.batches_until_failure = 5;
  FallbackBackend failing(make_cuda_backend(), make_cpu_backend(InstructionSet::kPortable), [](const BackendError&) {});
  EXPECT_EQ(place(failing, 16), expected);
  shim::machine = {};
  EXPECT_EQ(place(*make_cuda_backend(), 16), expected);
}

void sum_twice(bool with_barrier, int* sums) {
  using Sum = cub::BlockReduce<int, 4>;
  __shared__ Sum::TempStorage storage;
  const int ones = Sum(storage).Reduce(1, std::plus{});
  if (with_barrier) __syncthreads();
  const int tens = Sum(storage).Reduce(10, std::plus{});
  if (threadIdx.x == 0) sums[blockIdx.x] = ones + tens;
}

TEST(HostShim, ShowsAMissingBarrier) {
  CUstream_st stream;
  const cudaLaunchConfig_t two_blocks{2, 4, &stream};
  std::array<int, 2> sums{};
  ASSERT_EQ(cudaLaunchKernelEx(&two_blocks, sum_twice, true, sums.data()), cudaSuccess);
  EXPECT_THAT(sums, testing::Each(0)) << "nothing should run until it is waited for";
  ASSERT_EQ(cudaStreamSynchronize(&stream), cudaSuccess);
  EXPECT_THAT(sums, testing::Each(44));
  ASSERT_EQ(cudaLaunchKernelEx(&two_blocks, sum_twice, false, sums.data()), cudaSuccess);
  ASSERT_EQ(cudaStreamSynchronize(&stream), cudaSuccess);
  EXPECT_THAT(sums, testing::Contains(testing::Ne(44)));
}

}  // namespace
}  // namespace berth::test
