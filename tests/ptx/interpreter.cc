#include "tests/ptx/interpreter.h"

#include "tests/ptx/fault.h"

namespace berth::ptx {

void Interpreter::run(const Launch& launch) {
  const Kernel& kernel = *launch.kernel;
  const std::size_t warp_count = (launch.block_threads() + kWarpLanes - 1) / kWarpLanes;
  if (registers_.size() < warp_count * kernel.register_count) registers_.resize(warp_count * kernel.register_count);
  std::vector<Warp> warps;
  for (std::size_t index = 0; index < warp_count; ++index)
    warps.emplace_back(kernel, memory_, index, &registers_[index * kernel.register_count]);
  memory_.start_launch(kernel, launch.arguments, launch.dynamic_shared_bytes);

  const auto [width, height, depth] = launch.grid_size;
  for (Bits index = 0; index < Bits{width} * height * depth; ++index) {
    const Triple block{static_cast<unsigned>(index % width), static_cast<unsigned>(index / width % height),
                       static_cast<unsigned>(index / width / height)};
    try {
      run_block(launch, block, warps);
    } catch (const Fault& fault) {
      throw Fault("{}\n  in block ({})", fault.what(), fmt::join(block, ", "));
    }
  }
}

void Interpreter::run_block(const Launch& launch, Triple block, std::vector<Warp>& warps) {
  const unsigned threads = launch.block_threads();
  memory_.start_block(threads);
  for (Warp& warp : warps) warp.start_block({launch.grid_size, launch.block_size, block}, threads);
  while (true) {
    const std::optional<std::size_t> barrier = warps.front().run();
    for (Warp& warp : std::span(warps).subspan(1)) {
      if (const std::optional<std::size_t> other = warp.run(); other != barrier)
        throw Fault("only some warps arrive\n  {}", launch.kernel->describe(barrier ? *barrier : *other));
    }
    if (!barrier) return;

    unsigned votes = 0;
    for (const Warp& warp : warps) votes += warp.votes();
    const auto tally = launch.kernel->instructions[*barrier].tally;
    for (Warp& warp : warps) warp.pass_barrier(tally != nullptr ? tally(votes, threads) : 0);
    memory_.races().pass_block_barrier();
  }
}

}  // namespace berth::ptx
