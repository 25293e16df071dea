#include "host/kube/exec_plugin.h"

#include <absl/cleanup/cleanup.h>
#include <absl/time/clock.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <optional>
#include <system_error>

#include "host/manifest/parse/field.h"

namespace berth::kube {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

pid_t start(ExecPlugin plugin, int output) {
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view entry = *each;
    const auto overrides = [&](const std::string& own) {
      return own.starts_with(entry.substr(0, entry.find('=') + 1));
    };
    if (std::ranges::none_of(plugin.environment, overrides)) plugin.environment.emplace_back(entry);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!plugin.is_interactive) posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  // berth blocks SIGTERM, and its child should not.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, plugin.command.front().c_str(), &actions, &attributes,
                                 pointers_to(plugin.command).data(), pointers_to(plugin.environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return child;
  throw std::runtime_error(fmt::format("cannot run {}: {}{}{}", plugin.command.front(),
                                       std::generic_category().message(error), plugin.install_hint.empty() ? "" : ". ",
                                       plugin.install_hint));
}

/// Nothing if the output does not end in time.
std::optional<std::string> read_to_end(int input) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 20;
  const absl::Time deadline = absl::Now() + absl::Minutes(2);  // Someone may be logging in with a browser.
  std::string text;
  std::array<char, 4096> block{};
  for (pollfd ready{input, POLLIN, 0}; absl::Now() < deadline && text.size() < kMostBytes;) {
    if (poll(&ready, 1, 1000) <= 0) continue;
    const ssize_t count = read(input, block.data(), block.size());
    if (count <= 0) return text;
    text.append(block.data(), count);
  }
  return std::nullopt;
}

std::string output_of(const ExecPlugin& plugin) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  const auto close_reading = absl::MakeCleanup([&] { close(ends[0]); });
  auto close_writing = absl::MakeCleanup([&] { close(ends[1]); });
  const pid_t child = start(plugin, ends[1]);
  std::move(close_writing).Invoke();

  const std::optional<std::string> output = read_to_end(ends[0]);
  if (!output) kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  if (output && status == 0) return *output;
  throw std::runtime_error(fmt::format("{} {}", plugin.command.front(), output ? "failed" : "did not finish"));
}

}  // namespace

Identity ExecPlugin::operator()() const {
  const std::string output = output_of(*this);
  try {
    simdjson::dom::parser parser;
    const Field root(parser.parse(output).value());
    const Field status = root["status"];
    Identity identity{std::string(status["token"].text()),
                      {.data = std::string(status["clientCertificateData"].text())},
                      {.data = std::string(status["clientKeyData"].text())}};
    const std::string expiry(status["expirationTimestamp"].text());
    const bool is_dated = expiry.empty() || absl::ParseTime(absl::RFC3339_full, expiry, &identity.expires, nullptr);
    identity.expires -= absl::Seconds(10);
    if (is_dated && !(identity.token.empty() && identity.key.empty())) return identity;
  } catch (const std::exception&) {
    // Its words might quote the secret.
  }
  throw std::runtime_error(fmt::format("{} did not print an ExecCredential with a token or a key", command.front()));
}

}  // namespace berth::kube
