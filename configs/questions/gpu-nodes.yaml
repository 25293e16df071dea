# Two nodes are kept for GPU work. The trainer selects them, but its toleration was forgotten.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: cpu-1, labels: {kubernetes.io/hostname: cpu-1, pool: cpu}}
  status:
    allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-1, labels: {kubernetes.io/hostname: gpu-1, pool: gpu}}
  spec: &dedicated
    taints: [{key: dedicated, value: gpu, effect: NoSchedule}]
  status: &gpus
    allocatable: {cpu: "32", memory: 256Gi, pods: "110", nvidia.com/gpu: "4"}
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-2, labels: {kubernetes.io/hostname: gpu-2, pool: gpu}}
  spec: *dedicated
  status: *gpus
- apiVersion: v1
  kind: Pod
  metadata: {name: inference}
  spec:
    nodeName: gpu-1
    tolerations: [{key: dedicated, value: gpu}]
    containers:
    - {name: main, image: example.com/inference:1, resources: {limits: {nvidia.com/gpu: "3"}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: trainer}
  spec:
    nodeSelector: {pool: gpu}
    containers:
    - {name: main, image: example.com/trainer:1, resources: {limits: {nvidia.com/gpu: "2"}}}
