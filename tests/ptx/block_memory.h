#pragma once

#include "tests/ptx/kernel.h"
#include "tests/ptx/memory.h"
#include "tests/ptx/race_detector.h"

namespace berth::ptx {

using Arguments = std::vector<std::vector<std::byte>>;

/// All the memory that the running block can reach, and the instructions that reach it.
class BlockMemory {
 public:
  explicit BlockMemory(Memory& global) : global_(global) {}

  void start_launch(const Kernel& kernel, const Arguments& arguments, Bits dynamic_shared_bytes);
  void start_block(unsigned threads);

  RaceDetector& races() { return races_; }

  /// Runs a load, a store or an atomic instruction on a warp's registers.
  void execute(const Instruction& instruction, unsigned warp, LaneMask active, Lanes* registers);

 private:
  struct Location {
    Memory& memory;
    Bits address;
  };

  template <class T>
  void execute_as(const Instruction& instruction, unsigned warp, LaneMask active, Lanes* registers);
  Location locate(const Access& access, Use use, unsigned thread, Bits base);

  static constexpr Bits kParameterCapacity = 64 << 10;
  static constexpr Bits kSharedCapacity = 256 << 10;
  static constexpr Bits kLocalCapacity = 512 << 20;

  Memory& global_;
  Memory parameters_{"the parameters", 0, kParameterCapacity};
  Memory shared_{"shared memory", 0, kSharedCapacity};
  Memory local_{"local memory", 0, kLocalCapacity};
  RaceDetector races_;

  const Kernel* kernel_ = nullptr;
  Bits dynamic_shared_bytes_ = 0;
  Bits local_stride_ = 0;
};

}  // namespace berth::ptx
