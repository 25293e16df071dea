#include "host/cli/completion.h"

#include <fmt/format.h>

#include "host/cli/verbs/verbs.h"

namespace berth {

void add_completion(CommandLine& line) {
  auto& shell = line.keep<std::string>();
  const auto run = [&] {
    fmt::print("{}", completion_script(shell, line.app));
    return kAllFit;
  };
  line.add_verb("completion", "Print a script that completes commands and flags", "\n  source <(berth completion bash)",
                run)
      .add_option("shell", shell)
      ->check(CLI::IsMember({"bash", "zsh"}))
      ->required();
}

}  // namespace berth
