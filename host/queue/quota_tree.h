// The ClusterQueues and their cohorts, with the quota of each.
#pragma once

#include <absl/container/inlined_vector.h>

#include "host/model/queues.h"
#include "kernels/rules/tables.h"

namespace berth::queue {

/// As Quantity::amount() gives them, and wide enough for any sum.
using Amount = Quantity::Thousandths;
/// A ClusterQueue or a cohort. The queues have the first numbers.
using MemberId = std::int32_t;
/// One member's quota of one resource in one flavor.
using QuotaId = std::int32_t;
inline constexpr std::int32_t kNone = -1;

struct QuotaAmount {
  QuotaId quota;
  Amount amount;
};
/// What a workload takes from its queue. No quota is listed twice.
using Usage = absl::InlinedVector<QuotaAmount, 3>;
void add_to(Usage& usage, QuotaAmount more);

class QuotaTree {
 public:
  struct Member {
    Symbol name;
    const QuotaSpec* spec = nullptr;  ///< Null for a cohort that is only named.
    MemberId parent = kNone;
    MemberId root = kNone;
    std::int32_t height = 0;
    Range quotas{};
    std::vector<MemberId> queues;  ///< Of a root: all below it, or itself.
    SymbolMap<Amount> lendable;    ///< By resource, to its children.
    FailurePtr refusal;            ///< Why a queue admits nothing.
  };
  struct Quota {
    MemberId member;
    Symbol flavor;
    Symbol resource;
    QuotaId parent = kNone;
    QuotaId root = kNone;  ///< Equal for the quotas that compete.
    Amount amount = 0;     ///< Its own, and all that its children lend.
    Amount kept = 0;       ///< The part that it does not lend.
    std::optional<Amount> borrowing_limit;
    Amount most = 0;  ///< What is available while nothing is used.
  };

  /// `fallback`, if there is one, is a queue without quotas for the jobs that name none.
  explicit QuotaTree(const Queues& queues, const ClusterQueue* fallback = nullptr);

  const Queues& objects() const { return objects_; }
  std::int32_t queue_count() const { return queue_count_; }
  bool is_fair() const { return !objects_.settings.fair_strategies.empty(); }

  const Member& member(MemberId id) const { return members_[id]; }
  const ClusterQueue& spec(MemberId queue) const { return static_cast<const ClusterQueue&>(*members_[queue].spec); }
  std::span<const Quota> quotas() const { return quotas_; }
  const Quota& operator[](QuotaId id) const { return quotas_[id]; }

  /// Each gives kNone if there is none. The fallback has no name.
  MemberId find_queue(Symbol name) const;
  QuotaId find_quota(MemberId member, Symbol flavor, Symbol resource) const;

 private:
  void link_cohorts();
  void list_quotas();
  void add_up_quotas();
  FailurePtr find_refusal(MemberId queue) const;

  const Queues& objects_;
  std::vector<Member> members_;
  std::int32_t queue_count_;
  std::vector<Quota> quotas_;
  absl::flat_hash_map<Symbol, MemberId> queue_ids_;
  absl::flat_hash_map<std::tuple<MemberId, Symbol, Symbol>, QuotaId> quota_ids_;
};

}  // namespace berth::queue
