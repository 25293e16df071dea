#include "host/queue/promises.h"

#include "host/queue/assignments.h"
#include "host/queue/candidates.h"

namespace berth::queue {
namespace {

/// Every start is checked against each of them.
constexpr std::size_t kMostPromises = 32;

std::int64_t& amount_in(Charge& charge, Column column) {
  const auto known = std::ranges::find(charge.parts, column, &Charge::Part::column);
  return (known != charge.parts.end() ? *known : charge.parts.emplace_back(Charge::Part{column, 0})).amount;
}

/// For the pods that are on nodes which `by_node` has.
void add_charges(std::span<const Placement> placements, int sign, ClusterState& state,
                 absl::flat_hash_map<NodeId, Charge>& by_node) {
  for (const Placement& each : placements) {
    const auto total = by_node.find(each.node);
    if (total == by_node.end()) continue;
    for (const auto [column, amount] : state.footprint(*each.pod).charge.parts)
      amount_in(total->second, column) += sign * amount;
    amount_in(total->second, free_column(kPods)) += sign;
  }
}

}  // namespace

bool Promises::Promise::comes_after(const QueuedWorkload& running) const {
  // Of those that never end, it waits for the ones that were there when it was made.
  return running.deadline() != kNever ? running.deadline() <= start
                                      : start == kNever && std::pair(running.admitted, running.turn) <= made;
}

const Promises::Promise* Promises::in_queue(MemberId queue) const {
  const auto found = std::ranges::find(promises_, queue, [](const Promise& each) { return each.head->queue; });
  return found != promises_.end() ? &*found : nullptr;
}

/// Once it is due, it holds for as long as what it waits for takes to leave.
bool Promises::stands(const Promise& promise, std::int64_t now) const {
  const Admitted::ByDeadline& running = admitted_.by_deadline();
  return promise.start > now || (!running.empty() && promise.comes_after(*running.begin()->second));
}

void Promises::offer(QueuedWorkload& blocked, std::int64_t now, std::int64_t last_turn) {
  const auto old = std::ranges::find(promises_, blocked.queue, [](const Promise& each) { return each.head->queue; });
  const bool has_old = old != promises_.end();
  const bool holds = has_old && old->head == &blocked && stands(*old, now);
  if (has_old ? old->head->rank() < blocked.rank() || (holds && !std::exchange(old->may_be_sooner, false))
              : promises_.size() == kMostPromises)
    return;
  if (blocked.demand->refusal || blocked.demand->is_hopeless) return;

  std::optional<Promise> planned = plan(blocked, now, last_turn, holds ? old->start - 1 : kNever);
  blocked.demand->is_hopeless = !planned && !holds;
  if (has_old && (planned || (old->head == &blocked && !holds))) promises_.erase(old);
  if (planned) recount(promises_.emplace_back(std::move(*planned)));
}

/// Lets the workloads end in turn. The other queues' heads count as running from now on, so none of them is delayed.
std::optional<Promises::Promise> Promises::plan(QueuedWorkload& head, std::int64_t now, std::int64_t last_turn,
                                                std::int64_t latest) {
  QuotaLedger& ledger = admitted_.ledger;
  const QuotaLedger present = ledger;
  const Trial trial(placer_.state().undo_log());
  const auto move = [&](const Usage& usage, std::span<const Placement> placements, int sign) {
    ledger.add(usage, sign);
    sign > 0 ? placer_.put_on(placements) : placer_.take_off(placements);
  };
  std::vector<const Promise*> others;
  for (const Promise& each : promises_) {
    if (each.head->queue != head.queue) move(others.emplace_back(&each)->assignment.usage, each.placements, 1);
  }
  std::ranges::sort(others, std::greater{}, &Promise::end);

  std::optional<Promise> planned;
  auto running = admitted_.by_deadline().begin();
  const auto last = admitted_.by_deadline().end();
  bool has_lacked_quota = !offer_assignments(head, admitted_, false, [](const Assignment&) { return true; });
  while (!planned && (running != last || !others.empty())) {
    const std::int64_t time = std::max(
        now, std::min(running != last ? running->first.first : kNever, others.empty() ? kNever : others.back()->end()));
    if (time > latest) break;
    for (; running != last && running->first.first <= time; ++running)
      move(running->second->usage, running->second->placements, -1);
    for (; !others.empty() && others.back()->end() <= time; others.pop_back())
      move(others.back()->assignment.usage, others.back()->placements, -1);
    bool has_quota = false;
    offer_assignments(head, admitted_, false, [&](const Assignment& assignment) {
      has_quota = true;
      const Placer::Requests requests = placer_.requests_for(head, assignment);
      if (!placer_.session().may_fit(requests)) return false;
      if (const std::vector<Decision> decisions = placer_.try_out(requests); Placer::is_whole(decisions))
        planned = {&head,  time, {now, last_turn}, assignment, placer_.placements_of(decisions),
                   ledger, {},   has_lacked_quota};
      return planned.has_value();
    });
    has_lacked_quota = !has_quota;
  }
  ledger = present;
  return planned;
}

void Promises::recount(Promise& promise) const {
  promise.ledger = admitted_.ledger;
  promise.shortfalls.clear();
  for (const Placement& each : promise.placements) promise.shortfalls.try_emplace(each.node);
  add_charges(promise.placements, 1, placer_.state(), promise.shortfalls);
  for (const auto& [deadline, running] : admitted_.by_deadline()) {
    if (deadline.first > promise.start) break;
    if (!promise.comes_after(*running)) continue;
    promise.ledger.add(running->usage, -1);
    add_charges(running->placements, -1, placer_.state(), promise.shortfalls);
  }
}

bool Promises::has_room(const Promise& promise) const {
  const NodeTable& nodes = placer_.state().nodes();
  return std::ranges::all_of(promise.shortfalls, [&](const auto& on_node) {
    return std::ranges::all_of(on_node.second.parts, [&](const Charge::Part& each) {
      const bool is_for_scores =
          each.column == nonzero_free_column(kCpu) || each.column == nonzero_free_column(kMemory);
      return is_for_scores || each.amount <= 0 || each.amount <= nodes.amount(each.column, on_node.first);
    });
  });
}

void Promises::adopt(Promise promise) {
  recount(promise);
  promise.may_be_sooner = true;
  if (promise.ledger.fits(promise.assignment.usage) && has_room(promise) && leaves_nodes(promise, *promise.head))
    promises_.push_back(std::move(promise));
}

void Promises::note_move(const QueuedWorkload& running, int sign) {
  for (Promise& each : promises_) {
    if (each.comes_after(running)) {
      add_charges(running.placements, -sign, placer_.state(), each.shortfalls);
    } else {
      each.ledger.add(running.usage, sign);
    }
  }
}

void Promises::note_early_end(const QueuedWorkload& ended) {
  const QuotaTree& tree = admitted_.tree;
  for (Promise& promise : promises_) {
    const auto is_on_its_nodes = [&](const Placement& each) { return promise.shortfalls.contains(each.node); };
    promise.may_be_sooner |=
        std::ranges::any_of(ended.placements, is_on_its_nodes) ||
        (promise.waits_for_quota && tree.member(ended.queue).root == tree.member(promise.head->queue).root);
  }
}

/// It is ahead in the same queue, or it could take its quota back from the head as soon as that had started.
bool Promises::may_delay(const QueuedWorkload& workload, const Promise& promise) const {
  const QueuedWorkload& head = *promise.head;
  if (workload.queue == head.queue) return workload.rank() <= head.rank();
  const auto is_within_quota = [&](const FlavorOption& option) {
    return std::ranges::none_of(
        option.usage, [&](const QuotaAmount& each) { return admitted_.ledger.borrows(each.quota, each.amount); });
  };
  const auto has_own_quota = [&](const FlavorChoice& each) {
    return std::ranges::any_of(each.options, is_within_quota);
  };
  return promise.assignment.borrowing_height > 0 && may_evict(workload, head, admitted_.tree) &&
         std::ranges::all_of(workload.demand->choices, has_own_quota);
}

/// Whether it was planned to start once the workload, which had its own promise by then, has ended.
bool Promises::follows(const Promise& promise, const QueuedWorkload& workload) const {
  const auto first =
      std::ranges::find_if(promises_, [&](const Promise& each) { return &each == &promise || each.head == &workload; });
  return &*first != &promise && first->end() <= promise.start;
}

bool Promises::binds(const Promise& promise, const QueuedWorkload& workload, std::int64_t now) const {
  return (workload.limit == kNever || time_after(now, workload.limit) > promise.start) &&
         !may_delay(workload, promise) && !follows(promise, workload);
}

bool Promises::note_start(const QueuedWorkload& starting, std::int64_t now, std::int64_t turn) {
  const std::int64_t end = time_after(now, starting.limit);
  const auto is_in_the_way = [&](const Promise& each) { return end == kNever || end > each.start; };
  for (Promise& each : promises_) {
    if (!is_in_the_way(each) || !follows(each, starting)) continue;
    each.start = end;
    each.made = {now, turn};
    recount(each);
  }
  return 0 < std::erase_if(promises_, [&](const Promise& each) {
           return each.head == &starting || (is_in_the_way(each) && may_delay(starting, each));
         });
}

std::optional<std::int64_t> Promises::longest_to_fit_before(const QueuedWorkload& workload, std::int64_t now) const {
  std::optional<std::int64_t> longest;
  for (const Promise& each : promises_) {
    if (binds(each, workload, now)) longest = std::max(longest, {each.start == kNever ? kNever - 1 : each.start - now});
  }
  return longest;
}

Promises::Some Promises::beside(const Promise& promise, const QueuedWorkload& workload) {
  Some found;
  bool is_later = false;
  for (Promise& each : promises_) {
    // One without a time waits for all earlier ones, and later ones without a time wait for it.
    const bool takes_turns = promise.start == kNever && (!is_later || each.start == kNever);
    is_later |= &each == &promise;
    if (&each != &promise && each.head != &workload && !takes_turns && each.is_running_at(promise.start))
      found.push_back(&each);
  }
  return found;
}

bool Promises::leaves_quota(Promise& promise, const QueuedWorkload& workload, const Usage& usage) {
  Usage all = usage;
  for (const Promise* other : beside(promise, workload)) {
    for (const QuotaAmount& each : other->assignment.usage) add_to(all, each);
  }
  const AssumedUsage assumed(promise.ledger, all);
  return promise.ledger.fits(promise.assignment.usage);
}

std::vector<std::pair<NodeId, Charge>> Promises::room_to_keep(const Some& binding, const QueuedWorkload& workload) {
  absl::btree_map<NodeId, Charge> most;
  for (const Promise* promise : binding) {
    absl::flat_hash_map<NodeId, Charge> shortfalls = promise->shortfalls;
    for (const Promise* other : beside(*promise, workload))
      add_charges(other->placements, 1, placer_.state(), shortfalls);
    for (const auto& [node, shortfall] : shortfalls) {
      for (const auto [column, amount] : shortfall.parts) {
        if (amount > 0) amount_in(most[node], column) = std::max(amount_in(most[node], column), amount);
      }
    }
  }
  std::vector<std::pair<NodeId, Charge>> kept(most.begin(), most.end());
  for (auto& [node, charge] : kept) --amount_in(charge, free_column(kPods));  // Setting aside takes one itself.
  return kept;
}

/// Keeping room is enough for a head that asks only for resources. Any other is tried on the nodes as they will be.
bool Promises::leaves_nodes(const Promise& promise, const QueuedWorkload& workload) {
  const Placer::Requests requests = placer_.requests_for(*promise.head, promise.assignment);
  if (placer_.session().is_plain(requests)) return true;
  const Trial trial(placer_.state().undo_log());
  for (const auto& [deadline, running] : admitted_.by_deadline()) {
    if (deadline.first > promise.start) break;
    if (promise.comes_after(*running) && !running->is_off_nodes) placer_.take_off(running->placements);
  }
  for (const Promise* other : beside(promise, workload)) placer_.put_on(other->placements);
  return placer_.fits(requests);
}

bool Promises::place_around(const QueuedWorkload& workload, const Usage& usage, const Placer::Requests& requests,
                            std::int64_t now, std::vector<Decision>* decisions) {
  Some binding;
  for (Promise& each : promises_) {
    if (binds(each, workload, now)) binding.push_back(&each);
  }
  if (binding.empty()) return decisions != nullptr ? placer_.place(requests, *decisions) : placer_.fits(requests);
  if (!std::ranges::all_of(binding, [&](Promise* each) { return leaves_quota(*each, workload, usage); })) return false;

  Session& session = placer_.session();
  const std::vector<std::pair<NodeId, Charge>> kept = room_to_keep(binding, workload);
  std::vector<Decision> made;
  session.begin_trial();
  for (const auto& [node, charge] : kept) placer_.state().set_aside(node, charge, 1);
  bool fits = session.may_fit(requests) && placer_.place(requests, made);
  if (fits) {
    for (const auto& [node, charge] : kept) placer_.state().set_aside(node, charge, -1);
    fits = std::ranges::all_of(binding, [&](const Promise* each) { return leaves_nodes(*each, workload); });
  }
  fits&& decisions != nullptr ? session.keep() : session.roll_back();
  if (decisions != nullptr) *decisions = std::move(made);
  return fits;
}

}  // namespace berth::queue
