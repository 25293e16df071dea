#include "host/cli/run_verb.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/cli/verbs/verbs.h"
#include "host/model/profile.h"

namespace berth {
namespace {

void log_errors(const std::string& lines) {
  std::istringstream stream(lines);
  for (std::string line; std::getline(stream, line);) spdlog::error("{}", printable(line));
}

ExitStatus run(int argc, char** argv) {
  CommandLine line;
  for (const auto add : kVerbs) add(line);
  line.parse({argv + std::min(argc, 1), argv + argc});
  const Invocation& invocation = line.invocation;
  using Level = spdlog::level::level_enum;
  constexpr std::array kLevels{Level::warn, Level::info, Level::debug, Level::debug, Level::trace};
  spdlog::set_level(kLevels[std::min(invocation.verbosity, 4)]);
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, invocation.threads);
  return tbb::task_arena(invocation.threads).execute(invocation.verb);
}

}  // namespace

int run_verb(int argc, char** argv, const std::vector<plugin::Definition>& plugins) {
  try {
    spdlog::set_default_logger(spdlog::stderr_logger_mt("berth"));
    spdlog::set_pattern("%l: %v");
    std::ranges::for_each(plugins, register_plugin);
    const ExitStatus status = run(argc, argv);
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "cannot write the result");
    return status;
  } catch (const InputError& error) {
    log_errors(error.what());
    return kBadInput;
  } catch (const std::exception& error) {
    log_errors(error.what());
    return kFailed;
  }
}

}  // namespace berth
