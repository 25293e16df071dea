#include "host/queue/removals.h"

namespace berth::queue {

Removals::~Removals() {  // NOLINT(bugprone-exception-escape)
  if (std::uncaught_exceptions() > 0) return;
  for (const QueuedWorkload* each : removed_) ledger_.add(each->usage, 1);
  while (off_nodes_ > 0) trial_->move(*removed_[--off_nodes_], 1);
}

void Removals::remove(QueuedWorkload& workload) {
  ledger_.add(workload.usage, -1);
  removed_.push_back(&workload);
}

bool Removals::has_quota() const {
  const auto borrows = [this](const QuotaAmount& each) { return ledger_.borrows(each.quota, each.amount); };
  return ledger_.fits(wanted_) && (may_borrow_ || std::ranges::none_of(wanted_, borrows));
}

bool Removals::fits() {
  if (!has_quota()) return false;
  has_had_quota_ = true;
  if (trial_ == nullptr) return true;
  for (; off_nodes_ < removed_.size(); ++off_nodes_) trial_->move(*removed_[off_nodes_], -1);
  return trial_->fits();
}

void Removals::put_back_spare() {
  put_back_spare(removed_);
  std::erase(removed_, nullptr);
  if (trial_ != nullptr) off_nodes_ = removed_.size();
}

/// By halves, which chooses as one at a time would, and tries the nodes far less often.
void Removals::put_back_spare(std::span<QueuedWorkload*> some) {
  for (const QueuedWorkload* each : some) ledger_.add(each->usage, 1);
  bool bears_all = has_quota();
  if (bears_all && trial_ != nullptr) {
    for (const QueuedWorkload* each : some) trial_->move(*each, 1);
    bears_all = trial_->fits();
    for (const QueuedWorkload* each : bears_all ? some.first(0) : some) trial_->move(*each, -1);
  }
  if (bears_all) return void(std::ranges::fill(some, nullptr));
  for (const QueuedWorkload* each : some) ledger_.add(each->usage, -1);
  if (some.size() <= 1) return;
  put_back_spare(some.subspan(some.size() / 2));
  put_back_spare(some.first(some.size() / 2));
}

}  // namespace berth::queue
