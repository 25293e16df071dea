#pragma once

#include <deque>

#include "kernels/cuda/buffers.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/replay/replay.h"

namespace berth::gpu {

inline constexpr int kReplayBlocksPerProcessor = 2;

/// Each of the first `warps` warps has its own part of `memory`, and replays variants until none is left. No warp
/// waits for another.
__global__ void __launch_bounds__(kBlockThreads, kReplayBlocksPerProcessor)
    replay_variants(const __grid_constant__ replay::Job job, std::byte* memory, unsigned warps,
                    replay::Totals* totals) {
  const unsigned warp = (blockIdx.x * kBlockThreads + threadIdx.x) / DeviceWarp::kLanes;
  if (warp >= warps) return;
  for (unsigned index = warp; index < job.variants.size(); index += warps) {
    const replay::Totals own =
        replay::Replay<DeviceWarp>(job, job.variants[index], memory + warp * job.layout.bytes).run();
    DeviceWarp::once([&] { totals[index] = own; });
  }
}

/// A job's way through the device. Its tables are small beside the work, so they all go up each time.
class ReplayTrip {
 public:
  explicit ReplayTrip(const Stream& stream) : stream_(stream) {}

  /// As many as the device runs side by side.
  static std::int32_t most_warps() {
    int processors = 0;
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0), "asking for the GPU's size");
    return processors * kReplayBlocksPerProcessor * (kBlockThreads / DeviceWarp::kLanes);
  }

  void run(replay::Job job, std::span<replay::Totals> totals) {
    std::size_t next = 0;
    std::apply([&](auto&... arrays) { (upload(arrays, next++), ...); }, job.arrays());
    replay::Totals* results = totals_.device.resize(totals.size()).data();
    const std::size_t warps = make_room(std::min<std::size_t>(totals.size(), most_warps()), job.layout.bytes);
    launch("replaying variants", stream_, replay_variants, blocks_for(warps * DeviceWarp::kLanes), job,
           memory_.span().data(), static_cast<unsigned>(warps), results);
    totals_.download_async(stream_);
    stream_.wait();
    std::copy_n(totals_.host.begin(), totals.size(), totals.begin());
  }

 private:
  /// The array then points to the device.
  template <class T>
  void upload(std::span<const T>& array, std::size_t number) {
    if (number == arrays_.size()) arrays_.emplace_back();
    array = {reinterpret_cast<const T*>(arrays_[number].upload_async(std::as_bytes(array), stream_).data()),
             array.size()};
  }

  /// For as many of the warps as the device has memory for.
  std::size_t make_room(std::size_t warps, std::size_t bytes_each) {
    for (;; warps -= warps / 4 + 1) {
      try {
        memory_.resize(warps * bytes_each);
        return warps;
      } catch (const OutOfDeviceMemory&) {
        if (warps == 1) throw;
      }
    }
  }

  const Stream& stream_;
  std::deque<DeviceBuffer<std::byte>> arrays_;
  DeviceBuffer<std::byte> memory_;
  Mirrored<replay::Totals> totals_;
};

}  // namespace berth::gpu
