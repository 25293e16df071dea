#include "host/solver/match/batcher.h"

#include <oneapi/tbb/parallel_for.h>

#include <atomic>

#include "host/base/stopwatch.h"
#include "host/solver/match/lone_search.h"

namespace berth {
namespace {

// A row and its repairs pay for a kind with so many pods, so near to each other.
constexpr std::int32_t kLeastPodsForARow = 12;
constexpr std::int64_t kLongestMeanGap = 100;

/// Points the batch's jobs at the copy.
void copy_arrivals(Batch& batch, std::vector<Arrival>& copy) {
  copy.clear();
  for (const CountJob& job : batch.counts) {
    for (const CountJob::Source& source : job.sources)
      copy.insert(copy.end(), source.arrivals.begin(), source.arrivals.end());
  }
  std::span<const Arrival> rest = copy;
  for (CountJob& job : batch.counts) {
    for (CountJob::Source& source : job.sources) {
      source.arrivals = rest.first(source.arrivals.size());
      rest = rest.subspan(source.arrivals.size());
    }
  }
}

}  // namespace

BackendCursor::BackendCursor(const ClusterState& /*state*/) {
  static std::atomic<std::uint64_t> sources = 0;
  source = ++sources;
}

Batcher::Batcher(const ReserveContext& context, const Options& options)
    : context_(context),
      backend_(options.backend),
      batch_pods_(options.batch_pods),
      rows_(context, options.most_rows, options.is_in_order),
      streaks_(options.is_in_order ? 0 : context.queue.tables().shapes.size()),
      solve_start_(context.journal().end()),
      sent_(options.sent),
      repair_(context) {
  find_stints();
}

Batcher::~Batcher() {
  try {
    matching_ahead_.wait();
  } catch (const std::exception&) {
    // No decision rests on that batch.
  }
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
  const Stint stint = stints_[position];
  return stint.pods >= kLeastPodsForARow && stint.end - position <= stint.pods * kLongestMeanGap;
}

template <class HasRow>
Batcher::Way Batcher::way_for(const EncodedPod& encoded, std::int32_t pods_of_shape, const HasRow& has_row) const {
  constexpr std::int32_t kMostLonePods = 4;
  // In so short a queue, such as the pods of a lost node, too few pods follow to reuse the counts of a row.
  constexpr std::int32_t kShortQueue = 128;
  const bool has_rules = encoded.rules != kNoTopologyRules;
  // Only the host takes shortcuts. A device that has been asked for does the filtering.
  if (is_pinned(encoded) && !has_rules) return backend_.runs_on_host() ? Way::kNothing : Way::kShortlist;
  if (encoded.needs_host_filters) return Way::kRow;
  if (!has_rules) return has_row() ? Way::kRow : Way::kShortlist;
  const bool is_lone = backend_.runs_on_host() && pods_of_shape <= kMostLonePods &&
                       LoneSearch::serves(context_.queue.rules(encoded.rules)) &&
                       (context_.queue.size() <= kShortQueue || !rows_.is_costly_to_count(encoded.rules));
  return is_lone ? Way::kNothing : Way::kRow;
}

/// A batch's pods of one shape share a list, since each repairs it for all that the batch has changed.
const ShortlistJob& Batcher::shortlist_for(ShapeId shape, PendingBatch& pending) const {
  std::vector<ShortlistJob>& jobs = pending.batch.shortlists;
  const auto shared = pods_of_shape_[shape] > 1 ? std::ranges::find(jobs, shape, &ShortlistJob::shape) : jobs.end();
  if (shared != jobs.end()) return *shared;
  jobs.reserve(batch_pods_);  // Sources point into it.
  pending.shortlists.resize(batch_pods_);
  return jobs.emplace_back(ShortlistJob{shape, nullptr, &pending.shortlists[jobs.size()]});
}

/// False if the next pod must wait for another batch.
bool Batcher::add(PendingBatch& pending) {
  const std::int32_t position = pending.end();
  const EncodedPod& encoded = context_.queue[position];
  const auto has_row = [&] { return wants_row(position) || rows_.on_loan(encoded.kind, position) != nullptr; };
  const Way way = encoded.refusal ? Way::kNothing : way_for(encoded, pods_of_shape_[encoded.shape], has_row);
  Source source;
  if (way == Way::kRow) {
    source.row = rows_.on_loan(encoded.kind, position);
    if (source.row == nullptr)
      source.row = rows_.lend(encoded, is_pinned(encoded) ? Row::kNoShape : encoded.shape,
                              {position, stints_[position].end}, current_.start, pending.batch, pending.new_rows);
    if (source.row == nullptr) return false;
  } else if (way == Way::kShortlist) {
    if (position - pending.start >= batch_pods_ || (&pending == &ahead_ && !backend_.has_long_shortlists()))
      return false;
    source.shortlist = &shortlist_for(encoded.shape, pending);
  }
  pending.sources.push_back(source);
  return true;
}

void Batcher::clear(PendingBatch& pending, std::int32_t start) const {
  pending.start = start;
  pending.journal_end = context_.journal().end();
  pending.batch.shortlists.clear();
  pending.batch.rows.clear();
  pending.batch.counts.clear();
  pending.sources.clear();
  pending.new_rows.clear();
}

void Batcher::fill(PendingBatch& pending, std::int32_t start) {
  clear(pending, start);
  // A row that is matched early must then be repaired, so a batch is short beside a row's life.
  constexpr std::size_t kMostNewRows = 32;
  constexpr std::int32_t kLongestLead = 512;
  const std::int32_t lead = std::max(batch_pods_, std::min(kLongestLead, rows_.longest_lag() / 4));
  const std::int32_t end = std::min(context_.queue.size(), start + lead);
  while (pending.end() < end && pending.new_rows.size() < kMostNewRows && add(pending)) {
  }
  provide_masks(pending);
}

void Batcher::provide_masks(PendingBatch& pending) const {
  const Tables& tables = context_.queue.tables();
  std::int32_t masks = 0;
  for (const ShortlistJob& job : pending.batch.shortlists) masks += tables.shapes[job.shape].mask_count();
  pending.masks.resize(std::max(pending.masks.size(), static_cast<std::size_t>(masks) * tables.word_count));
  Word* next = pending.masks.data();
  for (ShortlistJob& job : pending.batch.shortlists) {
    job.masks = std::exchange(next, tables.mask(next, tables.shapes[job.shape].mask_count()));
  }
}

TableChanges Batcher::unsent_changes() {
  const auto nodes = sent_.journal.advance(context_.journal());
  const std::uint64_t sets_version = context_.state.index().sets().version();
  return {.everything = !nodes,
          .nodes = nodes.value_or(std::span<const NodeId>{}),
          .queue = !std::exchange(has_sent_queue_, true),
          .sets = std::exchange(sent_.sets_version, sets_version) != sets_version,
          .source = sent_.source};
}

void Batcher::match(PendingBatch& pending, const Tables& tables, const TableChanges& changes) {
  backend_.match(tables, changes, pending.batch);
  if (pending.new_rows.empty()) return;
  tbb::parallel_for(std::size_t{0}, pending.new_rows.size(),
                    [&](std::size_t index) { pending.new_rows[index]->finish(); });
}

/// Its results are then repaired over both batches.
void Batcher::match_ahead() {
  fill(ahead_, current_.end());
  if (ahead_.batch.empty()) return;
  if (!copy_) copy_.emplace(context_, backend_.has_long_shortlists());
  copy_arrivals(ahead_.batch, ahead_.arrivals);

  TableChanges changes = unsent_changes();
  ahead_.changed.assign(changes.nodes.begin(), changes.nodes.end());
  changes.nodes = ahead_.changed;
  matching_ahead_.run([this, &tables = copy_->refresh(), changes] { match(ahead_, tables, changes); });
}

void Batcher::move_to(std::int32_t position) {
  Stopwatch stopwatch;
  matching_ahead_.wait();
  if (ahead_.has(position)) {
    std::swap(current_, ahead_);
  } else {
    fill(current_, position);
    if (!current_.batch.empty()) match(current_, context_.queue.tables(), unsent_changes());
  }
  ahead_.sources.clear();
  repair_.begin_batch(current_.journal_end);
  const bool would_pay = backend_.has_long_shortlists() || current_.batch.shortlists.empty();
  if (would_pay && tbb::this_task_arena::max_concurrency() > 1) match_ahead();
  seconds_ += stopwatch.lap();
}

/// The journal is the clock here, as positions are in a queue.
const Source& Batcher::source_out_of_turn(std::int32_t position, std::int32_t alike) {
  const EncodedPod& encoded = context_.queue[position];
  const auto now = static_cast<std::int32_t>(context_.journal().end() - solve_start_);
  Streak& streak = streaks_[encoded.shape];
  constexpr std::int64_t kLongestGap = 4 * kLongestMeanGap;
  streak = {now, now - streak.last_seen <= kLongestGap ? std::min(streak.pods + 1, kLeastPodsForARow) : 0};
  const Way way = way_for(encoded, streak.pods + alike, [&] { return streak.pods + alike >= kLeastPodsForARow; });

  const std::span<const ShortlistJob> last = current_.batch.shortlists;
  if (way == Way::kShortlist && !last.empty() && last.front().shape == encoded.shape &&
      context_.journal().end() - current_.journal_end < kLeastPodsForARow)
    return current_.sources.front();
  clear(current_, position);
  Source& source = current_.sources.emplace_back();
  if (way == Way::kShortlist) {
    source.shortlist = &shortlist_for(encoded.shape, current_);
    provide_masks(current_);
    repair_.begin_batch(current_.journal_end);
  } else if (way == Way::kRow) {
    source.row = rows_.lend(encoded, is_pinned(encoded) ? Row::kNoShape : encoded.shape, {now, now}, now,
                            current_.batch, current_.new_rows);
  }
  if (!current_.batch.empty()) match(current_, context_.queue.tables(), unsent_changes());
  return source;
}

}  // namespace berth
