#pragma once

#include <functional>

#include "host/cli/verbs.h"

namespace berth {

struct Invocation {
  std::function<ExitStatus()> verb;
  int threads;
  int verbosity = 0;
};

/// Throws InputError.
Invocation parse_flags(int argc, char** argv);

}  // namespace berth
