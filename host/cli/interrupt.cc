#include "host/cli/interrupt.h"

#include <csignal>

namespace berth {

const std::atomic<bool>& catch_interrupt() {
  static std::atomic<bool> is_interrupted = false;
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { is_interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  return is_interrupted;
}

}  // namespace berth
