// The specifics that kube-scheduler's message leaves out.
#pragma once

#include <map>

#include "host/model/decision.h"
#include "host/reference/attempt.h"

namespace berth::plan {

/// One rule that a node fails.
struct Miss {
  Reason reason;
  std::string cause;     ///< In words that hold for every node that fails alike.
  std::string detail;    ///< Of this node.
  double shortfall = 1;  ///< The share of a request that is lacking. 1 for what is all or nothing.

  // What is at fault, for whoever would mend it.
  Symbol subject;           ///< A resource, or the key of a label.
  std::int64_t amount = 0;  ///< What is free of the resource, or the skew.
  const Taint* taint = nullptr;
  const Pod* other = nullptr;
  const AffinityTerm* term = nullptr;
};

/// Goes on where the filters stop, and finds every miss of one pod on a node.
class MissFinder {
 public:
  MissFinder(const reference::Snapshot& snapshot, const Pod& pod, const Profile& profile);

  std::vector<Miss> find(const reference::NodeInfo& node_info) const;

 private:
  /// By topology key and value: a pod in the domain, and the term that sets the two apart.
  using Clashes = std::map<std::pair<Symbol, Symbol>, std::pair<const Pod*, const AffinityTerm*>>;

  void add(const Objection& objection, const reference::NodeInfo& node_info, std::vector<Miss>& misses) const;
  void add_node_affinity(const Node& node, std::vector<Miss>& misses) const;
  Miss shortage(Symbol resource, const reference::NodeInfo& node_info) const;
  Miss port_clash(const reference::NodeInfo& node_info) const;
  Miss skew(Reason reason, const reference::NodeInfo& node_info) const;
  Miss lack_of_company(const reference::NodeInfo& node_info) const;
  Miss storage_miss(const Objection& objection) const;
  static Miss clash(const Objection& objection, const Clashes& clashes, const reference::NodeInfo& node_info);

  const reference::Snapshot& snapshot_;
  const Pod& pod_;
  const Profile& profile_;
  reference::Attempt attempt_;
  Clashes avoided_;
  Clashes avoiding_;
};

}  // namespace berth::plan
