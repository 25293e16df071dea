#include "tests/ptx/race_detector.h"

#include "tests/ptx/fault.h"

namespace berth::ptx {

void RaceDetector::start_launch(Bits shared_bytes, unsigned unit_bytes) {
  unit_shift_ = std::countr_zero(unit_bytes);
  if (users_.size() <= shared_bytes >> unit_shift_) users_.resize((shared_bytes >> unit_shift_) + 1);
}

bool RaceDetector::has_another(const Users& users, unsigned warp, unsigned lane) const {
  if (users.latest_time < block_barrier_time_) return false;
  return users.warps != 1U << warp || (users.latest_time >= warp_barrier_times_[warp] && users.lanes != 1U << lane);
}

void RaceDetector::note(Use use, unsigned thread, Bits address, unsigned bytes) {
  const Bits end = (address + bytes) >> unit_shift_;
  if (end > users_.size()) return;  // Memory reports it.
  const unsigned warp = thread / kWarpLanes;
  const unsigned lane = thread % kWarpLanes;
  for (Bits unit = address >> unit_shift_; unit < end; ++unit) {
    auto& [readers, writers, updaters] = users_[unit];
    const char* conflict = has_another(writers, warp, lane)                           ? "written"
                           : use != Use::kRead && has_another(readers, warp, lane)    ? "read"
                           : use != Use::kAtomic && has_another(updaters, warp, lane) ? "atomically updated"
                                                                                      : nullptr;
    if (conflict != nullptr) {
      throw Fault("a missing barrier: byte {} of shared memory is {}, and another thread has {} it",
                  unit << unit_shift_, use == Use::kRead ? "read" : "written", conflict);
    }
    Users& users = users_[unit][static_cast<int>(use)];
    if (users.latest_time < block_barrier_time_) users = {};
    if (users.latest_time < warp_barrier_times_[warp]) users.lanes = 0;
    users = {now_, users.warps | 1U << warp, users.lanes | 1U << lane};
  }
}

}  // namespace berth::ptx
