#include "host/report/kubectl.h"

#include <fmt/format.h>

#include "host/report/command_words.h"

namespace berth {
namespace {

using plan::Action;
using Words = std::vector<std::string>;

/// kubectl has no verb that evicts one pod. A drain of the pods with this label does, and waits for their budgets.
constexpr const char* kEvictionLabel = "berth/evict=true";

/// No name from the input may pass for a flag.
std::string as_operand(std::string_view kind, std::string_view name) {
  return name.starts_with('-') ? fmt::format("{}/{}", kind, name) : std::string(name);
}

Words drain_words(const Action& action, const plan::DrainOptions& options) {
  Words words{"drain", as_operand("node", action.node.text())};
  if (action.kind == Action::Kind::kEvict) words.push_back(fmt::format("--pod-selector={}", kEvictionLabel));
  if (options.ignore_daemon_sets) words.emplace_back("--ignore-daemonsets");
  if (std::ranges::any_of(action.pods, [](const Pod* each) { return each->spec().has_empty_dir; }))
    words.emplace_back("--delete-emptydir-data");
  if (options.force) words.emplace_back("--force");
  if (options.disable_eviction) words.emplace_back("--disable-eviction");
  return words;
}

Words label_words(const Action& action) {
  Words words{"label", fmt::format("--namespace={}", action.pods.front()->pod_template->name_space.text())};
  for (const Pod* each : action.pods) words.push_back("pod/" + each->name);
  words.emplace_back(kEvictionLabel);
  return words;
}

/// Takes the actions of one kind from the front, as many as make a line of bearable length.
Words take_nodes(Words verb, std::span<const Action>& actions) {
  constexpr std::size_t kMostWords = 50;
  const Action::Kind kind = actions.front().kind;
  for (; !actions.empty() && actions.front().kind == kind && verb.size() < kMostWords; actions = actions.subspan(1)) {
    const std::string_view name = actions.front().node.text();
    verb.push_back(kind == Action::Kind::kDelete ? fmt::format("node/{}", name) : as_operand("node", name));
  }
  return verb;
}

}  // namespace

std::vector<std::string> Kubectl::commands(std::span<const Action> actions) const {
  std::vector<std::string> lines;
  const auto run = [&](Words own) {
    own.insert(own.begin(), words.begin(), words.end());
    lines.push_back(as_typed(own));
  };
  while (!actions.empty()) {
    using enum Action::Kind;
    const Action& action = actions.front();
    switch (action.kind) {
      case kCordon: run(take_nodes({"cordon"}, actions)); continue;
      case kUncordon: run(take_nodes({"uncordon"}, actions)); continue;
      case kDelete: run(take_nodes({"delete"}, actions)); continue;
      case kEvict: run(label_words(action)); [[fallthrough]];
      case kDrain: run(drain_words(action, drain)); break;
      case kAdd:
        lines.push_back(printable(fmt::format("# Add a node like {}, here called {}, and wait until it is Ready.",
                                              action.like.text(), action.node.text())));
        break;
    }
    actions = actions.subspan(1);
  }
  return lines;
}

}  // namespace berth
