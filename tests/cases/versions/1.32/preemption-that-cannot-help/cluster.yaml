# Before 1.34, preemption is also tried on nodes that are too small even when empty, and messages name the taint.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: filler}
value: 5
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent}
value: 9000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: patient}
value: 9000
preemptionPolicy: Never
---
apiVersion: v1
kind: Node
metadata:
  name: east-1
  labels: {kubernetes.io/hostname: east-1, topology.kubernetes.io/zone: east}
status:
  allocatable: {cpu: '2', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata:
  name: east-2
  labels: {kubernetes.io/hostname: east-2, topology.kubernetes.io/zone: east}
status:
  allocatable: {cpu: '2', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata:
  name: fenced
  labels: {kubernetes.io/hostname: fenced, topology.kubernetes.io/zone: west}
spec:
  taints:
  - {key: pool, value: fenced, effect: NoSchedule}
status:
  allocatable: {cpu: '8', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Pod
metadata:
  name: scan-a
  labels: {app: scan}
spec:
  nodeName: east-1
  priorityClassName: filler
  terminationGracePeriodSeconds: 0
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: 1500m, memory: 128Mi}
status: {phase: Running, startTime: '2025-03-01T08:06:00Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: scan-b
  labels: {app: scan}
spec:
  nodeName: east-2
  priorityClassName: filler
  terminationGracePeriodSeconds: 0
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: 1500m, memory: 128Mi}
status: {phase: Running, startTime: '2025-03-01T08:07:00Z'}
---
apiVersion: v1
kind: Pod
metadata: {name: zone-anti-affinity}
spec:
  priorityClassName: urgent
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app: scan}
        topologyKey: topology.kubernetes.io/zone
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: 100m, memory: 128Mi}
---
apiVersion: v1
kind: Pod
metadata: {name: larger-than-any-node}
spec:
  priorityClassName: urgent
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: '3', memory: 128Mi}
---
apiVersion: v1
kind: Pod
metadata: {name: needs-its-victim}
spec:
  priorityClassName: urgent
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app: scan}
        topologyKey: kubernetes.io/hostname
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: '1', memory: 128Mi}
---
apiVersion: v1
kind: Pod
metadata: {name: never-preempts}
spec:
  priorityClassName: patient
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: '1', memory: 128Mi}
---
apiVersion: v1
kind: Pod
metadata: {name: host-anti-affinity}
spec:
  priorityClassName: urgent
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app: scan}
        topologyKey: kubernetes.io/hostname
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: 100m, memory: 128Mi}
