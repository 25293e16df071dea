# Three nodes, with a DaemonSet's pod, a web service under a disruption budget, and a large cache.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {kubernetes.io/hostname: n1}}
  status: &size
    allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
- {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2}}, status: *size}
- {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3}}, status: *size}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: web}
  spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
- apiVersion: v1
  kind: Pod
  metadata:
    <<: &web
      labels: {app: web}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: "1", controller: true}]
    name: web-a
  spec:
    nodeName: n1
    containers: &small [{name: main, image: example.com/app:1, resources: {requests: {cpu: "1"}}}]
- {apiVersion: v1, kind: Pod, metadata: {<<: *web, name: web-b}, spec: {nodeName: n1, containers: *small}}
- {apiVersion: v1, kind: Pod, metadata: {<<: *web, name: web-c}, spec: {nodeName: n2, containers: *small}}
- apiVersion: v1
  kind: Pod
  metadata:
    name: logs-n1
    ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, uid: "2", controller: true}]
  spec: {nodeName: n1, containers: *small}
- apiVersion: v1
  kind: Pod
  metadata:
    name: cache-0
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: cache, uid: "3", controller: true}]
  spec:
    nodeName: n3
    volumes: [{name: scratch, emptyDir: {}}]
    containers: [{name: main, image: "valkey/valkey:8", resources: {requests: {cpu: 3500m}}}]
