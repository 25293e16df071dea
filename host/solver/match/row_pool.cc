#include "host/solver/match/row_pool.h"

namespace berth {
namespace {

// What it costs to repair a row, in units of what it costs to match and rank one node.
constexpr std::int64_t kJournalEntryCost = 4;
/// An idle row has left the cache, and so have the nodes that it missed.
constexpr std::int64_t kIdleEntryCost = 20;
constexpr std::int64_t kLogEntryCost = 20;

/// Idle rows are kept for a handover, but only so many, as they fall out of the cache.
constexpr std::int32_t kMostIdleRows = 64;

}  // namespace

RowPool::RowPool(const ReserveContext& context, std::int32_t most_rows, bool is_in_order)
    : context_(context),
      most_rows_(most_rows),
      longest_lag_(static_cast<std::int32_t>(context.queue.tables().padded_nodes() / kJournalEntryCost)),
      by_kind_(context.queue.kind_count()),
      last_of_shape_(context.queue.tables().shapes.size(), INT32_MAX),
      tallies_(context.state.counters(), context.queue.tables(), context.host) {
  for (std::int32_t position = 0; is_in_order && position < context.queue.size(); ++position) {
    if (!context.queue[position].refusal) last_of_shape_[context.queue[position].shape] = position;
  }
}

Row* RowPool::on_loan(std::int32_t kind, std::int32_t position) const {
  const Loan* loan = by_kind_[kind];
  return loan != nullptr && loan->kind == kind && position < loan->ends ? loan->row.get() : nullptr;
}

bool RowPool::is_costly_to_count(TopologyRulesId rules) const {
  return context_.queue.rules(rules).log_entries(context_.state.counters()) * kLogEntryCost >
         2 * std::int64_t{context_.queue.tables().padded_nodes()};
}

/// A row of the same form that is free by then, and cheaper to turn to the pod than a new one is to match. Small
/// workloads of one size, which are common, then share a row. So do pods of any size that count the same many pods.
RowPool::Loan* RowPool::find_handover(const EncodedPod& encoded, ShapeId shape, std::int32_t position) {
  const TopologyRules& rules = context_.queue.rules(encoded.rules);
  const PodCounters& counters = context_.state.counters();
  const std::int64_t nodes = context_.queue.tables().padded_nodes();
  const bool may_change_shape = shape != Row::kNoShape && is_costly_to_count(encoded.rules);
  Loan* cheapest = nullptr;
  std::int64_t least_cost = nodes + (may_change_shape ? rules.log_entries(counters) * kLogEntryCost / 2 : 0);
  const auto consider = [&](Loan& loan) {
    std::int64_t cost = loan.form.first == shape ? (position - loan.ends) * kIdleEntryCost : nodes;
    if (loan.ends > position || cost >= least_cost) return;
    const TopologyRules& old = context_.queue.rules(loan.rules);
    cost += (old.log_entries(counters, &rules) + rules.log_entries(counters, &old)) * kLogEntryCost;
    if (cost < least_cost) std::tie(least_cost, cheapest) = std::pair(cost, &loan);
  };
  if (may_change_shape) {
    for (Loan& loan : loans_) {
      if (loan.form.second == rules.form && loan.form.first != Row::kNoShape) consider(loan);
    }
  } else if (const auto* alike = find_in(by_form_, {shape, rules.form})) {
    for (Loan* loan : *alike) consider(*loan);
  }
  return cheapest;
}

/// A row to overwrite, which no waiting pod will read.
RowPool::Loan* RowPool::find_spare(std::int32_t position, std::int32_t batch_start) {
  Loan* idlest = nullptr;
  std::int32_t idle = 0;
  for (Loan& loan : loans_) {
    if (loan.ends > batch_start) continue;
    // No handover can come for it, and it is still in the cache.
    if (const ShapeId shape = loan.form.first; shape != Row::kNoShape && last_of_shape_[shape] < position) return &loan;
    ++idle;
    if (idlest == nullptr || loan.ends < idlest->ends) idlest = &loan;
  }
  const bool is_full = next_id(loans_) >= most_rows_;
  const bool is_beyond_repair =
      idlest != nullptr && (position - idlest->ends) * kIdleEntryCost > context_.queue.tables().padded_nodes();
  if (idlest != nullptr && (is_full || idle >= kMostIdleRows || is_beyond_repair)) return idlest;
  if (!is_full) return &loans_.emplace_back(Loan{std::make_unique<Row>(context_)});
  // The batch's first pod must have a row, so another kind loses its own.
  return position == batch_start ? &*std::ranges::max_element(loans_, {}, &Loan::ends) : nullptr;
}

Row* RowPool::lend(const EncodedPod& encoded, ShapeId shape, Range stint, std::int32_t batch_start, Batch& batch,
                   std::vector<Row*>& started) {
  const TopologyRules& rules = context_.queue.rules(encoded.rules);
  Loan* loan = find_handover(encoded, shape, stint.begin);
  if (loan == nullptr) {
    loan = find_spare(stint.begin, batch_start);
    if (loan == nullptr) return nullptr;
    loan->row->start(shape, rules, tallies_, batch);
    started.push_back(loan->row.get());
  }
  if (loan->form != std::pair(shape, rules.form)) {
    if (const auto alike = by_form_.find(loan->form); alike != by_form_.end()) {
      std::erase(alike->second, loan);
      if (alike->second.empty()) by_form_.erase(alike);
    }
    loan->form = {shape, rules.form};
    by_form_[loan->form].push_back(loan);
  }
  loan->kind = encoded.kind;
  loan->rules = encoded.rules;
  loan->ends = stint.end;
  by_kind_[encoded.kind] = loan;
  return loan->row.get();
}

}  // namespace berth
