#pragma once

#include <atomic>

namespace berth {

/// From now on, Ctrl-C sets the flag and does not end the program. A second one does.
const std::atomic<bool>& catch_interrupt();

}  // namespace berth
