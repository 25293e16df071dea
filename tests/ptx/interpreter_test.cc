// The interpreter computes what the host does, and catches each kind of fault that it is there for.
#include <gmock/gmock.h>

#include <random>

#include "kernels/cuda/buffers.cuh"
#include "tests/ptx/fault.h"
#include "tests/ptx/sample_kernels.h"

namespace berth::ptx {
namespace {

Values random_values() {
  Values values(kSampleThreads);
  std::ranges::generate(values, std::mt19937_64());
  return values;
}

/// Other tests may have left threads, which a plain fork would lose.
class Ptx : public testing::Test {
 protected:
  Ptx() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  const Values input = random_values();
  const testing::ExitedWithCode faults{kFaultStatus};
};

struct PlantedFault {
  const char* name;
  Values (*copy)(const Values& input, bool is_faulty);
  const char* message;
};

void PrintTo(const PlantedFault& fault, std::ostream* out) {  // NOLINT(readability-identifier-naming): GoogleTest's
  *out << fault.name;
}

class PtxPlanted : public Ptx, public testing::WithParamInterface<PlantedFault> {};

TEST_P(PtxPlanted, IsCaughtAndItsSoundTwinPasses) {
  EXPECT_EQ(GetParam().copy(input, false), input);
  EXPECT_EXIT(GetParam().copy(input, true), faults, GetParam().message);
}

const std::vector<PlantedFault> kPlantedFaults{
    {"HostPointer", planted::host_pointer, "in copy_from_either: .* is a host pointer.*sample_kernels.cu:"},
    {"MisalignedAccess", planted::misaligned_access, "in copy_shifted: a misaligned access of 8 bytes"},
    {"AccessPastTheEnd", planted::access_past_the_end, "in copy_shifted: an access out of bounds.*thread 255"},
    {"UnwrittenGlobalByte", planted::unwritten_global_byte, "in clear_then_add: an unwritten byte.* device.* 7 of 8"},
    {"UnwrittenSharedByte", planted::unwritten_shared_byte, "in copy_through_shared: an unwritten byte.* shared"},
    {"UnwrittenResult", planted::unwritten_result,
     "copy to the host after copy_some: an unwritten byte.* 2040 of 2048"},
    {"NoBarrierBeforeRead", planted::no_barrier_before_read, "in read_earlier_warp: a missing barrier.* is read"},
    {"NoBarrierBeforeWrite", planted::no_barrier_before_write, "in reuse_storage: a missing barrier.* is written"},
    {"NoWarpBarrier", planted::no_warp_barrier, "in read_next_lane: a missing barrier"},
    {"BarrierOfSomeThreads", planted::barrier_of_some_threads, "in copy_after_barrier: only some warps arrive"},
    {"FusedRule", planted::fused_rule, "in copy_by_fused_rule: a fused multiply-add"},
    {"FusableProduct", planted::fusable_product, "in copy_by_plain_product: .*--fmad=false"},
    {"UnknownInstruction", planted::unknown_instruction, "in copy_after_sleep: unknown instruction.*nanosleep"}};

INSTANTIATE_TEST_SUITE_P(Fault, PtxPlanted, testing::ValuesIn(kPlantedFaults));

TEST_F(Ptx, TheHostCannotReadDeviceMemory) {
  const gpu::Stream stream;
  gpu::DeviceBuffer<std::int64_t> buffer;
  const std::span<std::int64_t> values = buffer.upload_async(input, stream);
  stream.wait();
  EXPECT_EXIT(fmt::print("{}", values.front()), faults, "a device pointer is dereferenced");
}

TEST_F(Ptx, ACopyCannotTakeAHostPointerForTheDevices) {
  const auto copy = [this](cudaMemcpyKind kind) {
    Values other(input.size());
    cudaMemcpyAsync(other.data(), input.data(), sizeof input.front(), kind);
    cudaStreamSynchronize(nullptr);
  };
  EXPECT_EXIT(copy(cudaMemcpyHostToDevice), faults, "copy to the device.* is a host pointer");
  EXPECT_EXIT(copy(cudaMemcpyDeviceToHost), faults, "copy to the host.* is a host pointer");
}

TEST_F(Ptx, OnlyPageableMemoryIsReadBeforeTheStreamIsWaitedFor) {
  const gpu::Stream stream;
  gpu::Mirrored<int> pinned;
  gpu::Mirrored<int> staged;
  std::vector pageable{1};
  pinned.host = {1};
  pinned.upload_async(stream);
  staged.device.upload_async(pageable, stream);
  pinned.host[0] = pageable[0] = 2;
  pinned.download_async(stream);
  staged.download_async(stream);
  EXPECT_THAT(staged.host, testing::ElementsAre(0));
  stream.wait();
  EXPECT_THAT(pinned.host, testing::ElementsAre(2));
  EXPECT_THAT(staged.host, testing::ElementsAre(1));
}

TEST_F(Ptx, ArithmeticEqualsTheHosts) {
  Values expected(input.size());
  std::ranges::transform(input, expected.begin(), [](std::int64_t value) { return scramble(value); });
  EXPECT_EQ(scramble_on_device(input), expected);
}

std::int64_t exchanged_on_host(std::span<const std::int64_t> warp, std::size_t lane, Exchange exchange) {
  std::uint32_t odd_lanes = 0;
  std::uint32_t sum_of_odd = 0;
  std::int32_t least = INT32_MAX;
  for (std::size_t other = 0; other < warp.size(); ++other) {
    odd_lanes |= (warp[other] & 1) << other;
    sum_of_odd += (warp[other] & 1) * static_cast<std::uint32_t>(warp[other]);
    least = std::min(least, static_cast<std::int32_t>(warp[other]));
  }
  switch (exchange) {
    case Exchange::kFromNext: return warp[lane == 31 ? lane : lane + 1];
    case Exchange::kFromPreviousInEight: return warp[lane % 8 == 0 ? lane : lane - 1];
    case Exchange::kFromOpposite: return warp[31 - lane];
    case Exchange::kFromLaneFive: return warp[5];
    case Exchange::kOddLanes: return odd_lanes;
    case Exchange::kSumOfOdd: return (warp[lane] & 1) * sum_of_odd;
    default: return least;
  }
}

TEST_F(Ptx, LanesExchangeValuesAsCudaSays) {
  for (int number = 0; number <= static_cast<int>(Exchange::kLeast); ++number) {
    const auto exchange = static_cast<Exchange>(number);
    Values expected;
    for (std::size_t thread = 0; thread < input.size(); ++thread)
      expected.push_back(exchanged_on_host(std::span(input).subspan(thread / 32 * 32, 32), thread % 32, exchange));
    EXPECT_EQ(exchange_in_warps(input, exchange), expected) << "exchange " << number;
  }
}

}  // namespace
}  // namespace berth::ptx
