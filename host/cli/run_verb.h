#pragma once

#include "include/berth/plugin.h"

namespace berth {

/// Runs berth with a program's arguments, and gives its exit status.
int run_verb(int argc, char** argv, const std::vector<plugin::Definition>& plugins);

}  // namespace berth
