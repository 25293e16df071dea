#include "host/report/kubectl.h"

#include <fmt/format.h>

#include "host/report/command_words.h"

namespace berth {
namespace {

using plan::Action;
using Words = std::vector<std::string>;

/// kubectl has no verb that evicts one pod. A drain of the pods with this label does, and waits for their budgets.
const Symbol kEvictionLabel{"berth/evict"};
const Symbol kUnreachable{"node.kubernetes.io/unreachable"};

/// No name from the input may pass for a flag.
std::string as_operand(std::string_view kind, std::string_view name) {
  return name.starts_with('-') ? fmt::format("{}/{}", kind, name) : std::string(name);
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

Kubectl::Kubectl(plan::DrainOptions drain, const Cluster& cluster) : drain_(std::move(drain)) {
  for (const NodePtr& node : cluster.nodes) {
    if (std::ranges::count(node->taints, kUnreachable, &Taint::key) > 0) unreachable_.insert(node->name);
  }
  absl::flat_hash_set<std::string_view> taken;
  for (const Pod& pod : cluster.pods) {
    if (const Symbol* old = pod.pod_template->labels.find(kEvictionLabel)) taken.insert(old->text());
  }
  std::string value = "true";
  for (int number = 2; taken.contains(value); ++number) value = fmt::to_string(number);
  eviction_label_ = fmt::format("{}={}", kEvictionLabel.text(), value);
  has_old_labels_ = !taken.empty();
}

Words Kubectl::drain_words(const Action& action) const {
  Words words{"drain", as_operand("node", action.node.text())};
  if (action.kind == Action::Kind::kEvict) words.push_back(fmt::format("--pod-selector={}", eviction_label_));
  if (drain_.ignore_daemon_sets) words.emplace_back("--ignore-daemonsets");
  if (std::ranges::any_of(action.pods, [](const Pod* each) { return each->spec().has_empty_dir; }))
    words.emplace_back("--delete-emptydir-data");
  if (drain_.force) words.emplace_back("--force");
  if (drain_.disable_eviction) words.emplace_back("--disable-eviction");
  // No kubelet would ever say that the pods have gone.
  if (unreachable_.contains(action.node)) words.emplace_back("--skip-wait-for-delete-timeout=60");
  return words;
}

Words Kubectl::label_words(const Action& action) const {
  Words words{"label", fmt::format("--namespace={}", action.pods.front()->pod_template->name_space.text())};
  for (const Pod* each : action.pods) words.push_back("pod/" + each->name);
  words.push_back(eviction_label_);
  if (has_old_labels_) words.emplace_back("--overwrite");
  return words;
}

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
      case kDrain: run(drain_words(action)); break;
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
