#include "host/live/queue_admitter.h"

#include <spdlog/spdlog.h>

#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/live/queue_metrics.h"
#include "host/solver/filters/routes.h"

namespace berth::live {

bool QueueAdmitter::take(Pending& pod) {
  if (!around_.options.admits) return false;
  if (!queue::needs_admission(pod.pod(), queues()) && !queue::lacks_owner(pod.pod(), queues())) return false;
  held_.try_emplace(pod.arrival, Held{&pod});
  return true;
}

/// A pass costs as much as the cluster has pods, so passes take at most a third of the time. With nothing waiting, one
/// only renews the metrics.
void QueueAdmitter::review_soon() { review_at(last_pass_ + (held_.empty() ? 1s + 10 * pause_ : pause_)); }

void QueueAdmitter::review_at(Time due) {
  if (!around_.options.admits || is_stopped_ || (due_ && *due_ <= due)) return;
  due_ = due;
  timer_ = around_.loop.after(std::max(due - around_.loop.now(), Duration()), [this] { review(); });
}

void QueueAdmitter::stop() {
  is_stopped_ = true;
  timer_ = {};
}

void QueueAdmitter::review() {
  due_.reset();
  const Time began = around_.loop.now();
  try {
    for (Unit& each : decide(sort_out_held())) carry_out(each);
  } catch (const InputError& error) {
    spdlog::warn("cannot admit workloads: {}", printable(error.what()));
  }
  last_pass_ = around_.loop.now();
  pause_ = 2 * (last_pass_ - began) + 1ms;
  around_.actor.pass_ended();
  // Time alone ends a limit, and the patience with a stuck gang.
  review_at(last_pass_ + std::max<Duration>(pause_, std::min<Duration>(time_limits_.until_next(), 30s)));
}

/// Gives the pods that are known to be in a queue.
std::vector<const Pod*> QueueAdmitter::sort_out_held() {
  static const FailurePtr without_owner =
      make_failure(Outcome::kWaiting, "waiting for its owner, which may name a queue, to appear");
  std::vector<const Pod*> queued;
  for (auto next = held_.begin(); next != held_.end();) {
    Held& held = next++->second;
    Pending& pod = *held.pod;
    if (queue::lacks_owner(pod.pod(), queues())) {
      if (around_.loop.now() - pod.received > 10s) report(held, without_owner);
    } else if (queue::needs_admission(pod.pod(), queues())) {
      queued.push_back(&pod.pod());
    } else {
      forget(pod);
      around_.actor.schedule_alone(pod);
    }
  }
  return queued;
}

/// A workload whose victims are being evicted counts as running on its nominated nodes. Gives the nominees that are in
/// no queue.
std::vector<const Pod*> QueueAdmitter::book_nominees(ClusterState& state, std::vector<const Pod*>& pods) {
  const auto awaits_other_victims = [&](const Pod& pod) {
    return std::ranges::any_of(state.pods_on(pod.nominated), [&](const auto& each) {
      return is_making_way(*each.second, pod.pod_template->priority) && !queue::needs_admission(*each.second, queues());
    });
  };
  std::vector<const Pod*> bystanders;
  std::vector<const Pod*> booked;
  for (const CachedPod* each : around_.cache.nominees()) {
    if (!each->holds.empty()) continue;
    const Pending* pending = around_.pending.find(*each);
    if (pending == nullptr || !queue::needs_admission(each->pod, queues())) {
      bystanders.push_back(&each->pod);
    } else if (state.nodes().find_slot(each->pod.nominated) != kNoNode &&
               (!held_.contains(pending->arrival) || awaits_other_victims(each->pod))) {
      booked.push_back(&each->pod);
    }
  }
  std::ranges::sort(booked, goes_first_by_name);
  for (const Pod* each : booked) state.add_pod(*each, each->nominated);
  std::erase_if(pods, [&](const Pod* each) {
    return !each->nominated.empty() && std::ranges::binary_search(booked, each, goes_first_by_name);
  });
  return bystanders;
}

queue::Workloads::PodNotes QueueAdmitter::notes_on(const Pod& pod) {
  if (!pod.is_pending()) return {};
  const CachedPod& cached = *around_.cache.find_pod(ObjectKey::of(pod));
  const Pending* pending = around_.pending.find(cached);
  return {pending != nullptr ? pending->flavors : Symbol(), !cached.is_assumed(),
          cached.problem.empty() ? nullptr : not_modelled(cached.problem)};
}

std::vector<QueueAdmitter::Unit> QueueAdmitter::decide(std::vector<const Pod*> pods) {
  ClusterState& state = around_.cache.state(
      std::ranges::any_of(pods, [](const Pod* each) { return host_filter_traits(*each->pod_template).has_value(); }));
  const Trial trial(state.undo_log());
  queue::Admissions admissions(
      queues(), state, around_.decider.solver(),
      {{absl::ToUnixMillis(around_.loop.date()), [this](const Pod& pod) { return notes_on(pod); }, true,
        [this](const queue::QueuedWorkload& running) { return time_limits_.admitted_at(running); }},
       book_nominees(state, pods)});
  admissions.workloads.add_all_bound();
  for (const Pod* each : pods) admissions.workloads.add_pending(*each);
  const std::vector<Decision> decisions =
      around_.decider.on_one_thread([&] { return admissions.decide([&] { promises_.restore(admissions); }); });
  promises_.keep(admissions);
  show_queues(admissions, around_.cache, around_.metrics);
  time_limits_.enforce(admissions);

  std::vector<Unit> units;
  auto next = decisions.begin();
  const auto add_unit = [&](std::size_t size, bool is_rest) {
    Unit& unit = units.emplace_back(Unit{{}, is_rest});
    for (; unit.choices.size() < size; ++next)
      unit.choices.push_back(Choice::of(*around_.cache.find_pod(ObjectKey::of(*next->pod)), *next, around_.cache));
  };
  for (const queue::Workloads::Rest& each : admissions.workloads.rests()) add_unit(each.pending->pods.size(), true);
  for (const queue::QueuedWorkload* each : admissions.started) add_unit(each->pods.size(), false);
  add_unit(decisions.end() - next, false);
  return units;
}

void QueueAdmitter::carry_out(Unit& unit) {
  std::vector<Pending*> pods;
  for (const Choice& each : unit.choices) {
    Pending& pod = *pods.emplace_back(around_.pending.find(*each.pod));
    if (!each.node.empty()) pod.flavors = keep_for_good(each.reserved.flavors);
  }
  const bool has_nodes = std::ranges::any_of(unit.choices, [](const Choice& each) { return !each.node.empty(); });
  const bool is_handed_over = has_nodes
                                  ? around_.actor.start(unit.choices)
                                  : unit.is_rest && around_.actor.gives_up_on(pods, *unit.choices.front().failure);
  for (std::size_t index = 0; index < pods.size(); ++index) {
    const Choice& choice = unit.choices[index];
    if (is_handed_over && (!has_nodes || !choice.node.empty())) {
      forget(*pods[index]);
    } else if (choice.node.empty()) {
      report(held_.at(pods[index]->arrival), choice.failure);
    }
  }
}

/// The counts of nodes in a message change all the time, and each change is a write for every waiting pod.
void QueueAdmitter::report(Held& held, const FailurePtr& failure) {
  const Time now = around_.loop.now();
  const bool is_as_before = held.reported && held.reported->outcome == failure->outcome &&
                            (held.reported->message == failure->message ||
                             (failure->outcome == Outcome::kUnschedulable && now - held.reported_at < 5min));
  if (is_as_before && held.pod->pod().nominated.empty()) return;
  held.reported = failure;
  held.pod->last_tried = held.reported_at = now;
  around_.actor.report_wait(*held.pod, *failure);
}

}  // namespace berth::live
