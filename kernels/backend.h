// What a backend offers: it matches a batch of shapes against every node, and it replays a queue under many variants.
#pragma once

#include <array>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "kernels/replay/job.h"
#include "kernels/rules/node_score.h"
#include "kernels/rules/topology.h"

namespace berth {

/// A backend cannot start or has failed.
class BackendError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The extremes of a shape's feasible nodes, and a node that attains each: kNoNode if none is feasible.
struct WitnessedExtremes {
  Extremes values;
  NodeId taint_witness = kNoNode;
  NodeId affinity_witness = kNoNode;
};

inline constexpr int kShortlistCapacity = 32;

/// A shape's best nodes. Backends may list different numbers of them.
struct Shortlist {
  WitnessedExtremes extremes;
  Key cutoff = kInfeasible;                    ///< No node that is left out has a greater key.
  std::int64_t size = 0;                       ///< As wide as a key, so that the device leaves no padding unwritten.
  std::array<Key, kShortlistCapacity> keys{};  ///< Best first.
};

/// For a shape with too few pods to repay a row. The pointers are for results.
struct ShortlistJob {
  ShapeId shape;
  Word* masks;
  Shortlist* shortlist;
};

/// For a shape with many pods, or whose score depends on other pods: every node's key.
struct RowJob {
  ShapeId shape;
  Word* masks;
  Key* keys;
  Extremes* extremes;
};

/// Counts pods by topology domain.
struct CountJob {
  struct Source {
    std::span<const Arrival> arrivals;
    std::int32_t weight;
  };

  Range included;  ///< An expression: pods on other nodes do not count.
  std::span<const DomainId> domain_of;
  std::vector<Source> sources;
  Word* included_mask;
  std::span<std::int64_t> counts;  ///< All zero to begin with.
};

struct Batch {
  std::vector<ShortlistJob> shortlists;
  std::vector<RowJob> rows;
  std::vector<CountJob> counts;

  std::size_t size() const { return shortlists.size() + rows.size() + counts.size(); }
  bool empty() const { return size() == 0; }
};

/// How the tables differ from those of the last batch, for a backend that keeps a copy.
struct TableChanges {
  bool everything;
  // Otherwise only these.
  std::span<const NodeId> nodes;  ///< Their columns. May repeat a node.
  bool queue = false;             ///< The shapes and all that they point to.
  bool sets = false;
  std::uint64_t source = 0;  ///< Whose tables they are. If the last batch was another's, everything differs.
};

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual std::string_view name() const = 0;

  /// How many pods a batch with shortlists should have. Longer batches use shortlists up.
  virtual std::int32_t batch_pods() const = 0;
  /// Then solvers on several threads may share it, and a pod that is not worth a batch is searched without it.
  virtual bool runs_on_host() const { return false; }
  /// False while a device has been given nothing to do.
  virtual bool has_worked() const { return true; }

  /// Whether its shortlists last through two batches, so that one can be matched while the last is used.
  virtual bool has_long_shortlists() const { return false; }
  /// Returns when every job's results are in place. Successive calls may come from different threads.
  virtual void match(const Tables& tables, const TableChanges& changes, const Batch& batch) = 0;

  /// How many variants it replays side by side.
  virtual std::int32_t replays_at_once() const = 0;
  /// Writes one for each of the job's variants.
  virtual void replay(const replay::Job& job, std::span<replay::Totals> totals) = 0;
};

struct KeySummary {
  Key best;
  Word feasible;
};

/// The same rules on the calling thread, with which reserve repairs a backend's results.
struct HostKernels {
  void (*evaluate)(const Tables& tables, Range expression, Word* mask);
  void (*shortlist)(const Tables& tables, const ShortlistJob& job);
  void (*row)(const Tables& tables, const RowJob& job);
  /// Lists the best of the nodes that are eligible now, against the list's own extremes.
  void (*refill)(const MatchedShape& matched, Shortlist& list);

  /// The keys of eligible `nodes`, in their order. Both arrays must be padded to whole vectors.
  void (*rescore)(const MatchedShape& matched, const Extremes& extremes, std::span<const NodeId> nodes, Key* keys);

  /// The keys of all nodes.
  void (*score_row)(const MatchedShape& matched, const Extremes& extremes, Key* keys);

  /// Sums up those of 64 adjacent keys that have a bit in `among`.
  KeySummary (*summarise)(const Key* keys, Word among);

  /// Leaves in the mask the nodes whose column holds less than `amount`.
  void (*keep_short)(const Tables& tables, const std::int64_t* column, std::int64_t amount, Word* mask);
  std::int32_t (*count_nodes)(const Tables& tables, const Word* mask);
};

}  // namespace berth
