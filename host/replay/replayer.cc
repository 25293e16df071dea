#include "host/replay/replayer.h"

#include <tbb/parallel_for_each.h>

#include <map>

#include "host/base/stable_hash.h"
#include "host/replay/coverage.h"
#include "host/replay/kinds.h"

namespace berth::replay {

Replayer::Replayer(const Cluster& cluster, const SchedulerConfig& config,
                   std::span<const std::vector<Symbol>> optional_nodes, const HostKernels& host,
                   std::int32_t most_rows) {
  ClusterState state(cluster);
  state.prepare();
  const std::vector<const Pod*> pods = cluster.queue(0);
  const EncodedQueue queue(pods, state, config);
  check_coverage(cluster, pods, queue);
  RuleWriter rules(queue, state, host, arrays_);
  node_count_ = state.nodes().node_count();

  NodesByName optional;
  for (const std::vector<Symbol>& names : optional_nodes) {
    std::vector<NodeId>& nodes = optional_nodes_.emplace_back();
    for (const Symbol name : names) {
      const NodeId slot = state.nodes().find_slot(name);
      optional[name] = nodes.emplace_back(slot != kNoNode ? rules.chunks().node_in(slot) : kNoNode);
    }
  }
  write_kinds({pods, queue, state, config, optional}, rules, arrays_);
  orders_.emplace(pods, arrays_.pods);

  // If another order has more under way, rows are only built more often.
  std::int32_t rows = 0;
  for (const std::uint64_t seed : {0, 1})
    rows = std::max(rows, most_kinds_under_way(orders_->runs(seed), arrays_.pods, arrays_.kinds));
  job_ = arrays_.job(most_rows > 0 ? most_rows : rows + rows / 8);
}

std::size_t Replayer::batch_size(const Backend& backend) const {
  constexpr std::size_t kPodsForEachThread = std::size_t{1} << 20;
  constexpr std::size_t kMostBytes = std::size_t{256} << 20;
  const std::size_t in_turn =
      backend.runs_on_host() ? std::clamp<std::size_t>(kPodsForEachThread / (job_.pods.size() + node_count_ + 1), 1, 64)
                             : 1;
  const std::size_t bytes_each = orders_->runs_of_a_shuffle() * sizeof(Range) + arrays_.word_count * sizeof(Word) + 1;
  return std::clamp<std::size_t>(kMostBytes / bytes_each, 1, in_turn * backend.replays_at_once());
}

std::vector<Totals> Replayer::run(std::span<const Choice> choices, Backend& backend) const {
  std::vector<Variant> variants;
  std::vector<Scoring> scorings;
  std::vector<std::int32_t> spread_weights;
  std::vector<Word> presence;
  std::map<std::uint64_t, Range> orders;
  std::int32_t run_count = 0;
  const Choice* last = nullptr;
  Variant variant{};
  for (const Choice& choice : choices) {
    if (last == nullptr || choice.weights != last->weights) {
      variant.weights = next_id(scorings);
      const ShapeTable profiles(*choice.weights);
      for (const Scoring& each : profiles.scorings()) {
        spread_weights.push_back(
            choice.weights->profile(scorings.size() - variant.weights).weight(Plugin::kPodTopologySpread));
        scorings.push_back(each);
      }
    }
    if (last == nullptr || choice.counts.data() != last->counts.data()) add_presence(choice.counts, presence, variant);
    const std::int32_t runs = choice.seed != 0 ? static_cast<std::int32_t>(orders_->runs_of_a_shuffle()) : 1;
    const auto [order, is_new] = orders.try_emplace(choice.seed, Range{run_count, run_count + runs});
    if (is_new) run_count += runs;
    variant.runs = order->second;
    variants.push_back(variant);
    last = &choice;
  }
  std::vector<Range> runs(run_count);
  tbb::parallel_for_each(orders, [&](const auto& each) {
    std::ranges::copy(orders_->runs(each.first), runs.begin() + each.second.begin);
  });

  Job job = job_;
  job.tables.scorings = scorings;
  job.variants = variants;
  job.runs = runs;
  job.spread_weights = spread_weights;
  job.presence = presence;
  std::vector<Totals> totals(variants.size());
  backend.replay(job, totals);
  return totals;
}

void Replayer::add_presence(std::span<const std::int64_t> counts, std::vector<Word>& presence, Variant& variant) const {
  const std::size_t first = presence.size();
  variant.nodes = arrays_.word_count > 0 ? static_cast<std::int32_t>(first / arrays_.word_count) : 0;
  variant.node_count = node_count_;
  presence.resize(first + arrays_.word_count, ~Word{0});
  for (std::size_t list = 0; list < counts.size(); ++list) {
    for (const NodeId node : std::span(optional_nodes_[list]).subspan(counts[list])) {
      presence[first + word_of(node)] &= ~bit_of(node);
      --variant.node_count;
    }
  }
}

Totals totals_of(std::span<const Decision> decisions) {
  Totals totals;
  absl::flat_hash_set<Symbol> used;
  for (const Decision& each : decisions) {
    totals.add(!each.failure, each.failure ? 0 : stable_hash(each.node.text()));
    if (!each.failure) used.insert(each.node);
  }
  totals.nodes_used = next_id(used);
  return totals;
}

}  // namespace berth::replay
