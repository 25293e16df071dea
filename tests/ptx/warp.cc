#include "tests/ptx/warp.h"

#include <algorithm>

#include "tests/ptx/fault.h"

namespace berth::ptx {

Warp::Warp(const Kernel& kernel, BlockMemory& memory, unsigned index, Lanes* registers)
    : kernel_(kernel), memory_(memory), index_(index), registers_(registers) {
  for (const auto& [id, value] : kernel.constants) registers_[id].fill(value);
}

void Warp::start_block(ThreadPosition position, unsigned threads) {
  const unsigned first = index_ * kWarpLanes;
  alive_ = started_ = kAllLanes >> (kWarpLanes - std::min(threads - first, kWarpLanes));
  paths_.assign(1, {0, alive_});
  for (const auto& [id, value_at] : kernel_.special_registers) {
    for (unsigned lane = 0; lane < kWarpLanes; ++lane) {
      position.thread = first + lane;
      registers_[id][lane] = value_at(position);
    }
  }
}

std::optional<std::size_t> Warp::run() {
  for (auto found = paths_.begin(); found != paths_.end();) {
    if (!can_go_on(*found)) {
      ++found;
      continue;
    }
    const Path path = *found;
    found = paths_.erase(found);
    follow(path, found == paths_.end() ? SIZE_MAX : found->next);
    found = paths_.begin();
  }
  if (paths_.empty()) return std::nullopt;
  const auto [next, lanes] = paths_.front();
  if (lanes != started_)
    throw Fault("only lanes {:#010x} of warp {} arrive\n  {}", lanes, index_, kernel_.describe(next));
  return next;
}

unsigned Warp::votes() const {
  return std::popcount(true_lanes(registers_[kernel_.instructions[paths_.front().next].sources[0]]) & alive_);
}

void Warp::pass_barrier(Bits tally) { registers_[kernel_.instructions[paths_.front().next++].results[0]].fill(tally); }

void Warp::add_path(Path path) {
  if (path.lanes == 0) return;
  const auto later = std::ranges::lower_bound(paths_, path.next, {}, &Path::next);
  if (later != paths_.end() && later->next == path.next) {
    later->lanes |= path.lanes;
  } else {
    paths_.insert(later, path);
  }
}

LaneMask Warp::members_of(const Instruction& instruction, LaneMask active) const {
  LaneMask members = 0;
  for_each_lane(active, [&](unsigned lane) { members |= registers_[instruction.members][lane]; });
  return members & alive_;
}

bool Warp::can_go_on(const Path& path) const {
  const Instruction& instruction = kernel_.instructions[path.next];
  if (instruction.action == Action::kBlockBarrier) return false;
  return instruction.members == kNoRegister || (members_of(instruction, path.lanes) & ~path.lanes) == 0;
}

void Warp::follow(Path path, std::size_t until) {
  try {
    LaneMask jumped = 0;
    do {
      const Instruction& instruction = kernel_.instructions[path.next];
      LaneMask active = path.lanes;
      if (instruction.guard != kNoRegister)
        active &= true_lanes(registers_[instruction.guard]) ^ (instruction.is_guard_negated ? kAllLanes : 0);
      jumped = active == 0 ? 0 : active & ~execute(instruction, active);
      path = {path.next + 1, path.lanes & ~jumped};
    } while (jumped == 0 && path.next < until && can_go_on(path));
    add_path(path);
  } catch (const Fault& fault) {
    throw Fault("{}\n  {}", fault.what(), kernel_.describe(path.next));
  }
}

inline LaneMask Warp::execute(const Instruction& instruction, LaneMask active) {
  switch (instruction.action) {
    case Action::kNothing:
    case Action::kBlockBarrier: break;
    case Action::kCollective:
      for_each_lane(active, [&](unsigned lane) {
        if (!has_lane(registers_[instruction.members][lane], lane)) throw Fault("lane {} is not in its own mask", lane);
      });
      [[fallthrough]];
    case Action::kCompute: operate(instruction, active); break;
    case Action::kLoad:
    case Action::kStore:
    case Action::kAtomic: memory_.execute(instruction, index_, active, registers_); break;
    case Action::kWarpBarrier:
      // One of fewer lanes orders nothing here, which errs on the side of reporting a race.
      if ((alive_ & ~registers_[instruction.members][std::countr_zero(active)]) == 0)
        memory_.races().pass_warp_barrier(index_);
      break;
    case Action::kBranch: add_path({instruction.target, active}); return 0;
    case Action::kExit: alive_ &= ~active; return 0;
    case Action::kTrap: throw Fault("the kernel traps");
  }
  return active;
}

inline void Warp::operate(const Instruction& instruction, LaneMask active) {
  const auto& [a, b, c, d] = instruction.sources;
  Lanes& first = registers_[instruction.results[0]];
  Lanes& second = registers_[instruction.results[1]];
  Operands operands{{&first, &second}, {&registers_[a], &registers_[b], &registers_[c], &registers_[d]}, active};
  if (active == alive_ && instruction.action == Action::kCompute) return instruction.operation(operands);

  std::array<Lanes, 2> results;
  operands.results = {&results.front(), &results.back()};
  instruction.operation(operands);
  copy_lanes(results[0], active, first);
  if (instruction.results[1] != kNoRegister) copy_lanes(results[1], active, second);
}

}  // namespace berth::ptx
