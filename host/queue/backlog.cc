#include "host/queue/backlog.h"

namespace berth::queue {

void Backlog::add(QueuedWorkload& workload) {
  const QueuedWorkload::Rank rank = workload.rank();
  Alike& alike = kinds_[kind_of(workload)];
  if (alike.waiting.empty() || rank < alike.waiting.begin()->first) {
    if (!alike.waiting.empty()) firsts_.erase(alike.waiting.begin()->first);
    firsts_.emplace_hint(firsts_.end(), rank, &workload);
    if (rank <= passed_) wake();
  }
  alike.waiting.emplace_hint(alike.waiting.end(), rank, &workload);
  if (workload.limit != kNever) alike.by_limit.emplace(workload.limit, rank);
  ++size_;
}

void Backlog::remove(const QueuedWorkload& workload) {
  const QueuedWorkload::Rank rank = workload.rank();
  const auto kind = kinds_.find(kind_of(workload));
  Alike& alike = kind->second;
  alike.waiting.erase(rank);
  alike.by_limit.erase({workload.limit, rank});
  --size_;
  if (firsts_.erase(rank) > 0 && !alike.waiting.empty()) firsts_.insert(*alike.waiting.begin());
  if (shorter_.erase(rank) > 0) find_shorter(alike, rank);
  if (alike.waiting.empty()) kinds_.erase(kind);
}

QueuedWorkload* Backlog::next_to_try() const {
  if (is_stopped_) return nullptr;
  const auto first = passed_ ? firsts_.upper_bound(*passed_) : firsts_.begin();
  if (!shorter_.empty() && (first == firsts_.end() || shorter_.begin()->first < first->first))
    return shorter_.begin()->second;
  return first != firsts_.end() ? first->second : nullptr;
}

void Backlog::wake() {
  passed_.reset();
  shorter_.clear();
  is_stopped_ = false;
}

void Backlog::pass(const QueuedWorkload& blocked, std::optional<std::int64_t> longest) {
  if (shorter_.empty() || shorter_.erase(blocked.rank()) == 0) passed_ = blocked.rank();
  if (!longest) return;
  Alike& alike = kinds_.at(kind_of(blocked));
  alike.longest_tried = *longest;
  find_shorter(alike, blocked.rank());
}

/// It goes by rank, which is quick if many are short enough, and at the same time by limit, which is quick if few are.
void Backlog::find_shorter(Alike& alike, const QueuedWorkload::Rank& after) {
  std::optional<QueuedWorkload::Rank> first;
  auto by_rank = alike.waiting.upper_bound(after);
  for (const auto& [limit, rank] : alike.by_limit) {
    if (limit > alike.longest_tried || by_rank == alike.waiting.end()) break;
    if (by_rank->second->limit <= alike.longest_tried) return void(shorter_.insert(*by_rank));
    ++by_rank;
    if (rank > after) first = std::min(first.value_or(rank), rank);
  }
  if (first) shorter_.insert(*alike.waiting.find(*first));
}

}  // namespace berth::queue
