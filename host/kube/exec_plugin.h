#pragma once

#include <string>
#include <vector>

#include "host/kube/credentials.h"

namespace berth::kube {

/// A program that a kubeconfig names as the source of its credentials.
struct ExecPlugin {
  std::vector<std::string> command;
  std::vector<std::string> environment;  ///< NAME=VALUE, beside berth's own.
  std::string install_hint;
  bool is_interactive = false;  ///< It may read berth's standard input, which is a terminal.

  /// Throws std::runtime_error.
  Identity operator()() const;
};

}  // namespace berth::kube
