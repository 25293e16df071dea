// The kinds that berth reads from a cluster.
#pragma once

#include <fmt/format.h>

#include <array>

#include "host/kube/reflector.h"

namespace berth::live::resources {

using kube::Resource;

/// One watch for them all, as two would have no order between them. Those that have succeeded count for their gang.
inline const Resource kPods{"Pod", "pods", {"v1"}, false, "status.phase%21%3DFailed"};
inline const Resource kNodes{"Node", "nodes", {"v1"}};
inline const Resource kNamespaces{"Namespace", "namespaces", {"v1"}};
inline const Resource kServices{"Service", "services", {"v1"}};
inline const Resource kReplicationControllers{"ReplicationController", "replicationcontrollers", {"v1"}};
inline const Resource kReplicaSets{"ReplicaSet", "replicasets", {"apps/v1"}};
inline const Resource kStatefulSets{"StatefulSet", "statefulsets", {"apps/v1"}};
inline const Resource kBudgets{"PodDisruptionBudget", "poddisruptionbudgets", {"policy/v1"}};
inline const Resource kClaims{"PersistentVolumeClaim", "persistentvolumeclaims", {"v1"}};
inline const Resource kVolumes{"PersistentVolume", "persistentvolumes", {"v1"}};
inline const Resource kStorageClasses{"StorageClass", "storageclasses", {"storage.k8s.io/v1"}};
inline const Resource kCsiNodes{"CSINode", "csinodes", {"storage.k8s.io/v1"}};
inline const Resource kCsiDrivers{"CSIDriver", "csidrivers", {"storage.k8s.io/v1"}};
inline const Resource kCapacities{"CSIStorageCapacity", "csistoragecapacities", {"storage.k8s.io/v1"}};
inline const Resource kAttachments{"VolumeAttachment", "volumeattachments", {"storage.k8s.io/v1"}};
// Without its PodGroup a pod only waits, so these may be missing.
inline const Resource kUpstreamGangs{
    "PodGroup",
    "podgroups",
    {"scheduling.k8s.io/v1beta1", "scheduling.k8s.io/v1alpha3", "scheduling.k8s.io/v1alpha2"},
    true};
inline const Resource kWorkloads{"Workload", "workloads", {"scheduling.k8s.io/v1alpha1"}, true};
inline const Resource kPluginGangs{"PodGroup", "podgroups", {"scheduling.x-k8s.io/v1alpha1"}, true};
inline const Resource kVolcanoGangs{"PodGroup", "podgroups", {"scheduling.volcano.sh/v1beta1"}, true};

// Without these a pod with claims only waits. Claims are written in v1, as the rules that know them have it.
inline const std::vector<std::string_view> kDeviceVersions{"resource.k8s.io/v1"};
inline const Resource kResourceClaims{"ResourceClaim", "resourceclaims", kDeviceVersions, true};
inline const Resource kResourceSlices{"ResourceSlice", "resourceslices", kDeviceVersions, true};
inline const Resource kDeviceClasses{"DeviceClass", "deviceclasses", kDeviceVersions, true};
inline const Resource kDeviceTaintRules{"DeviceTaintRule",
                                        "devicetaintrules",
                                        {"resource.k8s.io/v1", "resource.k8s.io/v1beta2", "resource.k8s.io/v1alpha3"},
                                        true};

inline const Resource kDeployments{"Deployment", "deployments", {"apps/v1"}};
inline const Resource kJobs{"Job", "jobs", {"batch/v1"}};
// Without these a pod that names a queue only waits.
inline const std::vector<std::string_view> kKueueVersions{"kueue.x-k8s.io/v1beta2", "kueue.x-k8s.io/v1beta1"};
inline const Resource kFlavors{"ResourceFlavor", "resourceflavors", kKueueVersions, true};
inline const Resource kCohorts{"Cohort", "cohorts", kKueueVersions, true};
inline const Resource kClusterQueues{"ClusterQueue", "clusterqueues", kKueueVersions, true};
inline const Resource kLocalQueues{"LocalQueue", "localqueues", kKueueVersions, true};
inline const Resource kQueuePriorities{"WorkloadPriorityClass", "workloadpriorityclasses", kKueueVersions, true};

inline const std::array kAlwaysWatched{
    &kPods,           &kNodes,         &kNamespaces,      &kServices,   &kReplicationControllers,
    &kReplicaSets,    &kStatefulSets,  &kBudgets,         &kClaims,     &kVolumes,
    &kStorageClasses, &kCsiNodes,      &kCsiDrivers,      &kCapacities, &kAttachments,
    &kUpstreamGangs,  &kPluginGangs,   &kVolcanoGangs,    &kWorkloads,  &kResourceClaims,
    &kResourceSlices, &kDeviceClasses, &kDeviceTaintRules};

inline const std::array kForQueues{&kDeployments,   &kJobs,        &kFlavors,        &kCohorts,
                                   &kClusterQueues, &kLocalQueues, &kQueuePriorities};

inline std::vector<const Resource*> watched(bool admits_queues) {
  std::vector<const Resource*> kinds(kAlwaysWatched.begin(), kAlwaysWatched.end());
  if (admits_queues) kinds.insert(kinds.end(), kForQueues.begin(), kForQueues.end());
  return kinds;
}

inline std::string describe_unavailable(const Resource& resource, const kube::Reply& reply) {
  const std::string_view version = resource.api_versions.front();
  return fmt::format("cannot read {}.{} ({})", resource.plural, version.substr(0, version.find('/')), reply.describe());
}

/// What the offline verbs also need, to admit new pods and to make the ones that workloads lack.
inline const std::array<Resource, 7> kOfflineOnly{{
    {"DaemonSet", "daemonsets", {"apps/v1"}},
    {"Workload", "workloads", kKueueVersions, true},
    {"ResourceQuota", "resourcequotas", {"v1"}},
    {"LimitRange", "limitranges", {"v1"}},
    {"PriorityClass", "priorityclasses", {"scheduling.k8s.io/v1"}},
    {"RuntimeClass", "runtimeclasses", {"node.k8s.io/v1"}},
    {"ResourceClaimTemplate", "resourceclaimtemplates", kDeviceVersions, true},
}};

}  // namespace berth::live::resources
