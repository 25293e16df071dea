#include "host/solver/batcher.h"

#include <oneapi/tbb/parallel_for.h>

#include "host/model/stopwatch.h"

namespace berth {

Batcher::Batcher(const ReserveContext& context, const Options& options)
    : context_(context),
      backend_(options.backend),
      batch_pods_(options.batch_pods),
      rows_(context, options.most_rows),
      repair_(context) {
  find_stints();
  batch_.shortlists.reserve(batch_pods_);  // Sources point into it.
  shortlists_.resize(batch_pods_);
}

void Batcher::find_stints() {
  const EncodedQueue& queue = context_.queue;
  stints_.resize(queue.size());
  std::vector<std::int32_t> next_of_kind(queue.kind_count(), INT32_MAX);
  for (std::int32_t position = queue.size() - 1; position >= 0; --position) {
    if (queue[position].refusal) continue;
    const std::int32_t next = std::exchange(next_of_kind[queue[position].kind], position);
    const bool continues = next - position <= rows_.longest_lag();
    stints_[position] = continues ? Stint{stints_[next].end, stints_[next].pods + 1} : Stint{position + 1, 1};
  }
}

/// Whether a pod that a shortlist could serve comes often enough to repay a row and its repairs.
bool Batcher::wants_row(std::int32_t position) const {
  constexpr std::int32_t kLeastPods = 12;
  constexpr std::int64_t kLongestMeanGap = 100;
  const Stint stint = stints_[position];
  return stint.pods >= kLeastPods && stint.end - position <= stint.pods * kLongestMeanGap;
}

/// False if the pod must wait for the next batch.
bool Batcher::add(std::int32_t position, std::int32_t start) {
  const Entrant& entrant = context_.queue[position];
  const bool is_pinned = !entrant.refusal && context_.queue.notes(entrant.shape).pinned_to != kNoNode;
  Source source;
  if (entrant.refusal || (is_pinned && entrant.plan == kEmptyPlan)) {
    // There is nothing to match.
  } else if (Row* row = rows_.on_loan(entrant.kind, position)) {
    source.row = row;
  } else if (entrant.plan != kEmptyPlan || entrant.is_special || wants_row(position)) {
    source.row = rows_.lend(entrant, is_pinned ? Row::kNoShape : entrant.shape, {position, stints_[position].end},
                            start, batch_, started_);
    if (source.row == nullptr) return false;
  } else {
    if (position - start >= batch_pods_) return false;
    source.shortlist =
        &batch_.shortlists.emplace_back(ShortlistJob{entrant.shape, nullptr, &shortlists_[batch_.shortlists.size()]});
  }
  sources_.push_back(source);
  return true;
}

void Batcher::place_shortlists() {
  const Tables& tables = context_.queue.tables();
  std::int32_t masks = 0;
  for (const ShortlistJob& job : batch_.shortlists) masks += tables.shapes[job.shape].mask_count();
  shortlist_masks_.resize(std::max(shortlist_masks_.size(), static_cast<std::size_t>(masks) * tables.word_count));
  Word* next = shortlist_masks_.data();
  for (ShortlistJob& job : batch_.shortlists) {
    job.masks = std::exchange(next, tables.mask(next, tables.shapes[job.shape].mask_count()));
  }
}

void Batcher::match_from(std::int32_t start) {
  Stopwatch stopwatch;
  start_ = start;
  repair_.begin_batch();
  batch_.shortlists.clear();
  batch_.rows.clear();
  batch_.counts.clear();
  sources_.clear();
  started_.clear();

  // A row that is matched early must then be repaired, so a batch is short beside a row's life.
  constexpr std::size_t kMostNewRows = 32;

  const std::int32_t end = std::min(context_.queue.size(), start + std::max(batch_pods_, rows_.longest_lag() / 4));
  for (std::int32_t position = start; position < end && started_.size() < kMostNewRows; ++position) {
    if (!add(position, start)) break;
  }
  if (batch_.empty()) return;

  place_shortlists();
  const std::span<const NodeId> journal = context_.journal;
  backend_.match(context_.queue.tables(), {!journal_sent_, journal.subspan(journal_sent_.value_or(0))}, batch_);
  journal_sent_ = journal.size();
  if (!started_.empty())
    tbb::parallel_for(std::size_t{0}, started_.size(), [this](std::size_t index) { started_[index]->finish(); });
  seconds_ += stopwatch.lap();
}

}  // namespace berth
