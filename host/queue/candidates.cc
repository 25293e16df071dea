#include "host/queue/candidates.h"

namespace berth::queue {
namespace {

PreemptionPolicy policy_towards(MemberId other, MemberId own, const QuotaTree& tree) {
  if (other == own) return tree.spec(own).within_queue;
  return tree.member(other).root == tree.member(own).root ? tree.spec(own).within_cohort : PreemptionPolicy::kNever;
}

}  // namespace

bool may_evict(const QueuedWorkload& preemptor, const QueuedWorkload& other, const QuotaTree& tree) {
  switch (policy_towards(other.queue, preemptor.queue, tree)) {
    case PreemptionPolicy::kNever: return false;
    case PreemptionPolicy::kLowerPriority: return other.priority < preemptor.priority;
    case PreemptionPolicy::kLowerOrNewerEqualPriority:
      return std::tie(other.priority, preemptor.created) < std::tie(preemptor.priority, other.created);
    case PreemptionPolicy::kAny: return true;
  }
  return false;
}

bool Contest::is_over(QuotaId quota) const {
  const QuotaTree& tree = admitted.tree;
  return std::ranges::any_of(lacking,
                             [&](const QuotaAmount& each) { return tree[each.quota].root == tree[quota].root; });
}

bool Contest::is_borrowed_by(MemberId member) const {
  const Range quotas = admitted.tree.member(member).quotas;
  for (QuotaId id = quotas.begin; id < quotas.end; ++id) {
    if (admitted.ledger.borrows(id) && is_over(id)) return true;
  }
  return false;
}

Candidates::Candidates(const Contest& contest, MemberId of)
    : queue(of),
      their_branch(of),
      our_branch(contest.preemptor.queue),
      contest_(&contest),
      next_(contest.admitted.in_queue(of).begin()),
      end_(contest.admitted.in_queue(of).end()) {
  const QuotaTree& tree = contest.admitted.tree;
  while (tree.member(their_branch).parent != tree.member(our_branch).parent) {
    const MemberId theirs = tree.member(their_branch).parent;
    const MemberId ours = tree.member(our_branch).parent;
    // A cohort is higher than any below it, so the lower one cannot be the common one.
    if (tree.member(theirs).height < tree.member(ours).height) {
      their_branch = theirs;
    } else {
      our_branch = ours;
    }
  }
}

QueuedWorkload* Candidates::front() {
  if (!first_.empty()) return first_.back();
  const QueuedWorkload& preemptor = contest_->preemptor;
  const auto is_contested = [this](const QuotaAmount& each) { return contest_->is_over(each.quota); };
  const bool may_evict_equals =
      policy_towards(queue, preemptor.queue, contest_->admitted.tree) == PreemptionPolicy::kLowerOrNewerEqualPriority;
  for (; next_ != end_; ++next_) {
    QueuedWorkload& each = *next_->second;
    if (!may_evict(preemptor, each, contest_->admitted.tree)) {
      if (!each.is_leaving && !(each.priority == preemptor.priority && may_evict_equals)) break;
    } else if (!each.is_protected && std::ranges::any_of(each.usage, is_contested) && !moved_up_.contains(&each)) {
      return &each;
    }
  }
  return nullptr;
}

QueuedWorkload& Candidates::pop() {
  QueuedWorkload& popped = *front();
  first_.empty() ? void(++next_) : first_.pop_back();
  return popped;
}

void Candidates::start_with(const Victims& first, bool only) {
  first_.clear();
  std::copy_if(first.rbegin(), first.rend(), std::back_inserter(first_),
               [this](const QueuedWorkload* each) { return each->queue == queue; });
  moved_up_.insert(first_.begin(), first_.end());
  if (only) next_ = end_;
}

bool Candidates::may_give_way() const {
  if (is_home()) return true;
  for (MemberId id = queue; contest_->is_borrowed_by(id); id = contest_->admitted.tree.member(id).parent) {
    if (id == their_branch) return true;
  }
  return false;
}

std::vector<Candidates> find_candidates(const Contest& contest) {
  const QuotaTree& tree = contest.admitted.tree;
  const MemberId own = contest.preemptor.queue;
  std::vector<Candidates> found;
  for (const MemberId queue : tree.member(tree.member(own).root).queues) {
    if (policy_towards(queue, own, tree) == PreemptionPolicy::kNever ||
        (queue != own && !contest.is_borrowed_by(queue)))
      continue;
    if (Candidates each(contest, queue); each.may_give_way() && each.front() != nullptr)
      found.push_back(std::move(each));
  }
  return found;
}

}  // namespace berth::queue
