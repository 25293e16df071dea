#pragma once

#include <CLI/CLI.hpp>
#include <tbb/task_arena.h>

#include <functional>

#include "host/cli/arguments.h"

namespace berth {

struct Invocation {
  std::function<ExitStatus()> verb;
  int threads = tbb::this_task_arena::max_concurrency();
  int verbosity = 0;
};

/// The flags that verbs share, and the values of all of them.
class CommandLine {
 public:
  CommandLine() { app.require_subcommand(0, 1); }

  CLI::App& add_verb(const char* name, const char* purpose, std::string_view examples, std::function<ExitStatus()> run);
  CLI::App& add_offline_verb(const char* name, const char* purpose, std::string_view examples,
                             std::function<ExitStatus()> run, int most_configs = 1);
  void add_solver_options(CLI::App& verb, SolverArguments& arguments, int most_configs);

  /// Makes a place for the value of a verb's own flag.
  template <class T, class... Arguments>
  T& keep(const Arguments&... arguments) {
    return *static_cast<T*>(values_.emplace_back(std::make_shared<T>(arguments...)).get());
  }

  /// Sets the invocation. Throws InputError.
  void parse(std::vector<std::string> words);

  CLI::App app{"berth makes kube-scheduler's decisions, over every node, for whole batches of pods.", "berth"};
  Invocation invocation;
  OfflineArguments offline;

 private:
  std::vector<std::shared_ptr<void>> values_;
};

/// One value each time that it is given, so that it does not swallow positional arguments.
CLI::Option* add_list(CLI::App& verb, const char* name, std::vector<std::string>& values, const char* type,
                      const char* help);

std::string must_not_be_empty(const std::string& text);
/// Checks a whole number.
CLI::Validator at_least(std::int64_t least);

}  // namespace berth
