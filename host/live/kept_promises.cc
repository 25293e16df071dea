#include "host/live/kept_promises.h"

#include "host/base/find_in.h"

namespace berth::live {
namespace {

bool admit_alike(const Node& a, const Node& b) {
  return std::tie(a.labels, a.taints, a.unschedulable) == std::tie(b.labels, b.taints, b.unschedulable);
}

}  // namespace

void KeptPromises::keep(queue::Admissions& admissions) {
  by_first_pod_.clear();
  const NodeTable& nodes = admissions.admitter().placer().state().nodes();
  for (const queue::Promises::Promise& promise : admissions.admitter().promises().all()) {
    Kept& kept = by_first_pod_[promise.head->pods.front()->full_name()] = {
        by_first_pod_.size(), promise.start, promise.made.first, promise.assignment.borrowing_height};
    for (const queue::FlavorOption* each : promise.assignment.options)
      kept.flavors.emplace_back(each->flavor->name.text());
    for (const queue::Placement& each : promise.placements)
      kept.nodes_by_pod[each.pod->name] = nodes.last_node(each.node);
  }
}

std::optional<queue::Promises::Promise> KeptPromises::as_promise(const Kept& kept, queue::QueuedWorkload& head,
                                                                 queue::Admitter& admitter) {
  const std::vector<queue::FlavorChoice>& choices = head.demand->choices;
  if (head.demand->refusal || choices.size() != kept.flavors.size()) return std::nullopt;
  queue::Promises::Promise promise{&head,
                                   kept.start,
                                   {kept.made, 0},
                                   {.borrowing_height = kept.borrowing_height},
                                   {},
                                   queue::QuotaLedger(admitter.admitted().tree)};
  for (std::size_t index = 0; index < choices.size(); ++index) {
    const auto option = std::ranges::find(choices[index].options, kept.flavors[index],
                                          [](const queue::FlavorOption& each) { return each.flavor->name.text(); });
    if (option == choices[index].options.end()) return std::nullopt;
    promise.assignment.add(*option);
  }
  const NodeTable& nodes = admitter.placer().state().nodes();
  for (const Pod* pod : head.pods) {
    const NodePtr* node = find_in(kept.nodes_by_pod, pod->name);
    const NodeId slot = node != nullptr ? nodes.find_slot((*node)->name) : kNoNode;
    if (slot == kNoNode || !nodes.is_present(slot) || !admit_alike(**node, *nodes.last_node(slot))) return std::nullopt;
    promise.placements.push_back({pod, slot});
  }
  return promise;
}

void KeptPromises::restore(queue::Admissions& admissions) const {
  if (by_first_pod_.empty()) return;
  std::map<std::size_t, queue::Promises::Promise> in_order;
  for (queue::QueuedWorkload* each : admissions.workloads.waiting()) {
    const Kept* kept = find_in(by_first_pod_, each->pods.front()->full_name());
    if (auto promise = kept != nullptr ? as_promise(*kept, *each, admissions.admitter()) : std::nullopt)
      in_order.emplace(kept->place, std::move(*promise));
  }
  queue::Promises& promises = admissions.admitter().promises();
  for (auto& [place, promise] : in_order) {
    if (promises.in_queue(promise.head->queue) == nullptr) promises.adopt(std::move(promise));
  }
}

}  // namespace berth::live
