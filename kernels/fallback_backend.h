#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include "kernels/backend.h"

namespace berth {

/// Uses one backend until it fails, and from then on another. Their results are equal, so no caller can tell.
class FallbackBackend final : public Backend {
 public:
  FallbackBackend(std::unique_ptr<Backend> first, std::unique_ptr<Backend> spare,
                  std::function<void(const BackendError&)> on_failure)
      : current_(std::move(first)), spare_(std::move(spare)), on_failure_(std::move(on_failure)) {}

  std::string_view name() const override { return current_->name(); }
  std::int32_t batch_pods() const override { return current_->batch_pods(); }

  bool has_long_shortlists() const override { return current_->has_long_shortlists(); }
  bool runs_on_host() const override { return !spare_ && current_->runs_on_host(); }

  bool has_worked() const override { return current_->has_worked(); }

  void match(const Tables& tables, const TableChanges& changes, const Batch& batch) override {
    try {
      current_->match(tables, changes, batch);
    } catch (const BackendError& error) {
      change_over(error);
      for (const CountJob& job : batch.counts) std::ranges::fill(job.counts, 0);
      current_->match(tables, {.everything = true}, batch);
    }
  }

  std::int32_t replays_at_once() const override { return current_->replays_at_once(); }

  void replay(const replay::Job& job, std::span<replay::Totals> totals) override {
    try {
      current_->replay(job, totals);
    } catch (const BackendError& error) {
      change_over(error);
      current_->replay(job, totals);
    }
  }

 private:
  void change_over(const BackendError& error) {
    if (!spare_) throw error;
    on_failure_(error);
    current_ = std::move(spare_);
  }

  std::unique_ptr<Backend> current_;
  std::unique_ptr<Backend> spare_;
  std::function<void(const BackendError&)> on_failure_;
};

}  // namespace berth
