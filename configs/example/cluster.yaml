# Six nodes in three zones, one of them for GPU work, and a database that is already running.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-1
    labels: {kubernetes.io/hostname: worker-1, topology.kubernetes.io/zone: zone-a}
  status: &worker
    allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-2
    labels: {kubernetes.io/hostname: worker-2, topology.kubernetes.io/zone: zone-a}
  status: *worker
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-3
    labels: {kubernetes.io/hostname: worker-3, topology.kubernetes.io/zone: zone-b}
  status: *worker
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-4
    labels: {kubernetes.io/hostname: worker-4, topology.kubernetes.io/zone: zone-b}
  spec: {unschedulable: true}
  status: *worker
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-5
    labels: {kubernetes.io/hostname: worker-5, topology.kubernetes.io/zone: zone-c}
  status: *worker
- apiVersion: v1
  kind: Node
  metadata:
    name: gpu-1
    labels: {kubernetes.io/hostname: gpu-1, topology.kubernetes.io/zone: zone-c}
  spec:
    taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
  status:
    allocatable: {cpu: "32", memory: 256Gi, pods: "110", nvidia.com/gpu: "4"}
- apiVersion: v1
  kind: Pod
  metadata: {name: postgres-0, namespace: shop, labels: {app: postgres}}
  spec:
    nodeName: worker-1
    containers:
    - name: postgres
      image: postgres:17
      resources:
        requests: {cpu: "4", memory: 24Gi}
