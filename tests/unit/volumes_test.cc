#include <fmt/format.h>

#include "tests/support/table.h"

namespace berth::test {
namespace {

std::string object_yaml(std::string_view kind, std::string_view metadata, std::string_view fields) {
  return fmt::format("--- {{apiVersion: {}v1, kind: {}, metadata: {{name: {}}}, {}}}\n",
                     kind.starts_with("Persistent") ? "" : "storage.k8s.io/", kind, metadata, fields);
}

std::string class_yaml(std::string_view fields) {
  return object_yaml("StorageClass", "fast, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}",
                     fmt::format("volumeBindingMode: WaitForFirstConsumer, {}", fields));
}

std::string claim_yaml(std::string_view name, int gibibytes = 1,
                       std::string_view spec = "accessModes: [ReadWriteOnce]") {
  return object_yaml("PersistentVolumeClaim", name,
                     fmt::format("spec: {{resources: {{requests: {{storage: {}Gi}}}}, {}}}", gibibytes, spec));
}

std::string volume_yaml(std::string_view name, int gibibytes, std::string_view zone, std::string_view spec = "") {
  return object_yaml(
      "PersistentVolume", name,
      fmt::format("spec: {{storageClassName: fast, capacity: {{storage: {}Gi}}, accessModes: [ReadWriteOnce], "
                  "nodeAffinity: {{required: "
                  "{{nodeSelectorTerms: [{{matchExpressions: [{{key: zone, operator: In, values: [{}]}}]}}]}}}}, {}}}",
                  gibibytes, zone, spec));
}

std::string using_claims(std::string_view pod, std::initializer_list<std::string_view> claims) {
  std::string volumes;
  for (const std::string_view claim : claims)
    volumes += fmt::format("{{name: {0}, persistentVolumeClaim: {{claimName: {0}}}}},", claim);
  return pod_yaml(pod, "volumes: [" + volumes + "]");
}

std::string zones() { return node_yaml("n1", "zone: a") + node_yaml("n2", "zone: b"); }

TEST(Volumes, WaitingClaimsTakeFreeVolumes) {
  const std::string base =
      zones() + class_yaml("provisioner: kubernetes.io/no-provisioner") + claim_yaml("c", 1) + claim_yaml("d", 5);
  const std::string p_then_q = using_claims("p", {"c"}) + using_claims("q", {"d"});
  expect_answers({
      {"where there is one", base + volume_yaml("v", 1, "b") + using_claims("p", {"c"}), "p -> n2;"},
      {"never the same one twice", base + volume_yaml("v", 9, "b") + p_then_q,
       "p -> n2; q: 0/2 nodes are available: 2 node(s) didn't find available persistent volumes to bind."},
      {"the smallest", base + volume_yaml("big", 9, "b") + volume_yaml("small", 2, "b") + p_then_q,
       "p -> n2; q -> n2;"},
      {"one for each claim",
       base + volume_yaml("v", 9, "a") + volume_yaml("w", 9, "b") + volume_yaml("x", 9, "b") +
           using_claims("p", {"c", "d"}),
       "p -> n2;"},
      {"the one that is reserved",
       base + volume_yaml("v", 1, "a") + volume_yaml("w", 9, "b", "claimRef: {namespace: default, name: c}") +
           using_claims("p", {"c"}),
       "p -> n2;"},
      {"a second user follows the first",
       base + volume_yaml("v", 1, "a") + volume_yaml("w", 1, "b") + using_claims("p", {"c"}) + using_claims("q", {"c"}),
       "p -> n1; q -> n1;"},
      {"not with another access mode",
       base + volume_yaml("v", 1, "a") + claim_yaml("c", 1, "accessModes: [ReadWriteMany]") + using_claims("p", {"c"}),
       "didn't find available"},
  });
}

TEST(Volumes, WaitingClaimsAreProvisioned) {
  const std::string base = zones() + class_yaml("provisioner: csi.example.com") + claim_yaml("c", 5) + claim_yaml("d");
  const std::string limited = base + object_yaml("CSIDriver", "csi.example.com", "spec: {storageCapacity: true}");
  const auto capacity = [](int gibibytes) {
    return object_yaml(
        "CSIStorageCapacity", "b",
        fmt::format("storageClassName: fast, nodeTopology: {{matchLabels: {{zone: b}}}}, capacity: {}Gi", gibibytes));
  };
  const auto limit = [](std::string_view node, int count) {
    return object_yaml(
        "CSINode", node,
        fmt::format("spec: {{drivers: [{{name: csi.example.com, allocatable: {{count: {}}}}}]}}", count));
  };
  const std::string p = using_claims("p", {"c"});
  expect_answers({
      {"in an allowed topology",
       base + class_yaml("provisioner: x, allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [b]}]}]") +
           p,
       "p -> n2;"},
      {"where there is capacity", limited + capacity(5) + p, "p -> n2;"},
      {"or not at all", limited + capacity(4) + p, "2 node(s) did not have enough free storage."},
      {"within the attach limit", base + limit("n1", 1) + limit("n2", 0) + p + using_claims("q", {"d"}),
       "p -> n1; q: 0/2 nodes are available: 2 node(s) exceed max volume count."},
      {"which counts a shared claim once", base + limit("n1", 1) + p + using_claims("q", {"c"}), "p -> n1; q -> n1;"},
      {"ReadWriteOncePod", base + claim_yaml("c", 1, "accessModes: [ReadWriteOncePod]") + p + using_claims("q", {"c"}),
       "already in-use by another pod"},
      {"an ephemeral volume's claim is made",
       base + pod_yaml("p", "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {}}}}]"), "p -> n1;"},
      {"but one that an earlier pod of the name left is not taken",
       base +
           object_yaml("PersistentVolumeClaim",
                       "p-v, ownerReferences: [{kind: Pod, name: p, uid: old, controller: true}]", "") +
           pod_yaml("p", "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {}}}}]", "", "uid: new"),
       "(pod is not owner)"},
      {"a claim that is given again keeps its volume",
       zones() + class_yaml("provisioner: csi") + volume_yaml("v", 1, "b") +
           object_yaml("PersistentVolumeClaim", "c, uid: u, annotations: {pv.kubernetes.io/bind-completed: 'yes'}",
                       "spec: {volumeName: v}") +
           claim_yaml("c") + using_claims("p", {"c"}),
       "p -> n2;"},
  });
}

TEST(Volumes, AStatefulSetsPodsFindTheirClaims) {
  const std::string set =
      "--- {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 2, selector: {matchLabels: "
      "{a: b}}, "
      "template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c}]}}, volumeClaimTemplates: [{metadata: "
      "{name: data}}]}}\n";
  const std::string kept =
      volume_yaml("v", 1, "b", "claimRef: {name: data-db-0}") +
      claim_yaml("data-db-0, annotations: {pv.kubernetes.io/bind-completed: 'yes'}", 1, "volumeName: v");
  expect_answers({
      {"new ones", zones() + class_yaml("provisioner: x") + set, "db-0 -> n1; db-1 -> n2;"},
      {"one that exists", zones() + class_yaml("provisioner: x") + kept + set, "db-0 -> n2; db-1 -> n1;"},
      {"with no default class", zones() + set, "pod has unbound immediate PersistentVolumeClaims. not found;"},
  });
}

TEST(Volumes, InlineDisksConflict) {
  const auto both = [](std::string_view source) {
    const std::string spec = fmt::format("volumes: [{{name: v, {}}}]", source);
    return node_yaml("n1") + pod_yaml("p", spec) + pod_yaml("q", spec);
  };
  expect_answers({
      {"for writing", both("gcePersistentDisk: {pdName: d}"), "1 node(s) had no available disk."},
      {"not for reading", both("gcePersistentDisk: {pdName: d, readOnly: true}"), "q -> n1;"},
      {"except on AWS", both("awsElasticBlockStore: {volumeID: d, readOnly: true}"), "no available disk"},
      {"through a shared monitor", both("rbd: {image: i, monitors: [m]}"), "no available disk"},
  });
}

}  // namespace
}  // namespace berth::test
