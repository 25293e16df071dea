// How an attempt consults code that is not berth's: custom plugins and extenders.
#pragma once

#include <atomic>
#include <chrono>

#include "host/model/scheduler_config.h"
#include "host/rules/victims.h"
#include "include/berth/plugin.h"

namespace berth {

/// A node and what its pods hold, however they are stored.
class NodeView : public plugin::Node {
 public:
  explicit NodeView(const berth::Node& node) : node_(&node) {}

  const berth::Node& node() const { return *node_; }
  /// For names::kPods, their number.
  virtual std::int64_t held(Symbol resource) const = 0;

  std::string_view name() const final { return node_->name.text(); }
  std::optional<std::string_view> label(std::string_view key) const final;
  std::optional<std::string_view> annotation(std::string_view key) const final;
  std::int64_t allocatable(std::string_view resource) const final;
  std::int64_t requested(std::string_view resource) const final { return held(Symbol(resource)); }

 protected:
  ~NodeView() = default;

 private:
  const berth::Node* node_;
};

/// Both throw AttemptError if the plugin fails.
Objections run_custom_filter(Plugin plugin, const Profile& profile, const Pod& pod, const NodeView& node);
/// Normalised, but not weighted.
std::vector<std::int64_t> run_custom_score(Plugin plugin, const Profile& profile, const Pod& pod,
                                           std::span<const NodeView* const> nodes);

struct Verdict {
  const Node* node;
  Objections objections;
};

inline constexpr std::string_view kExtenderNotCalled = "a scheduler extender would judge the pod; see --call-extenders";

/// Calls, in turn, each extender that has the verb and manages the pod. Nodes are given in the order of
/// their names. Throws AttemptError if an extender that is not ignorable fails.
class ExtenderCalls {
 public:
  virtual ~ExtenderCalls() = default;

  /// Gives the nodes that are rejected.
  virtual std::vector<Verdict> filter(const Pod& pod, std::vector<const Node*> nodes) = 0;
  /// Gives each node's points, weighted.
  virtual std::vector<std::int64_t> prioritize(const Pod& pod, std::span<const Node* const> nodes) = 0;
  /// May drop candidates, and change their victims.
  virtual void preempt(const Pod& pod, std::vector<Eviction>& candidates) = 0;

  /// For any thread. It tells a batch that is slow from one that is stuck.
  std::atomic<std::chrono::steady_clock::time_point> last_call_ended;
};

}  // namespace berth
