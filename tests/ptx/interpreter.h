#pragma once

#include "tests/ptx/warp.h"

namespace berth::ptx {

struct Launch {
  const Kernel* kernel;
  Triple grid_size;
  Triple block_size;
  Bits dynamic_shared_bytes;
  Arguments arguments;

  Bits block_threads() const { return Bits{block_size[0]} * block_size[1] * block_size[2]; }
};

/// Runs a launch's blocks one after another, and a block's warps in turn from one barrier to the next.
class Interpreter {
 public:
  explicit Interpreter(Memory& global) : memory_(global) {}

  void run(const Launch& launch);

 private:
  void run_block(const Launch& launch, Triple block, std::vector<Warp>& warps);

  BlockMemory memory_;
  std::vector<Lanes> registers_;
};

}  // namespace berth::ptx
