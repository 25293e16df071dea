#include "host/solver/batcher.h"

#include <oneapi/tbb/parallel_for.h>

#include "host/model/stopwatch.h"
#include "host/solver/lone_search.h"

namespace berth {

Batcher::Batcher(const ReserveContext& context, const Options& options)
    : context_(context),
      backend_(options.backend),
      batch_pods_(options.batch_pods),
      rows_(context, options.most_rows),
      repair_(context) {
  find_stints();
}

void Batcher::find_stints() {
  const EncodedQueue& queue = context_.queue;
  stints_.resize(queue.size());
  pods_of_shape_.resize(queue.tables().shapes.size());
  std::vector<std::int32_t> next_of_kind(queue.kind_count(), INT32_MAX);
  for (std::int32_t position = queue.size() - 1; position >= 0; --position) {
    if (queue[position].refusal) continue;
    ++pods_of_shape_[queue[position].shape];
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

bool Batcher::is_lone(const Entrant& entrant) const {
  constexpr std::int32_t kMostPods = 4;
  return entrant.plan != kEmptyPlan && !entrant.is_special && pods_of_shape_[entrant.shape] <= kMostPods &&
         LoneSearch::serves(context_.queue.plan(entrant.plan));
}

/// False if the next pod must wait for another batch.
bool Batcher::add(Lot& lot, bool may_have_rows) {
  const std::int32_t position = lot.end();
  const Entrant& entrant = context_.queue[position];
  const bool is_pinned = !entrant.refusal && context_.queue.notes(entrant.shape).pinned_to != kNoNode;
  Source source;
  if (entrant.refusal || (is_pinned && entrant.plan == kEmptyPlan) || is_lone(entrant)) {
    // There is nothing to match.
  } else if (Row* row = rows_.on_loan(entrant.kind, position)) {
    source.row = row;
  } else if (entrant.plan != kEmptyPlan || entrant.is_special || wants_row(position)) {
    if (!may_have_rows) return false;
    source.row = rows_.lend(entrant, is_pinned ? Row::kNoShape : entrant.shape, {position, stints_[position].end},
                            lot.start, lot.batch, started_);
    if (source.row == nullptr) return false;
  } else {
    if (position - lot.start >= batch_pods_) return false;
    lot.batch.shortlists.reserve(batch_pods_);  // Sources point into it.
    lot.shortlists.resize(batch_pods_);
    source.shortlist = &lot.batch.shortlists.emplace_back(
        ShortlistJob{entrant.shape, nullptr, &lot.shortlists[lot.batch.shortlists.size()]});
  }
  lot.sources.push_back(source);
  return true;
}

void Batcher::fill(Lot& lot, std::int32_t start, bool may_have_rows) {
  lot.start = start;
  lot.journal_size = context_.journal.size();
  lot.batch.shortlists.clear();
  lot.batch.rows.clear();
  lot.batch.counts.clear();
  lot.sources.clear();
  started_.clear();

  // A row that is matched early must then be repaired, so a batch is short beside a row's life.
  constexpr std::size_t kMostNewRows = 32;
  constexpr std::int32_t kLongestLead = 768;
  const std::int32_t lead = std::max(batch_pods_, std::min(kLongestLead, rows_.longest_lag() / 4));
  const std::int32_t end = std::min(context_.queue.size(), start + lead);
  while (lot.end() < end && started_.size() < kMostNewRows && add(lot, may_have_rows)) {
  }

  const Tables& tables = context_.queue.tables();
  std::int32_t masks = 0;
  for (const ShortlistJob& job : lot.batch.shortlists) masks += tables.shapes[job.shape].mask_count();
  lot.masks.resize(std::max(lot.masks.size(), static_cast<std::size_t>(masks) * tables.word_count));
  Word* next = lot.masks.data();
  for (ShortlistJob& job : lot.batch.shortlists) {
    job.masks = std::exchange(next, tables.mask(next, tables.shapes[job.shape].mask_count()));
  }
}

TableChanges Batcher::unsent_changes() {
  const std::span<const NodeId> journal = context_.journal;
  const std::optional<std::size_t> sent = std::exchange(journal_sent_, journal.size());
  return {!sent, journal.subspan(sent.value_or(0))};
}

void Batcher::move_to(std::int32_t position) {
  Stopwatch stopwatch;
  const Tables& tables = context_.queue.tables();
  if (!ahead_.batch.empty() && ahead_.has(position)) {
    backend_.finish_match(tables, ahead_.batch);
    std::swap(current_, ahead_);
  } else {
    fill(current_, position, true);
    if (!current_.batch.empty()) backend_.match(tables, unsent_changes(), current_.batch);
    if (!started_.empty()) {
      tbb::parallel_for(std::size_t{0}, started_.size(), [this](std::size_t index) { started_[index]->finish(); });
    }
  }
  repair_.begin_batch(current_.journal_size);

  // The next shortlists are matched while reserve uses these, and are then repaired over both batches.
  if (backend_.works_in_background()) {
    fill(ahead_, current_.end(), false);
    if (!ahead_.batch.empty()) backend_.start_match(tables, unsent_changes(), ahead_.batch);
  } else {
    ahead_.sources.clear();
  }
  seconds_ += stopwatch.lap();
}

}  // namespace berth
