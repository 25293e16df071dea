#pragma once

#include <array>
#include <vector>

#include "tests/ptx/lanes.h"

namespace berth::ptx {

enum class Use { kRead, kWrite, kAtomic };

/// Finds two uses of a byte of shared memory that conflict, by different threads, with no barrier between them.
/// It remembers every use since the last barrier, so the order in which the threads are run does not matter.
class RaceDetector {
 public:
  /// No access is narrower than a unit, so the bytes of one share their record.
  void start_launch(Bits shared_bytes, unsigned unit_bytes);
  void pass_block_barrier() { block_barrier_time_ = ++now_; }
  void pass_warp_barrier(unsigned warp) { warp_barrier_times_[warp] = ++now_; }

  /// Throws Fault on a race.
  void note(Use use, unsigned thread, Bits address, unsigned bytes);

 private:
  /// The threads that have used a unit in one way.
  struct Users {
    std::uint64_t latest_time = 0;
    std::uint32_t warps = 0;
    LaneMask lanes = 0;  ///< Of use only if there is one warp.
  };

  bool has_another(const Users& users, unsigned warp, unsigned lane) const;

  std::vector<std::array<Users, 3>> users_;  ///< By unit and Use.
  int unit_shift_ = 0;
  std::uint64_t now_ = 0;
  std::uint64_t block_barrier_time_ = 0;
  std::array<std::uint64_t, 32> warp_barrier_times_{};
};

}  // namespace berth::ptx
