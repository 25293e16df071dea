#include "host/control/quotas.h"

#include <fmt/format.h>

#include <map>

#include "host/control/quota_usage.h"

namespace berth::control {
namespace {

void add_to(ResourceList& total, const ResourceList& part, int sign = 1) {
  for (const auto& [name, amount] : part)
    total[name] = std::max(total.get(name) + Quantity::from_thousandths(sign * amount.thousandths()), Quantity());
}

bool is_new(const Pod& pod) { return pod.uid == 0 && pod.is_pending(); }

bool is_new(const Workload& workload) {
  return !workload.from_server && !(workload.previous && workload.previous->from_server);
}

void count_usage(Cluster& cluster) {
  absl::flat_hash_map<Symbol, std::vector<std::pair<ResourceQuota*, ResourceList>>> uncounted;
  for (ResourceQuota& quota : cluster.admission.quotas) {
    if (std::ranges::any_of(quota.hard, [&](const auto& each) { return !quota.used.contains(each.first); }))
      uncounted[quota.name_space].emplace_back(&quota, ResourceList{});
  }
  const auto count = [&](Symbol name_space, const auto& usage_in) {
    if (!uncounted.contains(name_space)) return;
    for (auto& [quota, sum] : uncounted[name_space]) add_to(sum, usage_in(*quota));
  };
  for (const Pod& pod : cluster.pods) {
    if (pod.is_active() && !is_new(pod))
      count(pod.pod_template->name_space, [&](const ResourceQuota& quota) { return quota_usage(pod, quota); });
  }
  for (const auto& entry : cluster.storage->claims) {
    if (!entry.second.uid.empty())
      count(entry.second.name_space, [&](const ResourceQuota& /*quota*/) { return quota_usage(entry.second); });
  }
  for (const Workload& workload : cluster.workloads) {
    if (!is_new(workload))
      count(workload.name_space, [&](const ResourceQuota& /*quota*/) { return quota_usage(workload); });
  }
  for (const auto& [name_space, quotas] : uncounted) {
    for (const auto& [quota, sum] : quotas) quota->used.fill_from(sum);
  }
}

void admit_claims(QuotaLedger& ledger, Cluster& cluster, std::vector<std::string>& warnings) {
  std::map<std::pair<Symbol, Symbol>, const VolumeClaim*> by_name;
  for (const auto& [name, claim] : cluster.storage->claims) {
    if (claim.uid.empty()) by_name.emplace(name, &claim);
  }
  std::shared_ptr<Storage> fewer;
  for (const auto& [name, claim] : by_name) {
    const FailurePtr refusal = ledger.admit(claim->name_space, quota_usage(*claim));
    if (!refusal) continue;
    warnings.push_back(fmt::format("PersistentVolumeClaim {}/{} is not made: {}", claim->name_space.text(),
                                   claim->name.text(), refusal->message));
    if (!fewer) fewer = std::make_shared<Storage>(*cluster.storage);
    fewer->claims.erase(name);
  }
  if (fewer) cluster.storage = std::move(fewer);
}

}  // namespace

QuotaLedger::ByNamespace QuotaLedger::by_namespace(const Cluster& cluster) {
  ByNamespace quotas;
  for (const ResourceQuota& each : cluster.admission.quotas) quotas[each.name_space].push_back(&each);
  return quotas;
}

const ResourceList& QuotaLedger::used(const ResourceQuota& quota) const {
  const ResourceList* changed = find_in(used_, &quota);
  return changed != nullptr ? *changed : quota.used;
}

QuotaLedger::Charges QuotaLedger::charges_of(const Pod& pod, bool with_claims) const {
  Charges charges;
  const auto* quotas = find_in(quotas_, pod.pod_template->name_space);
  if (quotas == nullptr) return charges;
  for (const ResourceQuota* quota : *quotas) {
    ResourceList& usage = charges.emplace_back(quota, quota_usage(pod, *quota)).second;
    // A replacement's claims take the place of its forerunner's.
    if (!with_claims || !quota->scopes.empty() || !pod.pod_template->new_claims || !pod.displaced_from.empty())
      continue;
    for (const VolumeClaim& claim : *pod.pod_template->new_claims) add_to(usage, quota_usage(claim));
  }
  return charges;
}

std::vector<QuotaLedger::Excess> QuotaLedger::excess_of(const Pod& pod, std::int64_t copies) const {
  Charges charges = charges_of(pod, true);
  for (auto& [quota, usage] : charges) {
    for (const auto& [name, amount] : ResourceList(usage))
      usage[name] = Quantity::from_thousandths(amount.thousandths() * copies);
  }
  return excess_of(charges);
}

std::vector<QuotaLedger::Excess> QuotaLedger::excess_of(const Charges& charges) const {
  std::vector<Excess> found;
  for (const auto& [quota, usage] : charges) {
    for (const auto& [name, amount] : usage) {
      if (amount > Quantity() && quota->hard.contains(name) && used(*quota).get(name) + amount > quota->hard.get(name))
        found.push_back({quota, name, amount});
    }
  }
  return found;
}

void QuotaLedger::add(const Charges& charges, int sign) {
  for (const auto& [quota, usage] : charges) add_to(used_.try_emplace(quota, quota->used).first->second, usage, sign);
}

FailurePtr QuotaLedger::refusal_of(const Charges& charges) const {
  const std::vector<Excess> excess = excess_of(charges);
  if (excess.empty()) return nullptr;
  const auto& [quota, name, requested] = excess.front();
  return make_failure(Outcome::kQuotaExceeded,
                      fmt::format("exceeded quota: {0}, requested: {1}={2}, used: {1}={3}, limited: {1}={4}",
                                  quota->name.text(), name.text(), requested.to_string(),
                                  used(*quota).get(name).to_string(), quota->hard.get(name).to_string()));
}

FailurePtr QuotaLedger::refusal_of(const Pod& pod) const {
  const Charges charges = charges_of(pod, true);
  for (const auto& [quota, usage] : charges) {
    if (const Symbol unstated = first_unstated(pod.spec(), *quota); !unstated.empty())
      return make_failure(Outcome::kQuotaExceeded,
                          fmt::format("failed quota: {}: must specify {}", quota->name.text(), unstated.text()));
  }
  return refusal_of(charges);
}

FailurePtr QuotaLedger::admit(const Pod& pod) {
  FailurePtr refusal = refusal_of(pod);
  if (!refusal) add(charges_of(pod, true), 1);
  return refusal;
}

FailurePtr QuotaLedger::admit(Symbol name_space, const ResourceList& usage) {
  const auto* quotas = find_in(quotas_, name_space);
  if (quotas == nullptr) return nullptr;
  Charges charges;
  for (const ResourceQuota* quota : *quotas) {
    if (quota->scopes.empty()) charges.emplace_back(quota, usage);
  }
  FailurePtr refusal = refusal_of(charges);
  if (!refusal) add(charges, 1);
  return refusal;
}

void QuotaLedger::release(const Pod& pod) { add(charges_of(pod, false), -1); }

void QuotaLedger::commit(Cluster& cluster) const {
  for (ResourceQuota& quota : cluster.admission.quotas) {
    const auto& siblings = quotas_.at(quota.name_space);
    quota.used = used(**std::ranges::find(siblings, quota.name, &ResourceQuota::name));
  }
}

void apply_quotas(Cluster& cluster, std::vector<std::string>& warnings) {
  if (cluster.admission.quotas.empty()) return;
  count_usage(cluster);
  const QuotaLedger::ByNamespace quotas = QuotaLedger::by_namespace(cluster);
  QuotaLedger ledger(quotas);
  admit_claims(ledger, cluster, warnings);
  for (Workload& workload : cluster.workloads) {
    if (is_new(workload) && !workload.refusal)
      workload.refusal = ledger.admit(workload.name_space, quota_usage(workload));
  }
  for (Pod& pod : cluster.pods) {
    if (const FailurePtr refusal = is_new(pod) ? ledger.admit(pod) : nullptr)
      pod = with_refusal(std::move(pod), refusal);
  }
  ledger.commit(cluster);
}

}  // namespace berth::control
