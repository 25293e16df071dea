#include "host/live/scheduler.h"

#include <spdlog/spdlog.h>

#include "host/base/find_in.h"
#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/live/eased_nodes.h"
#include "host/live/preemptions.h"
#include "host/live/resources.h"
#include "host/model/requests.h"

namespace berth::live {
namespace {

/// Decisions are made only a little ahead of the writes. Any more would only age, and hold up an urgent pod.
constexpr std::size_t kMostUnwritten = 256;
/// A waiting pod is tried this often even if no change seems to help it.
constexpr Duration kLongestPark = 5min;

/// Extenders are called on this thread, which meanwhile takes in no changes.
std::size_t most_batch_pods(const SchedulerConfig& config) { return config.extenders.empty() ? 1024 : 1; }

}  // namespace

Scheduler::Scheduler(const Surroundings& around)
    : around_(around),
      writer_(around.loop, around.metrics,
              {around.options.most_writes, around.may_write, [this] { plan_next_batch(); }}),
      reporter_(around.loop, writer_, around.metrics, around.options.identity),
      queue_(around.config.live),
      binder_(around.loop, around.cache, writer_, around.metrics, around.config,
              {[this](Pending& pod, const std::string& error) { take_back(pod, error); }, around.suspect_watch}),
      evictor_(around.loop, around.cache, writer_, reporter_,
               [this](Pending& pod, bool victims_leave) {
                 victims_leave ? queue_.activate(pod) : queue_.back_off(pod, around_.loop.now());
                 plan_next_batch();
               }),
      stuck_gangs_({around.loop, around.cache, evictor_, reporter_}, around.options.gang_timeout),
      volcano_status_(around.loop, around.cache, writer_, around.config),
      admitter_(
          {around.loop, around.cache, around.decider, writer_, around.metrics, pending_, around.options.queues, *this}),
      batch_limit_(most_batch_pods(around.config)) {
  around.cache.observe(this, around.loop.now());
}

Scheduler::~Scheduler() { around_.cache.observe(nullptr, {}); }

bool Scheduler::is_gang(const GangKey& key) const {
  if (key.second.empty()) return false;
  const Gang* gang = find_in(around_.cache.state(false).gangs(), key);
  return gang == nullptr || !gang->asks_nothing();
}

void Scheduler::pod_is_pending(CachedPod& pod, bool is_redefined, Time received) {
  if (!around_.config.find_profile(pod.pod.spec().scheduler_name)) {
    if (!pod.pod.spec().claims.empty()) binder_.devices().note_rival();
    return;
  }
  Pending* known = pending_.find(pod);
  if (known == nullptr) return queue_.activate(pending_.add(pod, received));
  if (known->attempts == 0 && is_redefined) known->received = received;
  binder_.pod_changed(*known, is_redefined);
  reporter_.changed(*known);
  if (is_redefined && queue_.is_waiting(*known)) queue_.activate(*known);
}

void Scheduler::pod_stops_pending(CachedPod& pod, Symbol node) {
  const Pending* known = pending_.find(pod);
  if (known == nullptr) return;
  if (!node.empty() && node == pod.holds) {
    const Time now = around_.loop.now();
    spdlog::debug("{} is bound to {}", printable(pod.pod.full_name()), printable(node.text()));
    around_.metrics.attempt_ended(pod.pod.spec().scheduler_name.text(), "scheduled", now - known->last_tried);
    around_.metrics.pod_scheduled(known->attempts, now - known->received);
    reporter_.scheduled(pod, node);
  }
  binder_.pod_ended(*known, node);
  queue_.remove(*known);
  admitter_.forget(*known);
  reporter_.forget(*known);
  pending_.erase(pod);
}

void Scheduler::handle_event(const ClusterEvent& event) {
  hints_.insert(event.kind);
  if (event.kind == ClusterEvent::Kind::kPodLeft || event.kind == ClusterEvent::Kind::kNodeChanged)
    eased_nodes_.insert(event.node);
  if (const Pod* arrived = event.arrived; arrived != nullptr && !arrived->spec().claims.empty() &&
                                          !around_.config.find_profile(arrived->spec().scheduler_name))
    binder_.devices().note_rival();
  binder_.handle_event(event);
}

void Scheduler::settled() {
  pass_ended();
  admitter_.review_soon();
}

void Scheduler::pass_ended() {
  binder_.review();
  evictor_.review();
  volcano_status_.review_soon();
  plan_next_batch();
}

void Scheduler::take_back(Pending& pod, const std::string& error) {
  if (error.empty()) {
    queue_.activate(pod);
  } else {
    spdlog::warn("{}: {}", printable(pod.pod().full_name()), printable(error));
    reporter_.failed(pod, {Outcome::kError, error});
    pod.last_tried = around_.loop.now();
    queue_.back_off(pod, pod.last_tried);
  }
  plan_next_batch();
}

void Scheduler::plan_next_batch() {
  const Time now = around_.loop.now();
  EasedNodes eased(around_.cache, around_.config, eased_nodes_);
  queue_.wake(
      std::exchange(hints_, {}), [&](const Pending& pod) { return eased.may_take(pod); }, now);
  // Room is being kept for a nominee, so it does not back off.
  if (!eased_nodes_.empty()) {
    for (const CachedPod* each : around_.cache.nominees()) {
      Pending* nominee = eased_nodes_.contains(each->pod.nominated) ? pending_.find(*each) : nullptr;
      if (nominee != nullptr && queue_.is_waiting(*nominee)) queue_.activate(*nominee);
    }
    eased_nodes_.clear();
  }
  std::optional<Time> due = queue_.expire(now);
  if (queue_.size(Queue::kActive) > 0 && writer_.waiting(Writer::kDecisions) < kMostUnwritten) due = now;
  if (is_winding_down_ || !due || (batch_due_ && *batch_due_ <= *due)) return;
  batch_due_ = due;
  next_batch_ = around_.loop.after(*due - now, [this] {
    batch_due_.reset();
    if (!is_winding_down_ && writer_.waiting(Writer::kDecisions) < kMostUnwritten) run_batch();
    settled();
  });
}

void Scheduler::run_batch() {
  const Time began = around_.loop.now();
  evictor_.review();  // Before a victim that has been recalled is placed again.
  queue_.expire(began);
  std::vector<CachedPod*> pods;
  for (Pending* each : queue_.take(batch_limit_, [this](const GangKey& key) { return is_gang(key); })) {
    each->last_tried = began;
    if (admitter_.take(*each)) continue;
    if (each->cached.problem.empty()) {
      pods.push_back(&each->cached);
    } else {
      ++each->attempts;
      fail(*each, *AttemptError(Outcome::kNotModelled, each->cached.problem).failure);
    }
  }
  if (pods.empty()) return;

  std::vector<Choice> choices;
  try {
    choices = around_.decider.decide(pods, around_.cache);
  } catch (const InputError& error) {
    // Smaller batches find the pod that is at fault.
    const FailurePtr failure = AttemptError(Outcome::kNotModelled, error.what()).failure;
    for (CachedPod* each : pods)
      batch_limit_ == 1 ? fail(*pending_.find(*each), *failure) : queue_.activate(*pending_.find(*each));
    batch_limit_ = std::clamp<std::size_t>(pods.size() / 2, 1, std::max<std::size_t>(batch_limit_ / 2, 1));
    return;
  }
  around_.metrics.batch_decided(pods.size(), around_.loop.now() - began);

  const std::size_t used = carry_out(choices);
  for (const Choice& each : std::span(choices).subspan(used)) queue_.activate(*pending_.find(*each.pod));
  // So that no more work is thrown away than is kept.
  batch_limit_ = std::min(2 * (used < choices.size() ? used : batch_limit_), most_batch_pods(around_.config));
}

/// The solver has victims go at once, but they take time. After an eviction, a pod that would take their room waits
/// for them too, and any other placement ends the batch.
std::size_t Scheduler::carry_out(std::span<Choice> choices) {
  Preemptions preemptions({around_.cache, pending_, queue_, binder_, evictor_, reporter_, around_.metrics});
  std::size_t used = 0;
  while (used < choices.size()) {
    const GangKey gang = gang_key(choices[used].pod->pod);
    std::size_t size = 1;
    while (used + size < choices.size() && gang_key(choices[used + size].pod->pod) == gang && is_gang(gang)) ++size;
    const Unit unit = choices.subspan(used, size);

    const bool needs_room =
        std::ranges::any_of(unit, [&](const Choice& each) { return preemptions.waits_for_victims(each); });
    const bool has_node = std::ranges::any_of(unit, [](const Choice& each) { return !each.node.empty(); });
    if (has_node && !needs_room && !preemptions.empty()) break;
    used += size;
    std::vector<Pending*> members;
    for (const Choice& each : unit) ++members.emplace_back(pending_.find(*each.pod))->attempts;
    if (std::ranges::any_of(unit, [&](const Choice& each) { return preemptions.counts_on_leaving_members(each); })) {
      for (Pending* each : members) queue_.back_off(*each, around_.loop.now());
      break;
    }
    if (!has_node && stuck_gangs_.release_if_stuck(members, *unit.front().failure)) continue;
    for (const Choice& each : unit) {
      if (has_node) pending_.find(*each.pod)->gang_deadline.reset();
      for (const ClaimPtr& claim : each.reserved.freed) binder_.devices().deallocate(claim->key);
      if (each.node.empty()) fail(*pending_.find(*each.pod), *failure_to_report(each));
    }
    needs_room ? preemptions.preempt(unit) : place(unit);
  }
  return used;
}

bool Scheduler::start(Unit workload) {
  bool has_victims = false;
  bool has_new_victims = false;
  for (const Choice& each : workload) {
    has_victims |= !each.victims.empty();
    has_new_victims |=
        std::ranges::any_of(each.victims, [](const CachedPod* victim) { return !victim->pod.terminating; });
  }
  for (const Choice& each : workload) {
    Pending& pod = *pending_.find(*each.pod);
    if (each.node.empty() || (has_victims && !has_new_victims && each.node == pod.pod().nominated)) continue;
    ++pod.attempts;
    pod.last_tried = around_.loop.now();
    if (!has_victims || has_new_victims) continue;
    around_.cache.nominate(pod.cached, each.node);
    reporter_.failed(pod, {Outcome::kUnschedulable, "waiting for preempted pods to terminate"});
  }
  if (!has_victims) place(workload);
  if (has_new_victims)
    Preemptions({around_.cache, pending_, queue_, binder_, evictor_, reporter_, around_.metrics}).preempt(workload);
  return !has_victims || has_new_victims;
}

void Scheduler::report_wait(Pending& pod, const Failure& failure) {
  around_.cache.nominate(pod.cached, {});
  ++pod.attempts;
  reporter_.failed(pod, failure);
}

void Scheduler::place(Unit unit) {
  for (Choice& choice : unit) {
    if (choice.node.empty()) continue;
    Pending& pod = *pending_.find(*choice.pod);
    if (!around_.cache.assume(pod.cached, choice.node)) {
      queue_.activate(pod);  // To be told why.
      continue;
    }
    hints_.insert(ClusterEvent::Kind::kPodArrived);
    const GangKey gang = gang_key(pod.pod());
    binder_.bind(pod, std::move(choice.reserved), is_gang(gang) ? std::optional(gang) : std::nullopt);
  }
}

/// From 1.36 a class may serve such a request, through a claim that the scheduler makes. berth makes none.
FailurePtr Scheduler::failure_to_report(const Choice& choice) const {
  if (!around_.config.rules().has(Since::kClassesServeExtendedResources) ||
      !choice.failure->reasons.contains(Reason::kInsufficient) ||
      around_.cache.objects().of(resources::kDeviceClasses).empty())
    return choice.failure;
  for (const auto& [name, quantity] : total_requests(choice.pod->pod.spec(), RequestUse::kFilter)) {
    if (!is_scalar(name) || around_.cache.state(true).claims().devices().class_for(name) == nullptr) continue;
    Failure failure =
        *not_modelled(fmt::format("a DeviceClass may serve its {}, which berth run does not allocate", name.text()));
    failure.reasons = choice.failure->reasons;
    return std::make_shared<const Failure>(std::move(failure));
  }
  return choice.failure;
}

void Scheduler::fail(Pending& pod, const Failure& failure) {
  const Time now = around_.loop.now();
  if (!failure.keeps_nomination) around_.cache.nominate(pod.cached, {});
  reporter_.failed(pod, failure);
  if (failure.outcome == Outcome::kError) return queue_.back_off(pod, now);
  pod.has_failed = true;
  pod.requests = total_requests(pod.pod().spec(), RequestUse::kFilter);
  const bool is_local = !around_.config.extends(pod.pod().spec()) &&
                        is_node_local(pod.pod(), around_.config.profile_of(pod.pod().spec()), failure);
  queue_.park(pod, hints_for(pod.pod(), failure), is_local,
              std::min(now + kLongestPark, pod.gang_deadline.value_or(Time::max())));
}

}  // namespace berth::live
