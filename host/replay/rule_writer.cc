#include "host/replay/rule_writer.h"

#include <bit>
#include <map>

#include "host/base/find_in.h"
#include "host/base/stable_hash.h"
#include "host/replay/coverage.h"
#include "kernels/rules/masks.h"

namespace berth::replay {
namespace {

/// Nothing for a term that only takes nodes away.
std::optional<Division> division_of(const TopologyTerm& term, ClusterState& state) {
  if (role_of(term) == Term::Role::kExcludesNode) return std::nullopt;
  const Topology* topology = term.topology;
  return Division{topology, topology->by_node || (term.role == TopologyTerm::Role::kHardSpread &&
                                                  topology->grain == Topology::Grain::kNode &&
                                                  topology == &state.topologies().topology(names::kHostname, false))};
}

std::vector<Division> list_divisions(const EncodedQueue& queue, ClusterState& state) {
  std::vector<Division> divisions;
  absl::flat_hash_set<TopologyRulesId> seen;
  for (std::int32_t position = 0; position < queue.size(); ++position) {
    if (!seen.insert(queue[position].rules).second) continue;
    for (const TopologyTerm& term : queue.rules(queue[position].rules).terms) {
      const std::optional<Division> division = division_of(term, state);
      if (division && std::ranges::count(divisions, *division) == 0) divisions.push_back(*division);
    }
  }
  return divisions;
}

struct RawScores {
  std::int32_t taints = 0;
  std::int32_t affinity = 0;
  std::vector<std::int32_t> images;

  bool operator<(const RawScores& other) const {
    return std::tie(taints, affinity, images) < std::tie(other.taints, other.affinity, other.images);
  }
};
using NodesByScores = std::map<RawScores, std::vector<Word>>;

/// The nodes in the mask move to the scores that `add` makes of theirs.
template <class Add>
void split(NodesByScores& subsets, const std::vector<Word>& preferred, const Add& add) {
  constexpr std::size_t kMostSubsets = 256;
  NodesByScores next;
  const auto keep = [&](const RawScores& scores, const std::vector<Word>& nodes, Word flip) {
    for (std::size_t word = 0; word < nodes.size(); ++word) {
      const Word bits = nodes[word] & (preferred[word] ^ flip);
      if (bits != 0) next.try_emplace(scores, nodes.size()).first->second[word] |= bits;
    }
  };
  for (const auto& [scores, nodes] : subsets) {
    keep(scores, nodes, ~Word{0});
    RawScores raised = scores;
    add(raised);
    keep(raised, nodes, 0);
  }
  if (next.size() > kMostSubsets) throw NotCovered("a pod's preferences divide the nodes too finely");
  subsets = std::move(next);
}

}  // namespace

RuleWriter::RuleWriter(const EncodedQueue& queue, ClusterState& state, const HostKernels& host, JobArrays& arrays)
    : queue_(queue),
      state_(state),
      host_(host),
      arrays_(arrays),
      lookup_(state.nodes(), state.index()),
      divisions_(list_divisions(queue, state)),
      chunks_(state.nodes(), divisions_) {
  const Tables& tables = queue.tables();
  arrays.shapes.assign(tables.shapes.begin(), tables.shapes.end());
  arrays.asks.assign(tables.asks.begin(), tables.asks.end());
  arrays.curves.assign(tables.curves.begin(), tables.curves.end());
  write_nodes();
  for (const Division& division : divisions_) {
    for (ChunkId chunk = 0; chunk < chunks_.size(); ++chunk)
      arrays.chunk_domains.push_back(chunks_.domain_of(chunk, division));
  }
  for (std::int32_t domains = 0; domains <= state.nodes().node_count(); ++domains)
    arrays.domain_weights.push_back(spread_weight(domains));
}

void RuleWriter::write_nodes() {
  constexpr std::int32_t kAgainstCacheConflicts = 16;
  const Tables& tables = queue_.tables();
  const auto columns = static_cast<Column>(std::ssize(tables.columns) / tables.column_stride);
  arrays_.word_count = chunks_.padded_nodes() / kWordBits;
  // A row that is further behind than this is built anew, which then costs less.
  arrays_.copies = std::max<std::int32_t>(std::bit_floor<std::uint32_t>(chunks_.padded_nodes()), kChunkNodes);
  arrays_.column_stride = chunks_.padded_nodes() + arrays_.copies + kAgainstCacheConflicts;
  arrays_.columns.resize(columns * arrays_.column_stride);
  arrays_.node_of_rank.resize(state_.nodes().slot_count());
  arrays_.name_hashes.resize(chunks_.padded_nodes());
  for (NodeId node = 0; node < chunks_.padded_nodes(); ++node) {
    const NodeId slot = chunks_.slot_of(node);
    if (slot == kNoNode) continue;
    for (Column column = 0; column < columns; ++column)
      arrays_.columns[column * arrays_.column_stride + node] = tables.column(column)[slot];
    arrays_.node_of_rank[name_rank_of(tables.column(kTieBreakColumn)[slot])] = node;
    arrays_.name_hashes[node] = stable_hash(state_.nodes().name(slot).text());
  }
}

RuleWriter::Mask RuleWriter::evaluate(Range expression) const {
  Mask slots(queue_.tables().word_count);
  host_.evaluate(queue_.tables(), expression, slots.data());
  return chunks_.renumber(slots);
}

MaskId RuleWriter::store(Mask mask) {
  const auto [entry, is_new] = mask_ids_.try_emplace(std::move(mask), next_id(mask_ids_));
  if (is_new) arrays_.masks.insert(arrays_.masks.end(), entry->first.begin(), entry->first.end());
  return entry->second;
}

MaskId RuleWriter::store(Range expression) {
  const std::span<const Instruction> code = slice(queue_.tables().code, expression);
  const auto [entry, is_new] = expressions_.try_emplace(std::vector(code.begin(), code.end()));
  if (is_new) entry->second = store(evaluate(expression));
  return entry->second;
}

Range RuleWriter::write_subsets(const Shape& shape, const PodSpec& spec) {
  const std::span<const Preference> preferences = queue_.tables().preferences;
  NodesByScores subsets{{{}, Mask(arrays_.word_count, ~Word{0})}};
  for (const Preference& each : slice(preferences, shape.taints))
    split(subsets, evaluate(each.expression), [&](RawScores& raw) { raw.taints += each.weight; });
  for (const Preference& each : slice(preferences, shape.affinity))
    split(subsets, evaluate(each.expression), [&](RawScores& raw) { raw.affinity += each.weight; });
  for (const Preference& each : slice(preferences, shape.images))
    split(subsets, evaluate(each.expression),
          [&](RawScores& raw) { raw.images.push_back(&each - preferences.data()); });

  // Only an image that the shape prefers is known already. Asking for another would move the sets.
  const auto images = shape.images.empty() ? NodeLookup::Images() : lookup_.images_of(spec);
  return appended(arrays_.subsets, [&] {
    for (auto& [raw, nodes] : subsets) {
      const std::int32_t first = next_id(arrays_.images);
      for (const std::int32_t preference : raw.images) {
        const NodeLookup::Image& image = images[preference - shape.images.begin];
        arrays_.images.push_back({image.bytes, image.holders});
      }
      arrays_.subsets.push_back({store(std::move(nodes)), {first, next_id(arrays_.images)}, raw.taints, raw.affinity});
    }
  });
}

std::int32_t RuleWriter::write_counter(CounterId counter) {
  const auto [entry, is_new] = counters_.try_emplace(counter, next_id(arrays_.counters));
  if (!is_new) return entry->second;
  const Range running = appended(arrays_.running, [&] {
    for (const Arrival arrival : state_.counters().log(counter)) {
      if (chunks_.node_in(arrival.node) != kNoNode) arrays_.running.push_back(chunks_.node_in(arrival.node));
    }
  });
  arrays_.counters.push_back({running, 0});
  return entry->second;
}

RuleWriter::Terms RuleWriter::write_terms(const TopologyRules& rules) {
  constexpr std::int32_t kLevelBits = 32;
  Terms written{.terms = {next_id(arrays_.terms)}, .sources = {next_id(arrays_.sources)}};
  std::vector<Division> divisions;
  std::vector<std::int32_t> numbers;
  std::int32_t counts = 0;
  std::int32_t level_bits = 0;
  for (const TopologyTerm& from : rules.terms) {
    for (const CounterWeight source : from.sources)
      arrays_.sources.push_back({next_id(arrays_.terms), write_counter(source.counter)});
    Term term{.role = role_of(from),
              .included = store(from.included),
              .max_skew = from.max_skew,
              .min_domains = from.min_domains,
              .matches_self = from.matches_self};
    if (const std::optional<Division> division = division_of(from, state_)) {
      divisions.push_back(*division);
      term.domains =
          numbers.emplace_back(std::ranges::find(divisions_, *division) - divisions_.begin()) * chunks_.size();
      if (division->is_by_node) term.level_shift = std::exchange(level_bits, level_bits + kLevelBits);
      const std::int32_t size = !division->is_by_node                  ? division->domain_count()
                                : term.role == Term::Role::kHardSpread ? chunks_.padded_nodes()
                                                                       : 0;
      term.counts = {counts, counts + size};
      counts += size;
    }
    arrays_.terms.push_back(term);
  }
  if (level_bits > 2 * kLevelBits) throw NotCovered("a pod has more than two constraints on hostnames");
  written.terms.end = next_id(arrays_.terms);
  written.sources.end = next_id(arrays_.sources);
  written.has_levels = level_bits > 0;
  const auto [entry, is_new] = groups_.try_emplace(std::move(numbers));
  if (is_new)
    entry->second = appended(arrays_.groups,
                             [&] { std::ranges::copy(chunks_.groups(divisions), std::back_inserter(arrays_.groups)); });
  written.groups = entry->second;
  return written;
}

Kind RuleWriter::write(const EncodedPod& encoded, const PodSpec& spec) {
  if (encoded.refusal) return {};
  const Tables& tables = queue_.tables();
  const Shape& shape = tables.shapes[encoded.shape];
  const TopologyRules& rules = queue_.rules(encoded.rules);
  if (!terms_.contains(encoded.rules)) terms_.emplace(encoded.rules, write_terms(rules));
  const Terms terms = terms_.at(encoded.rules);
  Kind kind{.shape = encoded.shape,
            .groups = terms.groups,
            .terms = terms.terms,
            .sources = terms.sources,
            .is_lenient = rules.lenient};

  if (const NodeId pin = queue_.notes(encoded.shape).pinned_to; pin != kNoNode) {
    // A mask for each pod of a DaemonSet would take nodes times nodes of memory.
    if ((berth::evaluate<OneWord>(tables, shape.eligible, word_of(pin)).bits & bit_of(pin)) == 0) return {};
    kind.pinned_to = chunks_.node_in(pin);
    kind.eligible = store(Range{});
    kind.groups = appended(arrays_.groups, [&] {
      arrays_.groups.push_back({chunk_of(kind.pinned_to), chunk_of(kind.pinned_to) + 1});
    });
    kind.subsets = appended(arrays_.subsets, [&] { arrays_.subsets.push_back({kind.eligible}); });
  } else {
    kind.eligible = store(shape.eligible);
    if (!subsets_.contains(encoded.shape)) subsets_.emplace(encoded.shape, write_subsets(shape, spec));
    kind.subsets = subsets_.at(encoded.shape);
  }

  // Spreading keeps a few levels in each group. Packing makes one for each of the few nodes that it is filling.
  constexpr std::int32_t kLevelsInEach = 4;
  constexpr std::int32_t kSpareCells = 64;
  const std::int64_t first_cells = std::int64_t{kind.groups.size()} * kind.subsets.size();
  const std::int64_t cells = std::min<std::int64_t>(
      terms.has_levels ? kLevelsInEach * first_cells + kSpareCells : first_cells, state_.nodes().node_count());
  if (cells > std::numeric_limits<CellId>::max()) throw NotCovered("pods spread over very small domains");
  kind.cells = static_cast<std::int32_t>(cells);
  for (const Range group : slice<const Range>(arrays_.groups, kind.groups))
    kind.cell_chunks = std::max(kind.cell_chunks, (group.size() + kWidestVector - 1) / kWidestVector * kWidestVector);
  return kind;
}

std::vector<std::int32_t> RuleWriter::counters_of(PodClassId pod_class) const {
  std::vector<std::int32_t> own;
  for (const CounterId counter : state_.counters().counters_of(pod_class)) {
    const std::int32_t* number = find_in(counters_, counter);
    if (number != nullptr && std::ranges::count(own, *number) == 0) own.push_back(*number);
  }
  return own;
}

}  // namespace berth::replay
