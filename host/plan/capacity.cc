#include "host/plan/capacity.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/manifest/storage_inventory.h"
#include "host/manifest/workloads.h"
#include "host/plan/node_copies.h"
#include "host/plan/what_if.h"
#include "kernels/rules/key.h"

namespace berth::plan {
namespace {

std::vector<Pod> as_models(std::span<const Pod> sample) {
  std::vector<Pod> models;
  for (const Pod& pod : sample) {
    const auto as_model = [&](PodTemplate& from) {
      from.may_preempt = false;
      from.gang = {};
      // An exported pod merely happens to be on its node. A new one asks for it.
      if (!pod.node.empty() && pod.uid == 0) from.spec = pinned_to(pod.node, *from.spec);
    };
    models.push_back({pod.name, changed_template(*pod.pod_template, as_model)});
  }
  return models;
}

/// Until there are `sets` of them after the cluster's own pods.
void add_sets(std::span<const Pod> models, std::size_t sets, std::size_t own_pods, Cluster& cluster) {
  StorageInventory storage(*cluster.storage);
  for (std::size_t set = (cluster.pods.size() - own_pods) / models.size(); set < sets; ++set) {
    for (const Pod& model : models) {
      storage.add_claims_of(
          cluster.pods.emplace_back(Pod{fmt::format("{}-copy-{}", model.name, set), model.pod_template}));
    }
  }
  cluster.storage = std::move(storage).finish();
}

}  // namespace

Headroom measure_headroom(std::span<const Pod> sample, Cluster& cluster, const Engine& engine) {
  const std::vector<Pod> models = as_models(sample);
  const std::size_t own_pods = cluster.pods.size();
  const std::size_t most_sets = kMaxNewPods / models.size();
  // A state is given its claims when it is built, so each round starts afresh.
  for (std::size_t sets = std::max<std::size_t>(4 * cluster.nodes.size() / models.size(), 1);; sets *= 6) {
    sets = std::min(sets, most_sets);
    add_sets(models, sets, own_pods, cluster);
    std::vector<const Pod*> queue = cluster.queue();
    std::erase_if(queue, [&](const Pod* pod) { return pod >= &cluster.pods[own_pods]; });
    ClusterState state(cluster);
    Headroom headroom{.pending = engine.place(queue, state)};

    std::vector<const Pod*> nominees;
    for (const Decision& each : headroom.pending) {
      if (each.failure && each.failure->keeps_nomination && !each.pod->nominated.empty()) nominees.push_back(each.pod);
    }
    queue.clear();
    for (const Pod& copy : std::span(cluster.pods).subspan(own_pods)) queue.push_back(&copy);
    headroom.copies = engine.place(queue, state, nominees);

    const auto stopper =
        std::ranges::find_if(headroom.copies, [](const Decision& each) { return each.failure != nullptr; });
    if (stopper != headroom.copies.end()) {
      headroom.stopper = *stopper;
      headroom.fits = (stopper - headroom.copies.begin()) / std::ssize(models);
      headroom.copies.resize(headroom.fits * models.size());
      return headroom;
    }
    if (sets == most_sets) throw InputError(fmt::format("more fit than the limit of {} new pods", kMaxNewPods));
  }
}

Growth plan_growth(std::string_view like, Cluster& cluster, const Engine& engine) {
  const NodePtr model = node_named(like, cluster.nodes);
  const std::size_t old_nodes = cluster.nodes.size();
  const std::size_t old_pods = cluster.pods.size();
  const auto old_storage = cluster.storage;
  Growth growth;
  const auto unplaced_with = [&](std::int64_t nodes) {
    cluster.nodes.resize(old_nodes);
    cluster.pods.resize(old_pods);
    cluster.storage = old_storage;
    add_copies(model, growth.nodes_needed = nodes, cluster);
    growth.decisions = engine.place_pending(cluster);
    return std::ranges::count_if(growth.decisions, [&](const Decision& each) {
      return each.failure && each.pod < cluster.pods.data() + old_pods;
    });
  };

  // No more can help than give each pending pod a node of its own.
  const std::int64_t plenty =
      std::min<std::int64_t>(std::ssize(cluster.queue()), kMaxNodes - std::ssize(cluster.nodes));
  std::int64_t fewest_unplaced = growth.unplaced_before = unplaced_with(0);
  std::int64_t too_few = -1;
  std::int64_t enough = 0;
  for (std::int64_t nodes = 0; fewest_unplaced > 0 && nodes < plenty;) {
    const std::int64_t last = std::exchange(nodes, std::clamp<std::int64_t>(2 * nodes, 1, plenty));
    if (const std::int64_t unplaced = unplaced_with(nodes); unplaced < fewest_unplaced) {
      std::tie(fewest_unplaced, too_few, enough) = std::tuple(unplaced, last, nodes);
    }
  }
  while (too_few + 1 < enough) {
    const std::int64_t middle = (too_few + enough) / 2;
    (unplaced_with(middle) <= fewest_unplaced ? enough : too_few) = middle;
  }
  growth.helped = growth.unplaced_before - fewest_unplaced;
  if (growth.nodes_needed != enough) unplaced_with(enough);
  return growth;
}

}  // namespace berth::plan
