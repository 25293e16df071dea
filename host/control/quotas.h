#pragma once

#include "host/model/cluster.h"
#include "host/model/decision.h"

namespace berth::control {

/// The ResourceQuota admission plugin. It starts from the quotas' `used`, and leaves the cluster as it is.
class QuotaLedger {
 public:
  using ByNamespace = absl::flat_hash_map<Symbol, std::vector<const ResourceQuota*>>;

  /// What a pod would take of one resource beyond one quota.
  struct Excess {
    const ResourceQuota* quota;
    Symbol resource;
    Quantity requested;
  };

  static ByNamespace by_namespace(const Cluster& cluster);
  explicit QuotaLedger(const ByNamespace& quotas) : quotas_(quotas) {}

  /// Charges the pod, with the claims that are made for it, or else says why not.
  FailurePtr admit(const Pod& pod);
  /// Likewise for an object that is no pod.
  FailurePtr admit(Symbol name_space, const ResourceList& usage);
  bool would_admit(const Pod& pod) const { return !refusal_of(pod); }
  void release(const Pod& pod);
  /// For so many pods like this one.
  std::vector<Excess> excess_of(const Pod& pod, std::int64_t copies) const;

  /// Writes the usage into the same quotas of this cluster, or of a copy.
  void commit(Cluster& cluster) const;

 private:
  using Charges = std::vector<std::pair<const ResourceQuota*, ResourceList>>;

  /// With `with_claims`, also of the claims that are made for it.
  Charges charges_of(const Pod& pod, bool with_claims) const;
  FailurePtr refusal_of(const Pod& pod) const;
  std::vector<Excess> excess_of(const Charges& charges) const;
  FailurePtr refusal_of(const Charges& charges) const;
  void add(const Charges& charges, int sign);
  const ResourceList& used(const ResourceQuota& quota) const;

  const ByNamespace& quotas_;
  absl::flat_hash_map<const ResourceQuota*, ResourceList> used_;
};

/// Fills in what the quotas' status does not say, and then charges the objects that the user hands in. A pod or a
/// workload that is over a quota gets a refusal; a claim is not made, and a warning says so.
void apply_quotas(Cluster& cluster, std::vector<std::string>& warnings);

}  // namespace berth::control
