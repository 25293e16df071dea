#include "host/plan/play.h"

#include "host/plan/provisioned_zones.h"

namespace berth::plan {
namespace {

bool concerns_a_controller(const Decision& decision) {
  const auto comes_back = [](const Pod* victim) {
    return victim->pod_template->owner.kind != OwnerKind::kNone || !victim->holds_node();
  };
  const bool waits_for_its_set = decision.failure && decision.pod->is_ordered && decision.pod->pod_template->refusal;
  return waits_for_its_set || std::ranges::any_of(decision.victims, comes_back);
}

/// The pods of `earlier` that one of `later` evicts have not begun to run, and so are to be tried again. This takes
/// their decisions away, and they are no victims any more.
std::vector<const Pod*> take_overtaken(std::vector<Decision>& earlier, std::span<Decision> later) {
  absl::flat_hash_set<const Pod*> victims;
  for (const Decision& each : later) victims.insert(each.victims.begin(), each.victims.end());
  std::vector<const Pod*> overtaken;
  std::erase_if(earlier, [&](const Decision& each) {
    const bool is_overtaken = victims.contains(each.pod) && each.victims.empty();
    if (is_overtaken) overtaken.push_back(each.pod);
    return is_overtaken;
  });
  for (const Pod* each : overtaken) victims.erase(each);
  for (Decision& each : later)
    std::erase_if(each.victims, [&](const Pod* victim) { return !victims.contains(victim); });
  return overtaken;
}

struct ClaimTaken {
  Symbol name_space;
  VolumeChoice choice;
  Symbol node;
};

void take_claim(const ClaimTaken& taken, Storage& storage) {
  const auto found = storage.claims.find({taken.name_space, taken.choice.claim});
  if (found == storage.claims.end()) return;  // It went with its pod.
  VolumeClaim& claim = found->second;
  if (taken.choice.volume.empty()) {
    claim.selected_node = taken.node;
    return;
  }
  claim.volume = taken.choice.volume;
  claim.bind_completed = true;
  storage.volumes.at(claim.volume).claim = {claim.name_space, claim.name, claim.uid};
}

}  // namespace

control::ControllerManager& Play::controllers() {
  if (!controllers_) {
    controllers_ = std::make_shared<Controllers>(cluster_, context_);
    for (const Decision& each : decisions_) controllers_->manager.record(each);
  }
  return controllers_->manager;
}

bool Play::is_gone(const Pod& pod) const {
  return controllers_ && controllers_->manager.store().phase(pod) == control::Phase::kGone;
}

void Play::keep_nominations_beside(std::span<const Pod* const> queue) {
  for (const Pod& pod : cluster_.pods) {
    if (!pod.nominated.empty() && pod.is_pending()) nominees_.push_back(&pod);
  }
  if (nominees_.empty()) return;
  const absl::flat_hash_set<const Pod*> queued(queue.begin(), queue.end());
  std::erase_if(nominees_, [&](const Pod* each) { return queued.contains(each); });
}

void Play::start(std::span<const Pod* const> queue) {
  keep_nominations_beside(queue);
  begin_with(queue);
}

void Play::begin_with(std::span<const Pod* const> queue) {
  has_rollouts_ = has_rollouts(cluster_);
  if (has_rollouts_) controllers().resume();
  record(try_pods(queue));
  has_placed_since_retry_ = false;
  run();
}

std::vector<Decision> Play::try_pods(std::span<const Pod* const> pods) {
  if (pods.empty()) return {};
  std::vector<const Pod*> bystanders = nominees_;
  for (const std::size_t place : waiting_) {
    const Decision& each = decisions_[place];
    if (each.failure->keeps_nomination && !each.pod->nominated.empty()) bystanders.push_back(each.pod);
  }
  std::erase_if(bystanders, [this](const Pod* each) { return is_gone(*each); });

  const ZoneDependents dependents = find_zone_dependents(pods, bystanders, cluster_, state_, engine_);
  const auto place_now = [&](std::span<const Pod* const> some) {
    return dependents.empty() ? engine_.place(some, state_, bystanders)
                              : place_despite(dependents, some, bystanders, state_, engine_);
  };
  result_.is_one_pass &= dependents.empty();
  if (!cluster_.queues->are_enforced) return place_now(pods);

  std::vector<const Pod*> others(pods.begin(), pods.end());
  const std::vector<const Pod*> queued = queues_.take_queued(others);
  std::vector<Decision> first = others.empty() ? std::vector<Decision>{} : place_now(others);
  if (queued.empty()) return first;
  result_.is_one_pass = false;
  std::vector<Decision> decisions = queues_.admit(queued, bystanders, dependents, state_, engine_);
  const std::vector<const Pod*> overtaken = take_overtaken(first, decisions);
  decisions.insert(decisions.begin(), std::make_move_iterator(first.begin()), std::make_move_iterator(first.end()));
  if (!overtaken.empty()) std::ranges::move(place_now(overtaken), std::back_inserter(decisions));
  return decisions;
}

void Play::record(std::vector<Decision> decisions) {
  if (std::ranges::any_of(decisions, concerns_a_controller)) controllers();
  const auto note = [this](const Decision& each, std::size_t place) {
    if (controllers_) controllers_->manager.record(each);
    if (each.failure) return waiting_.push_back(place);
    has_placed_since_retry_ = true;
    if (!on_change) return;
    on_change(*each.pod, 1);
    for (const Pod* victim : each.victims) on_change(*victim, -1);
  };
  if (decisions_.empty()) {
    decisions_ = std::move(decisions);
    for (std::size_t place = 0; place < decisions_.size(); ++place) note(decisions_[place], place);
    return;
  }
  for (Decision& each : decisions) {
    const std::size_t* known = find_in(retried_, each.pod);
    note(each, known != nullptr ? *known : decisions_.size());
    (known != nullptr ? decisions_[*known] : decisions_.emplace_back()) = std::move(each);
  }
}

void Play::unbind(const Pod& pod, Symbol node) {
  withdrawn_.insert(&pod);
  if (node.empty()) return;
  state_.remove_pod(state_.id_of(pod));
  state_.release_claims(pod);
  if (pod.holds_node()) result_.deleted.push_back(&pod);
  if (on_change) on_change(pod, -1);
}

void Play::evict(const Pod& pod, control::Departure::Cause cause) {
  unbind(pod, store().node_of(pod));
  controllers().departed(pod, {cause});
}

void Play::place(std::vector<const Pod*> created, bool retries) {
  std::vector<const Pod*> queue;
  if (retries) {
    for (const std::size_t place : std::exchange(waiting_, {})) {
      const Pod* pod = decisions_[place].pod;
      if (!is_gone(*pod)) retried_.emplace(queue.emplace_back(pod), place);
    }
    result_.is_one_pass &= queue.empty();
    has_placed_since_retry_ = false;
  }
  queue.insert(queue.end(), created.begin(), created.end());
  sort_queue(queue, cluster_.shuffle);
  record(try_pods(queue));
  retried_.clear();
}

void Play::run() {
  while (controllers_) {
    auto [created, deleted] = controllers_->manager.sync();
    for (const auto& [pod, node] : deleted) unbind(*pod, node);
    // A pod may also have been waiting for the company of one that a rollout has made since.
    const bool retries = std::ranges::any_of(deleted, [](const auto& each) { return !each.node.empty(); }) ||
                         (created.empty() && has_rollouts_ && has_placed_since_retry_);
    if (created.empty() && !retries) break;
    // A new workload takes its turn among those that wait.
    const bool joins_a_queue =
        std::ranges::any_of(created, [this](const Pod* each) { return queues_.needs_admission(*each); });
    place(std::move(created), retries || joins_a_queue);
  }
}

void Play::retry() {
  place({}, true);
  run();
}

std::vector<Decision> Play::unplaced() const {
  std::vector<Decision> found;
  for (const std::size_t place : waiting_) {
    if (!is_gone(*decisions_[place].pod)) found.push_back(decisions_[place]);
  }
  return found;
}

PlayResult Play::finish() && {
  const auto is_replacement = [](const Decision& each) { return each.pod->replaces_victim; };
  if (!withdrawn_.empty())
    std::erase_if(decisions_,
                  [this](const Decision& each) { return each.victims.empty() && withdrawn_.contains(each.pod); });
  if (controllers_) {
    std::ranges::copy_if(decisions_, std::back_inserter(result_.replacements), is_replacement);
    std::erase_if(decisions_, is_replacement);
  }
  result_.placements = std::move(decisions_);
  if (has_rollouts_) result_.workloads = control::rollout_statuses(store());
  result_.made_pods = std::move(controllers_);
  return std::move(result_);
}

void Play::settle(Cluster& cluster) && {
  // Committing moves the pods.
  std::vector<ClaimTaken> claims;
  for (const Decision& each : decisions_) {
    if (!each.reserved) continue;
    for (const VolumeChoice& choice : each.reserved->volumes)
      claims.push_back({each.pod->pod_template->name_space, choice, each.node});
  }
  for (std::size_t index = 0; index < cluster.budgets.size(); ++index)
    cluster.budgets[index].disruptions_allowed = state_.budgets().allowed()[index];
  cluster.queues = queues_.queues();
  cluster.resource_claims = state_.claims().claims();
  std::move(controllers().store()).commit(cluster);
  if (has_rollouts_) {
    for (Workload& each : cluster.workloads) each.is_changed = each.is_scaled = false;
  }
  if (claims.empty()) return;
  auto storage = std::make_shared<Storage>(*cluster.storage);
  for (const ClaimTaken& each : claims) take_claim(each, *storage);
  cluster.storage = std::move(storage);
}

PlayResult play_queue(std::span<const Pod* const> queue, const Cluster& cluster, const Engine& engine) {
  ClusterState state(cluster);
  Play play(cluster, state, engine);
  play.start(queue);
  return std::move(play).finish();
}

void settle_queue(std::span<const Pod* const> queue, Cluster& cluster, const Engine& engine) {
  ClusterState state(cluster);
  Play play(cluster, state, engine);
  play.start(queue);
  std::move(play).settle(cluster);
}

std::vector<const Pod*> standing_queue(const Cluster& cluster) {
  std::vector<const Pod*> queue = cluster.queue();
  std::erase_if(queue, [](const Pod* pod) { return !pod->predates_change || !pod->nominated.empty(); });
  return queue;
}

std::vector<const Pod*> what_if_queue(const Cluster& cluster) {
  std::vector<const Pod*> queue = cluster.queue();
  std::erase_if(queue, [](const Pod* pod) { return !pod->is_what_if; });
  return queue;
}

}  // namespace berth::plan
