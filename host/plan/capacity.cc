#include "host/plan/capacity.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/control/claims.h"

namespace berth::plan {
namespace {

/// A sample with too few pods of a gang stands for the whole of it.
void fill_gangs(std::vector<Pod>& models, const Gangs& gangs) {
  for (std::size_t index = models.size(); index-- > 0;) {
    const Gang* gang = find_in(gangs, gang_key(models[index]));
    if (gang == nullptr) continue;
    if (gang->min_members > control::kMaxNewPods)
      throw InputError(
          fmt::format("gang {} would pass the limit of {} new pods", gang->name.text(), control::kMaxNewPods));
    const Pod last = models[index];
    for (auto members = std::ranges::count(models, gang_key(last), gang_key); members < gang->min_members; ++members)
      models.push_back({fmt::format("{}-{}", last.name, members), last.pod_template});
  }
}

std::vector<Pod> as_models(std::span<const Pod> sample, const Gangs& gangs) {
  std::vector<Pod> models;
  for (const Pod& pod : sample) {
    const auto as_model = [&](PodTemplate& from) {
      from.may_preempt = false;
      const Gang* gang = find_in(gangs, gang_key(pod));
      if (gang != nullptr && gang->asks_nothing()) from.gang = {};
      // An exported pod merely happens to be on its node. A new one asks for it.
      if (!pod.node.empty() && pod.uid == 0) from.spec = control::pinned_to(pod.node, *from.spec);
    };
    models.push_back({pod.name, changed_template(*pod.pod_template, as_model)});
  }
  fill_gangs(models, gangs);
  return models;
}

Pod copy_for_set(std::size_t set, const Pod& model, const Cluster& cluster, Gangs& gangs) {
  Pod copy{fmt::format("{}-copy-{}", model.name, set), model.pod_template};
  if (const Gang* like = find_in(cluster.gangs, gang_key(model))) {
    Gang gang = *like;
    gang.name = Symbol(fmt::format("{}-copy-{}", like->name.text(), set));
    gang.succeeded_by_role = {};
    copy.pod_template = changed_template(*model.pod_template, [&](PodTemplate& own) { own.gang = gang.name; });
    gangs.try_emplace(gang_key(copy), std::move(gang));
  }
  if (cluster.queues->are_enforced && copy.pod_template->labels.contains(kQueueNameLabel)) {
    // Each set is a workload of its own.
    copy.pod_template = changed_template(*copy.pod_template, [&](PodTemplate& own) {
      own.labels[kPodGroupLabel] = Symbol(fmt::format("copy-{}", set));
      own.group_size = 0;
    });
  }
  control::add_claims(copy, *cluster.storage);
  return copy;
}

}  // namespace

Headroom measure_headroom(std::span<const Pod> sample, const Cluster& cluster, const Engine& engine) {
  const std::vector<Pod> models = as_models(sample, cluster.gangs);
  Headroom headroom{.pods_in_set = models.size()};
  ClusterState state(cluster);
  Play play(cluster, state, engine);
  play.start();
  play.forbid_queue_preemption();
  std::optional<control::QuotaLedger> quotas;
  if (!cluster.admission.quotas.empty()) quotas.emplace(play.store().quotas());

  Gangs gangs = cluster.gangs;
  const std::size_t most_sets = control::kMaxNewPods / models.size();
  for (std::size_t set = 0; headroom.stopper.pod == nullptr;) {
    if (set == most_sets) throw InputError(fmt::format("more fit than the limit of {} new pods", control::kMaxNewPods));
    std::vector<const Pod*> queue;
    for (const std::size_t end = std::min(2 * set + cluster.nodes.size() / models.size() + 1, most_sets); set < end;
         ++set) {
      for (const Pod& model : models) {
        Pod copy = copy_for_set(set, model, cluster, gangs);
        if (const FailurePtr refusal = quotas ? quotas->admit(copy) : nullptr)
          copy = with_refusal(std::move(copy), refusal);
        queue.push_back(&headroom.made->emplace_back(std::move(copy)));
      }
    }
    state.set_gangs(gangs);
    for (Decision& each : play.try_pods(queue)) {
      (each.failure ? headroom.stopper : headroom.copies.emplace_back()) = std::move(each);
      if (headroom.stopper.pod != nullptr) break;
    }
  }
  headroom.fits = std::ssize(headroom.copies) / std::ssize(models);
  headroom.copies.resize(headroom.fits * models.size());
  headroom.pending = std::move(play).finish();
  return headroom;
}

}  // namespace berth::plan
