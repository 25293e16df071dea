#include "tests/shim/block_runner.h"

#include <ucontext.h>

#include <array>
#include <cstddef>
#include <deque>
#include <stdexcept>
#include <utility>

namespace berth::shim {
namespace {

struct Fiber {
  ucontext_t context;
  bool finished;
  std::array<std::byte, 128 << 10> stack;  ///< The sanitizers make frames several times larger.
};

struct Block {
  ucontext_t scheduler;
  std::deque<Fiber> fibers;
  const std::function<void()>* kernel;
  Fiber* running;  ///< Null for a thread that runs on the caller's stack.
  bool backwards;
  int votes;
  int last_votes;
} block;

void run_thread() {
  (*block.kernel)();
  block.running->finished = true;
}

void prepare(Fiber& fiber) {
  getcontext(&fiber.context);
  fiber.context.uc_stack = {.ss_sp = fiber.stack.data(), .ss_size = fiber.stack.size()};
  fiber.context.uc_link = &block.scheduler;
  fiber.finished = false;
  makecontext(&fiber.context, run_thread, 0);
}

/// True if the thread stopped at a barrier.
bool resume(Fiber& fiber) {
  block.running = &fiber;
  swapcontext(&block.scheduler, &fiber.context);
  block.running = nullptr;
  return !fiber.finished;
}

}  // namespace

void run_block(unsigned threads, unsigned& thread_index, const std::function<void()>& kernel) {
  if (block.fibers.size() < threads) block.fibers.resize(threads);
  block.kernel = &kernel;
  block.backwards = !block.backwards;
  const auto select = [&](unsigned turn) -> Fiber& {
    thread_index = block.backwards ? threads - 1 - turn : turn;
    return block.fibers[turn];
  };

  // Every thread must reach the same barriers, so if the first meets none, the rest need no fibers.
  prepare(select(0));
  bool waiting = resume(select(0));
  for (unsigned turn = 1; turn < threads; ++turn) {
    Fiber& fiber = select(turn);
    if (!waiting) {
      kernel();
      continue;
    }
    prepare(fiber);
    if (!resume(fiber)) throw std::logic_error("a thread left while others wait at a barrier");
  }
  while (waiting) {
    block.last_votes = std::exchange(block.votes, 0);
    waiting = resume(select(0));
    for (unsigned turn = 1; turn < threads; ++turn) {
      if (resume(select(turn)) != waiting) throw std::logic_error("a block's threads met different barriers");
    }
  }
}

int barrier(bool vote) {
  if (block.running == nullptr) throw std::logic_error("a thread met a barrier that the first one did not");
  block.votes += vote ? 1 : 0;
  swapcontext(&block.running->context, &block.scheduler);
  return block.last_votes;
}

}  // namespace berth::shim
