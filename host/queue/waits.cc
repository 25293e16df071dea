#include "host/queue/waits.h"

#include <fmt/format.h>

#include "host/queue/assignments.h"

namespace berth::queue {
namespace {

Quantity quantity_of(Symbol resource, Amount amount) {
  return Quantity::from_amount(resource, static_cast<std::int64_t>(std::min<Amount>(amount, INT64_MAX)));
}

std::vector<std::pair<const QueuedWorkload*, Quantity>> holders_of(QuotaId quota, const Admitted& admitted) {
  const QuotaTree& tree = admitted.tree;
  std::vector<std::pair<const QueuedWorkload*, Quantity>> holders;
  for (const auto& [deadline, workload] : admitted.by_deadline()) {
    for (const QuotaAmount& each : workload->usage) {
      if (tree[each.quota].root == tree[quota].root && each.amount > 0)
        holders.emplace_back(workload, quantity_of(tree[quota].resource, each.amount));
    }
  }
  std::ranges::sort(holders, [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first->number) < std::tie(a.second, b.first->number);
  });
  return holders;
}

std::string describe(const Shortage& shortage) {
  const std::string wanted =
      fmt::format("{} {} in flavor {}", shortage.wanted.to_string(), shortage.resource.text(), shortage.flavor.text());
  if (shortage.wanted > shortage.most)
    return fmt::format("{}, of which it can never have more than {}", wanted, shortage.most.to_string());
  return fmt::format("{}, of which too little is unused", wanted);
}

FailurePtr as_of_the_whole(std::span<const Decision> decisions, std::size_t pods) {
  const Decision& stopper =
      *std::ranges::find_if(decisions, [](const Decision& each) { return each.failure != nullptr; });
  const auto fitted = std::ranges::count(decisions, nullptr, &Decision::failure);
  if (pods == 1 || (fitted == 0 && !stopper.pod->pod_template->gang.empty())) return stopper.failure;
  Failure whole = *stopper.failure;
  const std::string start =
      fmt::format("its workload needs all {} pods placed, and {} fitted; the next was stopped by: ", pods, fitted);
  whole.cause_size = start.size() + whole.cause_begin + whole.cause().size();
  whole.cause_begin = 0;
  whole.message.insert(0, start);
  return std::make_shared<const Failure>(std::move(whole));
}

}  // namespace

std::vector<Shortage> find_shortages(const QueuedWorkload& waiting, const Admitted& admitted, bool with_holders) {
  const QuotaTree& tree = admitted.tree;
  Usage earlier;
  for (const FlavorChoice& choice : waiting.demand->choices) {
    std::vector<Shortage> shortages;
    const auto has_enough = [&](const FlavorOption& option) {
      Usage all = earlier;
      for (const QuotaAmount& each : option.usage) add_to(all, each);
      for (const auto [id, amount] : all) {
        const QuotaTree::Quota& quota = tree[id];
        if (amount <= admitted.ledger.available(id)) continue;
        const auto of = [&](Amount some) { return quantity_of(quota.resource, some); };
        shortages.push_back({quota.flavor, quota.resource, of(amount), of(admitted.ledger.available(id)),
                             of(quota.amount), of(quota.most)});
        if (with_holders) shortages.back().holders = holders_of(id, admitted);
      }
      return admitted.ledger.fits(all) && (earlier = all, true);
    };
    if (std::ranges::none_of(choice.options, has_enough)) return shortages;
  }
  return {};
}

FailurePtr Waits::lack_of_quota(const QueuedWorkload& waiting) const {
  if (waiting.demand->refusal) return waiting.demand->refusal;
  std::vector<std::string> parts;
  for (const Shortage& each : find_shortages(waiting, admitter_.admitted(), false)) parts.push_back(describe(each));
  return make_failure(Outcome::kQuotaExceeded,
                      fmt::format("exceeded quota of ClusterQueue {}: its workload needs {}",
                                  admitter_.admitted().tree.member(waiting.queue).name.text(), fmt::join(parts, "; ")));
}

FailurePtr Waits::find_lack(const QueuedWorkload& waiting) {
  Placer& placer = admitter_.placer();
  FailurePtr first;
  const bool fits = offer_assignments(waiting, admitter_.admitted(), false, [&](const Assignment& assignment) {
    const Placer::Requests requests = placer.requests_for(waiting, assignment);
    if (first) return placer.fits(requests);
    const std::vector<Decision> decisions = placer.try_out(requests);
    if (Placer::is_whole(decisions)) return true;
    first = as_of_the_whole(decisions, waiting.pods.size());
    return false;
  });
  return fits ? nullptr : first ? first : lack_of_quota(waiting);
}

const FailurePtr& Waits::own_lack(const QueuedWorkload& waiting) {
  const auto [known, is_new] = lacks_.try_emplace(waiting.demand);
  if (is_new) known->second = find_lack(waiting);
  return known->second;
}

FailurePtr Waits::why(const QueuedWorkload& waiting) {
  if (const FailurePtr& lack = own_lack(waiting)) return lack;

  const QuotaTree& tree = admitter_.admitted().tree;
  // Its spreading or its affinity may have been met only by the pods that came after it.
  if (!tree.objects().backfill && !Placer::is_whole(waiting.decisions))
    return as_of_the_whole(waiting.decisions, waiting.pods.size());
  const QueuedWorkload* head = admitter_.backlog(waiting.queue).head();
  const bool is_strict = tree.spec(waiting.queue).is_strict;
  if (tree.objects().backfill &&
      (!is_strict || head == &waiting || admitter_.promises().in_queue(waiting.queue) != nullptr))
    return make_failure(Outcome::kWaiting,
                        "its workload could delay the start that an earlier one has been promised; "
                        "with a shorter time limit it may go first");
  if (is_strict && head != &waiting)
    return make_failure(Outcome::kWaiting,
                        fmt::format("its workload is behind {} in a StrictFIFO queue", head->full_name()));
  return make_failure(Outcome::kQuotaExceeded,
                      fmt::format("exceeded quota of ClusterQueue {}: what its workload would borrow is kept for a "
                                  "workload of the queue that owns it",
                                  tree.member(waiting.queue).name.text()));
}

}  // namespace berth::queue
