#include "host/queue/admitter.h"

#include "host/queue/assignments.h"
#include "host/queue/victim_search.h"

namespace berth::queue {
namespace {

bool evicts_pods(std::span<const Decision> decisions) {
  return std::ranges::any_of(decisions, [](const Decision& each) { return !each.victims.empty(); });
}

}  // namespace

/// One workload, in one set of flavors.
class Admitter::Attempt final : public PlacementTrial {
 public:
  Attempt(Admitter& admitter, const QueuedWorkload& workload, const Assignment& assignment)
      : admitter_(admitter),
        workload_(workload),
        usage_(assignment.usage),
        requests_(admitter.placer_.requests_for(workload, assignment)) {}

  void move(const QueuedWorkload& other, int sign) override { admitter_.move(other, sign); }
  bool fits() override { return place(nullptr); }
  bool may_fit() { return admitter_.placer_.session().may_fit(requests_); }

  bool place(std::vector<Decision>* decisions) {
    return may_fit() && admitter_.promises_.place_around(workload_, usage_, requests_, admitter_.now_, decisions);
  }

  Victims find_victims() {
    admitter_.placer_.session();
    // Workloads come back in another order than they left, and only a trial then restores the claims that they share.
    ClusterState& state = admitter_.placer_.state();
    std::optional<Trial> trial;
    if (!state.claims().claims().empty()) trial.emplace(state.undo_log());
    return queue::find_victims(workload_, usage_, admitter_.admitted_, this);
  }

 private:
  Admitter& admitter_;
  const QueuedWorkload& workload_;
  const Usage& usage_;
  Placer::Requests requests_;
};

Admitter::Admitter(const QuotaTree& tree, const Placer::Surroundings& around, std::int64_t now)
    : tree_(tree),
      admitted_(tree),
      placer_(around, admitted_),
      is_live_(around.is_live),
      backlogs_(tree.queue_count()),
      now_(now) {}

void Admitter::add_running(QueuedWorkload& workload) {
  admitted_.add(workload);
  promises_.note_move(workload, 1);
}

void Admitter::add_waiting(QueuedWorkload& workload) {
  Backlog& backlog = backlogs_[workload.queue];
  workload.admitted = kNever;
  workload.decisions.clear();
  backlog.add(workload);
  if (tree_.objects().backfill) backlog.wake();  // It may be short enough where its like are not.
  with_backlog_.insert(workload.queue);
  awake_.insert(workload.queue);
}

void Admitter::withdraw(const QueuedWorkload& workload) {
  Backlog& backlog = backlogs_[workload.queue];
  backlog.remove(workload);
  if (backlog.size() == 0) with_backlog_.erase(workload.queue);
}

void Admitter::move(const QueuedWorkload& workload, int sign) {
  sign > 0 ? placer_.put_on(workload.placements) : placer_.take_off(workload.placements);
  workload.is_off_nodes = sign < 0;
  promises_.note_move(workload, sign);
}

/// It must be off its nodes.
void Admitter::release(QueuedWorkload& workload) {
  if (now_ < workload.deadline()) promises_.note_early_end(workload);
  admitted_.remove(workload);
  workload.admitted = kNever;
  if (std::exchange(workload.is_protected, false)) protected_.erase(&workload);
  roots_with_departures_.insert(tree_.member(workload.queue).root);
}

void Admitter::finish(QueuedWorkload& workload, std::int64_t now) {
  set_clock(now);
  move(workload, -1);
  release(workload);
}

void Admitter::set_clock(std::int64_t now) {
  if (std::exchange(now_, now) == now || protected_.empty()) return;
  for (QueuedWorkload* each : std::exchange(protected_, {})) {
    each->is_protected = false;
    roots_with_starts_.insert(tree_.member(each->queue).root);
  }
}

void Admitter::complete(QueuedWorkload& running, QueuedWorkload& rest, bool needs_quota) {
  const auto take = [&](const Assignment& first) { return rest.assignment = first, true; };
  if (rest.demand->refusal || (needs_quota && !offer_assignments(rest, admitted_, false, take))) return;
  for (const FlavorChoice& each : std::span(rest.demand->choices).subspan(rest.assignment.options.size()))
    rest.assignment.add(each.options.front());
  const Placer::Requests requests = placer_.requests_for(rest, rest.assignment);
  Session& session = placer_.session();
  session.begin_trial();
  rest.decisions = session.place(requests, false);
  const std::vector<Placement> placements = placer_.placements_of(rest.decisions);
  if (is_live_ && evicts_pods(rest.decisions)) {
    session.roll_back();
    placer_.put_on(placements);
  } else {
    session.keep();
  }

  admitted_.remove(running);
  for (const QuotaAmount& each : rest.assignment.usage) add_to(running.usage, each);
  running.placements.insert(running.placements.end(), placements.begin(), placements.end());
  if (!placements.empty() && !std::exchange(running.is_protected, true)) protected_.insert(&running);
  admitted_.add(running);
}

void Admitter::forget_finished() {
  placer_.reset();
  for (const MemberId queue : with_backlog_)
    backlogs_[queue].for_each([this](const QueuedWorkload& each) { placer_.expect(each); });
  for (const Promises::Promise& each : promises_.all()) placer_.requests_for(*each.head, each.assignment);
  // They may be evicted, and wait again.
  for (const auto& [deadline, each] : admitted_.by_deadline()) {
    if (each->demand) placer_.expect(*each);
  }
}

std::vector<QueuedWorkload*> Admitter::admit(std::int64_t now, std::span<QueuedWorkload* const> first) {
  set_clock(now);
  std::vector<QueuedWorkload*> due(first.begin(), first.end());
  for (const Promises::Promise& each : promises_.all()) {
    if (each.start <= now) due.push_back(each.head);
  }
  for (QueuedWorkload* each : due) {
    if (each->admitted == kNever && try_to_start(*each, true) == Result::kStarted) wake(each->queue);
  }

  assumes_room_ ? run_rounds_by_cohort() : run_rounds();

  std::vector<QueuedWorkload*> started;
  for (const auto& [workload, turn] : started_) {
    if (workload->admitted != kNever && workload->turn == turn) started.push_back(workload);
  }
  started_.clear();
  last_turn_reported_ = last_turn_;
  return started;
}

void Admitter::run_rounds() {
  for (wake_after_departures(); !awake_.empty() || !evicting_to_borrow_.empty() || wake_reclaimers();
       wake_after_departures()) {
    const bool borrowers_evict = awake_.empty();
    if (borrowers_evict) std::swap(awake_, evicting_to_borrow_);
    run_round(borrowers_evict);
  }
}

/// Cohorts share nothing but the nodes, and one at a time fits in the cache.
void Admitter::run_rounds_by_cohort() {
  absl::btree_map<MemberId, absl::btree_set<MemberId>> by_root;
  for (const MemberId queue : std::exchange(awake_, {})) by_root[tree_.member(queue).root].insert(queue);
  for (auto& [root, queues] : by_root) {
    awake_ = std::move(queues);
    run_rounds();
    lacking_nodes_.clear();
  }
}

void Admitter::wake(MemberId queue) {
  if (backlogs_[queue].size() == 0) return;
  backlogs_[queue].wake();
  lacking_nodes_.erase(queue);
  if (!evicting_to_borrow_.contains(queue)) awake_.insert(queue);
}

void Admitter::wake_after_departures() {
  if (roots_with_departures_.empty()) return;
  for (const MemberId queue : std::exchange(lacking_nodes_, {})) wake(queue);
  for (const MemberId root : roots_with_departures_) {
    for (const MemberId queue : tree_.member(root).queues) wake(queue);
  }
  roots_with_departures_.clear();
}

/// A start may have made a borrower, whose workloads can then be evicted.
bool Admitter::wake_reclaimers() {
  if (roots_with_starts_.empty()) return false;
  for (const MemberId root : roots_with_starts_) {
    for (const MemberId queue : tree_.member(root).queues) {
      if (preempts(queue)) wake(queue);
    }
  }
  roots_with_starts_.clear();
  return !awake_.empty();
}

/// Those that have no chance are blocked at once, except under backfill, where the order decides who is promised what.
std::vector<Head> Admitter::take_heads() {
  std::vector<Head> heads;
  absl::InlinedVector<std::pair<QueuedWorkload*, Result>, 32> blocked;
  const bool has_rivals = awake_.size() > 1 || !held_.empty();
  const bool blocks_at_once = has_rivals && !tree_.objects().backfill;
  for (auto queue = awake_.begin(); queue != awake_.end();) {
    QueuedWorkload* workload = backlogs_[*queue].next_to_try();
    queue = workload != nullptr ? std::next(queue) : awake_.erase(queue);
    if (workload == nullptr) continue;
    const auto add = [&](const Assignment& first) { return heads.push_back({workload, first}), true; };
    if (blocks_at_once && !assumes_room_ && !preempts(workload->queue) && placer_.lacks_room(*workload)) {
      blocked.emplace_back(workload, Result::kLacksNodes);
    } else if (!has_rivals || !offer_assignments(*workload, admitted_, may_preempt_, add)) {
      blocks_at_once ? void(blocked.emplace_back(workload, Result::kLacksQuota)) : heads.push_back({workload});
    }
  }
  for (const auto& [workload, result] : blocked) {
    if (!heads.empty() || tree_.spec(workload->queue).is_strict) hold_quota_for(*workload);
    block(*workload, result);
  }
  return heads;
}

void Admitter::hold_quota_for(const QueuedWorkload& head) {
  Usage held = tree_.objects().backfill ? Usage{} : quota_to_hold(head, admitted_);
  held.empty() ? void(held_.erase(head.queue)) : void(held_[head.queue] = std::move(held));
}

void Admitter::run_round(bool borrowers_evict) {
  const std::vector<Head> heads = take_heads();
  if (heads.size() == 1) {
    take_turn(heads.front(), borrowers_evict);
  } else if (!heads.empty()) {
    HeadOrder order(heads, tree_, admitted_.ledger);
    while (const Head* head = order.next()) take_turn(*head, borrowers_evict);
  }
  // A strict queue's head is still its head in the next round.
  absl::erase_if(held_, [this](const auto& each) { return !tree_.spec(each.first).is_strict; });
}

void Admitter::take_turn(const Head& head, bool borrowers_evict) {
  QueuedWorkload& workload = *head.workload;
  const MemberId root = tree_.member(workload.queue).root;
  // A workload that was taken back in this round may have come before it.
  if (backlogs_[workload.queue].next_to_try() != &workload) return;
  const bool has_held = held_.erase(workload.queue) > 0;

  Usage held;
  bool is_held_for_the_round = false;
  for (const auto& [queue, usage] : held_) {
    if (head.assignment.borrowing_height == 0 || tree_.member(queue).root != root) continue;
    held.insert(held.end(), usage.begin(), usage.end());
    is_held_for_the_round |= !tree_.spec(queue).is_strict;
  }
  const Result result = [&] {
    const AssumedUsage assumed(admitted_.ledger, held);
    return try_to_start(workload, borrowers_evict);
  }();

  if (result == Result::kStarted) {
    if (has_held) roots_with_departures_.insert(root);
  } else if (result == Result::kWouldEvictToBorrow) {
    awake_.erase(workload.queue);
    evicting_to_borrow_.insert(workload.queue);
  } else if (!is_held_for_the_round) {
    hold_quota_for(workload);
    block(workload, result);
  }
}

Admitter::Result Admitter::try_to_start(QueuedWorkload& workload, bool borrowers_evict) {
  const bool may_preempt = preempts(workload.queue);
  Result result = Result::kLacksQuota;
  const auto start_with_victims = [&](const Assignment& assignment) {
    const Victims victims = assumes_room_ && fits_alone(workload, assignment)
                                ? find_victims(workload, assignment.usage, admitted_, nullptr)
                                : Attempt(*this, workload, assignment).find_victims();
    if (victims.empty()) return false;
    if (assignment.borrowing_height == 0 || borrowers_evict) return start(workload, assignment, victims);
    result = Result::kWouldEvictToBorrow;
    return true;
  };
  // Flavors whose nodes are full wait here while a later one may do without victims.
  std::vector<Assignment> in_need;
  const auto take = [&](const Assignment& assignment) {
    result = Result::kLacksNodes;
    if (!assignment.needs_victims && start(workload, assignment, {})) return true;
    if (may_preempt) in_need.push_back(assignment);
    return (assignment.needs_victims || tree_.spec(workload.queue).fungibility.stops_at_preemption) &&
           std::ranges::any_of(std::exchange(in_need, {}), start_with_victims);
  };
  if (!offer_assignments(workload, admitted_, may_preempt, take)) std::ranges::any_of(in_need, start_with_victims);
  return workload.admitted != kNever ? Result::kStarted : result;
}

/// While room is assumed, the nodes do not change.
bool Admitter::fits_alone(const QueuedWorkload& workload, const Assignment& assignment) {
  const auto [known, is_new] = fitting_alone_.try_emplace({workload.demand.get(), assignment.options});
  if (is_new) known->second = Attempt(*this, workload, assignment).may_fit();
  return known->second;
}

bool Admitter::start_on_quota(QueuedWorkload& workload, const Assignment& assignment, const Victims& victims) {
  if (std::ranges::any_of(victims, [this](const QueuedWorkload* each) { return is_running(each); })) {
    has_wanted_victims_ = true;
    may_preempt_ = false;
    return false;
  }
  if (!fits_alone(workload, assignment)) return false;
  for (QueuedWorkload* each : victims) {
    release(*each);
    add_waiting(*each);
  }
  record_start(workload, assignment, !victims.empty());
  return true;
}

bool Admitter::start(QueuedWorkload& workload, const Assignment& assignment, const Victims& victims) {
  if (assumes_room_) return start_on_quota(workload, assignment, victims);
  Attempt attempt(*this, workload, assignment);
  if (victims.empty() && !is_live_) {
    if (!attempt.place(&workload.decisions)) return false;
    workload.victims.clear();
    record_start(workload, assignment, false);
    return true;
  }

  Session& session = placer_.session();
  session.begin_trial();
  for (const QueuedWorkload* each : victims) move(*each, -1);
  const bool fits = attempt.place(&workload.decisions);
  Victims running = victims;
  std::erase_if(running, [this](const QueuedWorkload* each) { return !is_running(each); });
  const bool must_wait = fits && is_live_ && (evicts_pods(workload.decisions) || !running.empty());
  if (fits && !must_wait) {
    session.keep();
  } else {
    session.roll_back();
    for (const QueuedWorkload* each : victims) {
      each->is_off_nodes = false;
      promises_.note_move(*each, 1);
    }
    if (!fits) return false;
    placer_.put_on(placer_.placements_of(workload.decisions));
  }

  workload.victims = std::move(running);
  for (QueuedWorkload* each : victims) {
    if (must_wait && is_running(each)) {
      each->is_protected = true;
      continue;
    }
    if (must_wait) move(*each, -1);
    release(*each);
    if (!is_running(each)) add_waiting(*each);
  }
  record_start(workload, assignment, !victims.empty());
  return true;
}

void Admitter::record_start(QueuedWorkload& workload, const Assignment& assignment, bool has_victims) {
  withdraw(workload);
  if (promises_.note_start(workload, now_, last_turn_ + 1)) {
    for (const MemberId queue : with_backlog_) wake(queue);
  }

  workload.assignment = assignment;
  workload.usage = assignment.usage;
  workload.placements = placer_.placements_of(workload.decisions);
  workload.admitted = now_;
  workload.turn = started_.emplace_back(&workload, ++last_turn_).second;
  workload.is_off_nodes = false;
  // Evictions and the choices of host filters cannot be taken back.
  workload.is_protected =
      has_victims || evicts_pods(workload.decisions) ||
      std::ranges::any_of(workload.decisions, [](const Decision& each) { return each.reserved != nullptr; });
  if (workload.is_protected) protected_.insert(&workload);
  add_running(workload);
  if (tree_.member(workload.queue).parent != kNone) roots_with_starts_.insert(tree_.member(workload.queue).root);
}

void Admitter::block(QueuedWorkload& workload, Result result) {
  Backlog& backlog = backlogs_[workload.queue];
  if (result == Result::kLacksNodes) lacking_nodes_.insert(workload.queue);
  if (tree_.objects().backfill) promises_.offer(workload, now_, last_turn_);
  backlog.pass(workload,
               result == Result::kLacksNodes ? promises_.longest_to_fit_before(workload, now_) : std::nullopt);
  const Promises::Promise* promise = promises_.in_queue(workload.queue);
  if (tree_.spec(workload.queue).is_strict && (promise == nullptr || workload.rank() < promise->head->rank()))
    backlog.stop();
}

}  // namespace berth::queue
