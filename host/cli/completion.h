#pragma once

#include <CLI/App.hpp>

#include <string>

namespace berth {

/// For bash or zsh, from the flags that the commands really have.
std::string completion_script(std::string_view shell, const CLI::App& app);

}  // namespace berth
