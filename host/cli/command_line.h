#pragma once

namespace berth {

/// Runs berth with a program's arguments, and gives its exit status.
int run_command_line(int argc, char** argv);

}  // namespace berth
