#include "host/plan/rollout_remedies.h"

#include <fmt/format.h>

#include "host/control/deployment.h"
#include "host/model/requests.h"
#include "host/plan/growth.h"
#include "host/plan/smallest.h"

namespace berth::plan {
namespace {

/// A change that comes in sizes from 1 to `largest`. It is made to a cluster, and gives its description.
struct Change {
  std::int64_t largest;
  std::function<std::string(Cluster&, std::int64_t)> make;
};

class RemedyFinder {
 public:
  /// `settled` is the cluster at rest, and `played` is the workload as it was before that.
  RemedyFinder(const Cluster& settled, const control::RolloutStatus& status, const Workload& played,
               const Engine& engine)
      : settled_(settled), place_(status.workload), played_(played), desired_(status.desired), engine_(engine) {
    const control::WorkloadIndex index(settled);
    for (const Pod* pod : index.pods_of(settled.workloads[place_])) {
      if (pod->is_pending() && (blocked_ == nullptr || (blocked_->is_outdated && !pod->is_outdated))) blocked_ = pod;
    }
  }

  /// In the order of how much they ask of the user.
  std::string find() const {
    std::vector<Change> changes;
    add_strategies(changes);
    if (blocked_ != nullptr && blocked_->pod_template->refusal) {
      changes.push_back({desired_, std::bind_front(&RemedyFinder::raise_quotas, this)});
    } else if (blocked_ != nullptr) {
      add_nodes(changes);
      add_lower_requests(changes);
    }
    for (const Change& change : changes) {
      std::string found;
      const auto frees = [&](std::int64_t size) {
        std::string text = attempt(change, size);
        if (!text.empty()) found = text;
        return !text.empty();
      };
      if (change.largest > 0 && !frees(1) && change.largest > 1 && frees(change.largest))
        smallest_between(1, change.largest, frees);
      if (!found.empty()) return found;
    }
    return "";
  }

 private:
  /// Empty if it does not free the rollout.
  std::string attempt(const Change& change, std::int64_t size) const {
    Cluster changed = settled_;
    changed.workloads[place_] = played_;
    const std::string text = change.make(changed, size);
    if (text.empty()) return "";
    const PlayResult played = play_queue(changed, engine_);
    const auto is_newly_stranded = [&](const Decision& each) {
      const bool was_pending = std::less_equal{}(changed.pods.data(), each.pod) &&
                               std::less{}(each.pod, changed.pods.data() + changed.pods.size());
      return is_stranded(each) && !was_pending;
    };
    return played.workloads.front().completes() && std::ranges::none_of(played.replacements, is_newly_stranded) ? text
                                                                                                                : "";
  }

  void add_strategies(std::vector<Change>& changes) const {
    if (played_.strategy.is_paused) {
      changes.push_back({1, [this](Cluster& cluster, std::int64_t /*size*/) {
                           cluster.workloads[place_].strategy.is_paused = false;
                           return "resume it";
                         }});
    }
    if (!played_.is_changed || played_.strategy.type != UpdateStrategy::Type::kRollingUpdate) return;
    if (played_.id.kind == OwnerKind::kDeployment) {
      const std::int64_t now = control::limits_of_deployment(played_).unavailable;
      changes.push_back({desired_ - now, [this, now](Cluster& cluster, std::int64_t more) {
                           cluster.workloads[place_].strategy.max_unavailable = {static_cast<std::int32_t>(now + more)};
                           return fmt::format("set maxUnavailable to {}", now + more);
                         }});
    } else if (played_.id.kind == OwnerKind::kDaemonSet && played_.strategy.max_surge.value > 0) {
      changes.push_back({1, [this](Cluster& cluster, std::int64_t /*size*/) {
                           cluster.workloads[place_].strategy = {.max_unavailable = {1}};
                           withdraw_pending_pods(cluster);
                           return "set maxSurge to 0 and maxUnavailable to 1";
                         }});
    }
  }

  std::string raise_quotas(Cluster& cluster, std::int64_t pods) const {
    const auto quotas = control::QuotaLedger::by_namespace(settled_);
    std::vector<std::string> parts;
    for (const auto& [quota, resource, requested] : control::QuotaLedger(quotas).excess_of(*blocked_, pods)) {
      const Quantity needed = quota->used.get(resource) + requested;
      cluster.admission.quotas[quota - settled_.admission.quotas.data()].hard[resource] = needed;
      parts.push_back(fmt::format("{} in quota {} to {}", resource.text(), quota->name.text(), needed.to_string()));
    }
    return parts.empty() ? "" : fmt::format("raise {}", fmt::join(parts, " and "));
  }

  void add_nodes(std::vector<Change>& changes) const {
    constexpr std::size_t kMostKinds = 3;
    constexpr std::int64_t kMostNodes = 1000;
    if (played_.id.kind == OwnerKind::kDaemonSet) return;
    std::size_t kinds = 0;
    for (const NodePtr& node : other_kinds_of_node(settled_, {}, SIZE_MAX)) {
      if (!blocked_->spec().selects(*node) || kinds++ >= kMostKinds) continue;
      changes.push_back({std::min(desired_, kMostNodes), [node](Cluster& cluster, std::int64_t count) {
                           control::add_nodes({{{node, count}}}, cluster);
                           return fmt::format("add {} like {}", counted(count, "node"), node->name.text());
                         }});
    }
  }

  void add_lower_requests(std::vector<Change>& changes) const {
    constexpr std::int64_t kSteps = 20;
    if (!played_.is_changed) return;
    for (const auto& [name, request] : total_requests(*played_.pod_spec, RequestUse::kFilter)) {
      changes.push_back(
          {kSteps - 1, [this, resource = name, now = request.amount(name)](Cluster& cluster, std::int64_t steps) {
             const std::int64_t unit = resource == names::kCpu || is_extended(resource) ? 1 : 1 << 20;
             const std::int64_t lower = now / unit * (kSteps - steps) / kSteps * unit;
             if (lower == 0) return std::string();
             PodSpec spec = *played_.pod_spec;
             lower_request(spec, resource, lower);
             give_template(std::make_shared<const PodSpec>(std::move(spec)), cluster);
             return fmt::format("request at most {} of {}", Quantity::from_amount(resource, lower).to_string(),
                                resource.text());
           }});
    }
  }

  /// The pods of the stuck template are then outdated too.
  void give_template(const std::shared_ptr<const PodSpec>& spec, Cluster& cluster) const {
    const Owner replica_set{OwnerKind::kReplicaSet, played_.replica_set};
    for (Workload& each : cluster.workloads) {
      if (each.name_space == played_.name_space && (each.id == played_.id || each.id == replica_set))
        each.pod_spec = spec;
    }
    withdraw_pending_pods(cluster);
    const control::WorkloadIndex index(cluster);
    for (const Pod* pod : index.pods_of(cluster.workloads[place_]))
      cluster.pods[pod - cluster.pods.data()].is_outdated = true;
  }

  void withdraw_pending_pods(Cluster& cluster) const {
    control::Context context(cluster);
    control::PodStore store(context);
    for (const Pod* pod : context.index.pods_of(cluster.workloads[place_])) {
      if (pod->is_pending()) store.remove(*pod);
    }
    std::move(store).commit(cluster);
    std::erase_if(cluster.pods, [](const Pod& each) { return each.finished && each.node.empty(); });
  }

  const Cluster& settled_;
  std::size_t place_;
  const Workload& played_;
  std::int64_t desired_;
  const Engine& engine_;
  const Pod* blocked_ = nullptr;
};

}  // namespace

void add_rollout_remedies(std::span<control::RolloutStatus> workloads, const Cluster& cluster, const Engine& engine) {
  // Each try plays on a copy of the cluster.
  constexpr int kMostWorkloads = 5;
  if (std::ranges::all_of(workloads, &control::RolloutStatus::completes)) return;
  Cluster settled = cluster;
  settle_queue(settled.queue(), settled, engine);
  int tried = 0;
  for (control::RolloutStatus& each : workloads) {
    if (!each.completes() && tried++ < kMostWorkloads)
      each.remedy = RemedyFinder(settled, each, cluster.workloads[each.workload], engine).find();
  }
}

}  // namespace berth::plan
