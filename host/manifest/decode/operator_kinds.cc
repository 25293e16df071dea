#include "host/manifest/decode/operator_kinds.h"

#include "host/manifest/decode/decode_gang.h"

namespace berth {
namespace {

std::int64_t one(const Field& /*set*/, const Field& /*spec*/) { return 1; }

std::int64_t replicas(const Field& set, const Field& /*spec*/) { return set["replicas"].int32_or(1, 0); }

std::int64_t pods_of_jobs(const Field& set, const Field& spec) {
  const Field job = set["template"];
  const Field job_spec = job["spec"];
  return replicas(set, spec) *
         std::min(job_spec["parallelism"].int32_or(1, 0), job_spec["completions"].int32_or(INT32_MAX, 0));
}

std::int64_t leaders(const Field& set, const Field& spec) { return set["leaderTemplate"] ? replicas(spec, spec) : 0; }

std::int64_t workers(const Field& set, const Field& spec) {
  return replicas(spec, spec) * set["size"].int32_or(1, 1) - leaders(set, spec);
}

std::int64_t ray_workers(const Field& set, const Field& /*spec*/) {
  const std::int32_t groups = std::min(std::max(set["replicas"].int32(0), set["minReplicas"].int32(0)),
                                       set["maxReplicas"].int32_or(INT32_MAX, 0));
  return set["suspend"].flag() ? 0 : std::int64_t{groups} * set["numOfHosts"].int32_or(1, 1);
}

std::int32_t pods_of(std::span<const Workload> sets) {
  std::int64_t pods = 0;
  for (const Workload& each : sets) pods += each.replicas;
  return static_cast<std::int32_t>(std::min<std::int64_t>(pods, INT32_MAX));
}

bool names_gang_scheduler(std::span<const Workload> sets) {
  return std::ranges::any_of(sets,
                             [](const Workload& each) { return each.pod_spec->scheduler_name.text() == "volcano"; });
}

std::optional<Gang> gang_of_volcano_job(const ObjectFields& object, Symbol name, std::span<const Workload> /*sets*/) {
  SymbolMap<std::int32_t> min_by_role;
  std::int64_t sum = 0;
  bool has_partitions = false;
  object.spec["tasks"].for_each([&](const Field& task) {
    sum += min_by_role[task["name"].symbol()] = task["minAvailable"].int32_or(task["replicas"].int32_or(1, 0), 0);
    has_partitions |= static_cast<bool>(task["partitionPolicy"]);
  });
  const std::int32_t stated = object.spec["minAvailable"].int32(0);
  Gang gang = volcano_gang(object, name,
                           stated > 0 ? stated : static_cast<std::int32_t>(std::min<std::int64_t>(sum, INT32_MAX)),
                           std::move(min_by_role));
  if (has_partitions) gang.unmodelled_field = Symbol("a partitionPolicy");
  return gang;
}

std::optional<Gang> gang_of_training_job(const ObjectFields& object, Symbol name, std::span<const Workload> sets) {
  const Field run_policy = object.spec["runPolicy"];
  const Field policy = run_policy["schedulingPolicy"];
  if (!policy && !names_gang_scheduler(sets)) return std::nullopt;
  return Gang{object.name_space(), name, policy["minAvailable"].int32_or(pods_of(sets), 0)};
}

std::optional<Gang> gang_of_ray(const ObjectFields& object, Symbol name, std::span<const Workload> sets) {
  const Field labels = object.metadata["labels"];
  const bool is_gang = labels["ray.io/gang-scheduling-enabled"] ||
                       labels["ray.io/scheduler-name"].text() == "volcano" || names_gang_scheduler(sets);
  return is_gang ? std::optional(Gang{object.name_space(), name, pods_of(sets)}) : std::nullopt;
}

OperatorKind training_job(std::string_view kind, std::string_view sets) {
  return {"kubeflow.org",
          kind,
          "spec",
          {{sets, "", "", "template", replicas}},
          "training.kubeflow.org/job-name",
          "training.kubeflow.org/replica-type",
          gang_of_training_job};
}

OperatorKind ray(std::string_view kind, std::string_view spec) {
  return {"ray.io",
          kind,
          spec,
          {{"headGroupSpec", "head", "", "template", one},
           {"workerGroupSpecs.*", "worker", "groupName", "template", ray_workers}},
          "ray.io/cluster",
          "ray.io/group",
          gang_of_ray};
}

}  // namespace

const OperatorKind* find_operator_kind(std::string_view group, std::string_view kind) {
  static const std::vector<OperatorKind> kinds{
      {"jobset.x-k8s.io",
       "JobSet",
       "spec",
       {{"replicatedJobs.*", "job", "name", "template.spec.template", pods_of_jobs}},
       "jobset.sigs.k8s.io/jobset-name",
       "jobset.sigs.k8s.io/replicatedjob-name",
       nullptr,
       {"alpha.jobset.sigs.k8s.io/exclusive-topology", "volumeClaimPolicies"}},
      {"leaderworkerset.x-k8s.io",
       "LeaderWorkerSet",
       "spec",
       {{"leaderWorkerTemplate", "leader", "", "leaderTemplate", leaders},
        {"leaderWorkerTemplate", "worker", "", "workerTemplate", workers}},
       "leaderworkerset.sigs.k8s.io/name",
       "",
       nullptr,
       {"leaderworkerset.sigs.k8s.io/exclusive-topology", "leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology",
        "volumeClaimTemplates"}},
      {"batch.volcano.sh",
       "Job",
       "spec",
       {{"tasks.*", "task", "name", "template", replicas}},
       "volcano.sh/job-name",
       "volcano.sh/task-spec",
       gang_of_volcano_job,
       {"volumeClaim", "volumeClaimName"}},
      training_job("PyTorchJob", "pytorchReplicaSpecs.*"),
      training_job("TFJob", "tfReplicaSpecs.*"),
      training_job("MPIJob", "mpiReplicaSpecs.*"),
      training_job("XGBoostJob", "xgbReplicaSpecs.*"),
      training_job("PaddleJob", "paddleReplicaSpecs.*"),
      training_job("JAXJob", "jaxReplicaSpecs.*"),
      training_job("MXJob", "mxReplicaSpecs.*"),
      ray("RayCluster", "spec"),
      ray("RayJob", "spec.rayClusterSpec"),
      ray("RayService", "spec.rayClusterConfig"),
  };
  const auto found =
      std::ranges::find_if(kinds, [&](const OperatorKind& each) { return each.group == group && each.kind == kind; });
  return found != kinds.end() ? &*found : nullptr;
}

}  // namespace berth
