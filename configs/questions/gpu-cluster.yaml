# Three nodes with 20 GPUs, and workloads that want 22 in pods of very different sizes.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: big-1, labels: {kubernetes.io/hostname: big-1}}
  status: &big
    allocatable: {cpu: "96", memory: 768Gi, pods: "110", nvidia.com/gpu: "8"}
- apiVersion: v1
  kind: Node
  metadata: {name: big-2, labels: {kubernetes.io/hostname: big-2}}
  status: *big
- apiVersion: v1
  kind: Node
  metadata: {name: small-1, labels: {kubernetes.io/hostname: small-1}}
  status:
    allocatable: {cpu: "48", memory: 192Gi, pods: "110", nvidia.com/gpu: "4"}
- apiVersion: v1
  kind: Pod
  metadata: {name: dashboard}
  spec:
    nodeName: small-1
    containers:
    - {name: main, image: example.com/dashboard:1, resources: {requests: {cpu: "1", memory: 2Gi}}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: notebook}
  spec:
    replicas: 6
    selector: {matchLabels: {app: notebook}}
    template:
      metadata: {labels: {app: notebook}}
      spec:
        containers:
        - {name: main, image: example.com/notebook:1, resources: {limits: {cpu: "4", memory: 32Gi, nvidia.com/gpu: "1"}}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: inference}
  spec:
    replicas: 4
    selector: {matchLabels: {app: inference}}
    template:
      metadata: {labels: {app: inference}}
      spec:
        containers:
        - {name: main, image: example.com/inference:1, resources: {limits: {cpu: "8", memory: 64Gi, nvidia.com/gpu: "2"}}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: training}
  spec:
    template:
      spec:
        restartPolicy: Never
        containers:
        - {name: main, image: example.com/training:1, resources: {limits: {cpu: "64", memory: 512Gi, nvidia.com/gpu: "8"}}}
