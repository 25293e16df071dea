// Each verb has a file, with its flags and its steps.
#pragma once

#include <array>

#include "host/cli/command_line.h"

namespace berth {

void add_place(CommandLine& line);
void add_explain(CommandLine& line);
void add_drain(CommandLine& line);
void add_consolidate(CommandLine& line);
void add_capacity(CommandLine& line);
void add_sweep(CommandLine& line);
void add_compare(CommandLine& line);
void add_size(CommandLine& line);
void add_simulate(CommandLine& line);
void add_run(CommandLine& line);
void add_version(CommandLine& line);
void add_completion(CommandLine& line);

/// In the order of the help.
inline constexpr std::array kVerbs{add_place,    add_explain, add_drain,   add_consolidate,
                                   add_capacity, add_sweep,   add_compare, add_size,
                                   add_simulate, add_run,     add_version, add_completion};

}  // namespace berth
