#include "host/queue/quota_tree.h"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "host/base/find_in.h"
#include "host/encode/ids.h"
#include "host/model/decision.h"

namespace berth::queue {
namespace {

constexpr std::int32_t kMostLevels = 64;

}  // namespace

void add_to(Usage& usage, QuotaAmount more) {
  const auto known = std::ranges::find(usage, more.quota, &QuotaAmount::quota);
  if (known == usage.end()) return usage.push_back(more);
  known->amount += more.amount;
}

QuotaTree::QuotaTree(const Queues& queues, const ClusterQueue* fallback) : objects_(queues) {
  for (const auto& [name, queue] : queues.cluster_queues) members_.push_back({name, &queue});
  if (fallback != nullptr) members_.push_back({{}, fallback});
  queue_count_ = next_id(members_);
  for (MemberId queue = 0; queue < queue_count_; ++queue) queue_ids_[members_[queue].name] = queue;
  link_cohorts();
  list_quotas();
  add_up_quotas();
  for (MemberId queue = 0; queue < queue_count_; ++queue) {
    if (!members_[queue].refusal) members_[queue].refusal = find_refusal(queue);
  }
}

void QuotaTree::link_cohorts() {
  absl::flat_hash_map<Symbol, MemberId> ids;
  const auto cohort_named = [&](Symbol name) {
    const auto [entry, is_new] = ids.try_emplace(name, next_id(members_));
    if (is_new) members_.push_back({name, find_in(objects_.cohorts, name)});
    return entry->second;
  };
  for (const auto& [name, cohort] : objects_.cohorts) cohort_named(name);
  for (MemberId id = 0; id < next_id(members_); ++id) {
    const QuotaSpec* spec = members_[id].spec;
    const MemberId parent = spec != nullptr && !spec->cohort.empty() ? cohort_named(spec->cohort) : kNone;
    members_[id].parent = parent;
  }

  std::vector<MemberId> without_root;
  for (MemberId id = 0; id < next_id(members_); ++id) {
    MemberId top = id;
    for (int level = 1; level < kMostLevels && members_[top].parent != kNone; ++level) top = members_[top].parent;
    members_[id].root = top;
    if (members_[top].parent != kNone) without_root.push_back(id);
  }
  for (const MemberId id : without_root) {
    Member& member = members_[id];
    member.parent = kNone;
    member.root = id;
    member.refusal = make_failure(
        Outcome::kWaiting, fmt::format("ClusterQueue {} is inactive: its cohorts form a cycle, or more than {} levels",
                                       member.name.text(), kMostLevels));
  }
  for (MemberId id = 0; id < next_id(members_); ++id) {
    if (id < queue_count_) members_[members_[id].root].queues.push_back(id);
    std::int32_t height = 0;
    for (MemberId above = members_[id].parent; above != kNone; above = members_[above].parent)
      members_[above].height = std::max(members_[above].height, ++height);
  }
}

/// A queue has only the quotas that it lists, and a cohort has every one of its tree.
void QuotaTree::list_quotas() {
  using Names = std::set<std::pair<Symbol, Symbol>>;
  std::vector<Names> own(members_.size());
  absl::flat_hash_map<MemberId, Names> by_root;
  for (MemberId id = 0; id < next_id(members_); ++id) {
    if (members_[id].spec == nullptr) continue;
    for (const FlavorQuota& each : members_[id].spec->quotas) own[id].emplace(each.flavor, each.resource);
    by_root[members_[id].root].insert(own[id].begin(), own[id].end());
  }
  for (MemberId id = 0; id < next_id(members_); ++id) {
    members_[id].quotas = appended(quotas_, [&] {
      for (const auto& [flavor, resource] : id < queue_count_ ? own[id] : by_root[members_[id].root]) {
        quota_ids_[{id, flavor, resource}] = next_id(quotas_);
        quotas_.push_back({id, flavor, resource});
      }
    });
  }
  for (Quota& each : quotas_) {
    each.parent = find_quota(members_[each.member].parent, each.flavor, each.resource);
    each.root = find_quota(members_[each.member].root, each.flavor, each.resource);
  }
}

void QuotaTree::add_up_quotas() {
  std::vector<MemberId> upwards(members_.size());
  std::iota(upwards.begin(), upwards.end(), 0);
  std::ranges::stable_sort(upwards, {}, [this](MemberId id) { return members_[id].height; });
  const auto quotas_of = [this](MemberId id) { return slice<Quota>(quotas_, members_[id].quotas); };
  for (const MemberId id : upwards) {
    const QuotaSpec* spec = members_[id].spec;
    for (const FlavorQuota& stated : spec != nullptr ? spec->quotas : std::span<const FlavorQuota>{}) {
      Quota& quota = quotas_[find_quota(id, stated.flavor, stated.resource)];
      quota.amount += stated.nominal;
      quota.borrowing_limit = stated.borrowing_limit;
      if (stated.lending_limit) quota.kept = std::max<Amount>(quota.amount - *stated.lending_limit, 0);
    }
    for (const Quota& each : quotas_of(id)) {
      if (each.parent != kNone) quotas_[each.parent].amount += each.amount - each.kept;
    }
  }
  for (auto id = upwards.rbegin(); id != upwards.rend(); ++id) {
    for (Quota& each : quotas_of(*id)) {
      each.most = each.parent == kNone ? each.amount : each.kept + quotas_[each.parent].most;
      if (each.borrowing_limit) each.most = std::min(each.most, each.amount + *each.borrowing_limit);
      members_[*id].lendable[each.resource] += each.most;
    }
  }
}

FailurePtr QuotaTree::find_refusal(MemberId queue) const {
  const std::string_view name = members_[queue].name.text();
  if (name.empty()) return nullptr;
  if (spec(queue).is_stopped)
    return make_failure(Outcome::kWaiting, fmt::format("ClusterQueue {} is stopped by its stopPolicy", name));
  for (const FlavorQuota& each : spec(queue).quotas) {
    if (!objects_.flavors.contains(each.flavor))
      return make_failure(Outcome::kWaiting, fmt::format("ClusterQueue {} is inactive: ResourceFlavor {} was not found",
                                                         name, each.flavor.text()));
  }
  for (MemberId id = queue; id != kNone; id = members_[id].parent) {
    if (const QuotaSpec* own = members_[id].spec; own != nullptr && !own->unmodelled_field.empty())
      return not_modelled(fmt::format("{} {} has {}", id == queue ? "ClusterQueue" : "Cohort", own->name.text(),
                                      own->unmodelled_field.text()));
  }
  const Symbol setting = objects_.settings.unmodelled_field;
  return setting.empty() ? nullptr
                         : not_modelled(fmt::format("Kueue's Configuration has resources.{}", setting.text()));
}

MemberId QuotaTree::find_queue(Symbol name) const {
  const MemberId* found = find_in(queue_ids_, name);
  return found != nullptr ? *found : kNone;
}

QuotaId QuotaTree::find_quota(MemberId member, Symbol flavor, Symbol resource) const {
  const QuotaId* found = find_in(quota_ids_, {member, flavor, resource});
  return found != nullptr ? *found : kNone;
}

}  // namespace berth::queue
