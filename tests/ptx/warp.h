#pragma once

#include <optional>

#include "tests/ptx/block_memory.h"

namespace berth::ptx {

/// Runs up to 32 threads together. Where they branch apart, those at the earliest instruction go first, and
/// they join again when they meet.
class Warp {
 public:
  /// `registers` has room for all of the kernel's.
  Warp(const Kernel& kernel, BlockMemory& memory, unsigned index, Lanes* registers);

  void start_block(ThreadPosition position, unsigned threads);

  /// The block barrier at which every thread now waits, or nothing if all have exited.
  std::optional<std::size_t> run();

  /// How many threads vote yes at that barrier.
  unsigned votes() const;
  void pass_barrier(Bits tally);

 private:
  /// Threads that are at the same instruction.
  struct Path {
    std::size_t next;
    LaneMask lanes;
  };

  void add_path(Path path);
  bool can_go_on(const Path& path) const;
  void follow(Path path, std::size_t until);
  /// Returns the lanes that go on to the next instruction.
  LaneMask execute(const Instruction& instruction, LaneMask active);
  void operate(const Instruction& instruction, LaneMask active);
  LaneMask members_of(const Instruction& instruction, LaneMask active) const;

  const Kernel& kernel_;
  BlockMemory& memory_;
  unsigned index_;
  Lanes* registers_;

  LaneMask started_ = 0;
  LaneMask alive_ = 0;
  std::vector<Path> paths_;  ///< In the order of their instructions.
};

}  // namespace berth::ptx
