apiVersion: v1
kind: Namespace
metadata:
  name: team-a
  labels: {tier: gold}
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-b
  labels: {tier: silver}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: idle}
value: -10
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: low}
value: 10
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: normal}
value: 500
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 9000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: patient}
value: 7000
preemptionPolicy: Never
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: db}
spec:
  maxUnavailable: 2
  selector:
    matchLabels: {app: db}
status: {disruptionsAllowed: 0}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: a, example.com/rack: r0,
    disk: ssd, generation: next}
spec:
  taints:
  - {key: slow, value: disk, effect: PreferNoSchedule}
  - {key: dedicated, value: db, effect: NoSchedule}
status:
  allocatable: {cpu: '8', memory: 7901348Ki, pods: '110', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-0
  labels: {kubernetes.io/hostname: node-0, topology.kubernetes.io/zone: c, example.com/rack: r4,
    disk: ssd, generation: next}
spec: {unschedulable: true}
status:
  allocatable: {cpu: '16', memory: 64Gi, pods: '8', ephemeral-storage: '95551679124'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: c, example.com/rack: r3,
    disk: ssd, generation: '12'}
spec: {}
status:
  allocatable: {cpu: 3920m, memory: 7901348Ki, pods: '110', ephemeral-storage: '95551679124'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: a, example.com/rack: r1,
    disk: ssd, generation: '7'}
spec: {}
status:
  allocatable: {cpu: 3920m, memory: 64Gi, pods: '110', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels: {kubernetes.io/hostname: node-4, topology.kubernetes.io/zone: c, example.com/rack: r4,
    disk: ssd, generation: '7'}
spec:
  taints:
  - {key: nvidia.com/gpu, value: '', effect: PreferNoSchedule}
  - {key: spot, value: 'true', effect: PreferNoSchedule}
  - {key: dedicated, value: db, effect: PreferNoSchedule}
status:
  allocatable: {cpu: 3920m, memory: 64Gi, pods: '8', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-0
  namespace: team-b
  labels: {app: web}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '3', memory: 1Gi}
    ports:
    - {containerPort: 80, hostPort: 8080, protocol: UDP}
  tolerations:
  - {operator: Exists, effect: PreferNoSchedule}
  - {key: slow, value: disk, effect: NoSchedule}
  - {key: node.kubernetes.io/unschedulable, operator: Exists}
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-1
status: {phase: Running, startTime: '2025-01-01T00:23:15Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-1
  namespace: default
  labels: {app: cache}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 512Mi}
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 65
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: cache}
          topologyKey: kubernetes.io/hostname
  terminationGracePeriodSeconds: 0
  priorityClassName: idle
  nodeName: node-0
status: {phase: Running, startTime: '2025-01-01T00:45:20Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-2
  namespace: default
  labels: {app: api, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '3', memory: 1Gi}
    ports:
    - {containerPort: 80, hostPort: 8080}
  tolerations:
  - {key: dedicated, value: batch}
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - {key: track, operator: Exists}
        topologyKey: kubernetes.io/hostname
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-3
status: {phase: Running, startTime: '2025-01-01T00:56:13Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-3
  namespace: team-b
  labels: {app: queue, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 3Gi}
  tolerations:
  - {key: spot, operator: Equal, value: 'true'}
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 32
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: queue}
          topologyKey: kubernetes.io/hostname
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-2
status: {phase: Running, startTime: '2025-01-01T00:59:48Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-4
  namespace: default
  labels: {app: db}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 1500m, memory: 512Mi}
    ports:
    - {containerPort: 80, hostPort: 80, protocol: UDP}
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-3
status: {phase: Running, startTime: '2025-01-01T00:56:42Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-5
  namespace: default
  labels: {app: cache, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 512Mi}
  terminationGracePeriodSeconds: 0
  priorityClassName: idle
  nodeName: node-1
status: {phase: Running, startTime: '2025-01-01T00:31:40Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-6
  namespace: team-b
  labels: {app: db, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 512Mi}
  tolerations:
  - {operator: Exists, effect: PreferNoSchedule}
  - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
  - {key: dedicated, operator: Equal, value: db}
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 79
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: db}
          matchLabelKeys: [track]
          topologyKey: topology.kubernetes.io/zone
          namespaces: [default]
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-1
status: {phase: Running, startTime: '2025-01-01T00:40:50Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-7
  namespace: team-a
  labels: {app: db, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 1500m, memory: 512Mi}
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app: db}
        topologyKey: example.com/rack
        namespaceSelector:
          matchLabels: {tier: gold}
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 24
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: NotIn
              values: [cache, api, queue]
          topologyKey: kubernetes.io/hostname
          namespaces: [team-b]
      - weight: 56
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: db}
          topologyKey: kubernetes.io/hostname
  terminationGracePeriodSeconds: 0
  priorityClassName: idle
  nodeName: node-4
status: {phase: Running, startTime: '2025-01-01T00:51:28Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-8
  namespace: default
  labels: {app: cache, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '3', memory: 1Gi}
  tolerations:
  - {key: dedicated, value: batch}
  - {operator: Exists}
  terminationGracePeriodSeconds: 0
  priorityClassName: idle
  nodeName: node-4
status: {phase: Running, startTime: '2025-01-01T00:12:30Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-9
  namespace: team-b
  labels: {app: web, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 1500m, memory: 3Gi}
    ports:
    - {containerPort: 80, hostPort: 8080, protocol: UDP}
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-1
status: {phase: Running, startTime: '2025-01-01T00:48:40Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-10
  namespace: default
  labels: {app: db, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '1', memory: 1Gi}
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 64
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: db}
          topologyKey: topology.kubernetes.io/zone
          namespaces: [team-b, team-a]
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-4
status: {phase: Running, startTime: '2025-01-01T00:12:41Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-11
  namespace: default
  labels: {app: db, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '3', memory: 3Gi}
  tolerations:
  - {operator: Exists}
  - {operator: Exists, effect: PreferNoSchedule}
  - {operator: Exists}
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app: db}
        topologyKey: topology.kubernetes.io/zone
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 95
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: cache}
          matchLabelKeys: [track]
          topologyKey: kubernetes.io/hostname
      - weight: 76
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: api}
          topologyKey: topology.kubernetes.io/zone
  terminationGracePeriodSeconds: 0
  priorityClassName: idle
  nodeName: node-2
status: {phase: Running, startTime: '2025-01-01T00:14:12Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-12
  namespace: team-a
  labels: {app: cache, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '3', memory: 1Gi}
    ports:
    - {containerPort: 80, hostPort: 80, hostIP: 192.0.2.2}
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 33
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: NotIn
              values: [api, cache]
          topologyKey: example.com/rack
      - weight: 79
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: cache}
          matchLabelKeys: [track]
          topologyKey: kubernetes.io/hostname
  terminationGracePeriodSeconds: 0
  priorityClassName: normal
  nodeName: node-0
status: {phase: Running, startTime: '2025-01-01T00:20:04Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-13
  namespace: team-b
  labels: {app: db, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 512Mi}
  tolerations:
  - {key: spot, operator: Equal, value: 'true'}
  - {key: node.kubernetes.io/unschedulable, value: ''}
  - {key: spot, operator: Equal, value: 'true', effect: NoSchedule}
  terminationGracePeriodSeconds: 0
  priorityClassName: idle
  nodeName: node-3
status: {phase: Running, startTime: '2025-01-01T00:40:38Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-14
  namespace: default
  labels: {app: cache}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '1', memory: 3Gi}
    ports:
    - {containerPort: 80, hostPort: 8080, protocol: UDP}
  tolerations:
  - {operator: Exists}
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-3
status: {phase: Running, startTime: '2025-01-01T00:49:51Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-15
  namespace: team-a
  labels: {app: api}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '1', memory: 3Gi}
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - {key: track, operator: Exists}
        topologyKey: example.com/rack
  terminationGracePeriodSeconds: 0
  priorityClassName: idle
  nodeName: node-3
status: {phase: Failed, startTime: '2025-01-01T00:31:00Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-16
  namespace: default
  labels: {app: queue, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 512Mi}
    ports:
    - {containerPort: 80, hostPort: 80}
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - {key: track, operator: Exists}
        topologyKey: topology.kubernetes.io/zone
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-0
status: {phase: Running, startTime: '2025-01-01T00:13:06Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-17
  namespace: team-a
  labels: {app: queue, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '1', memory: 512Mi}
  tolerations:
  - {key: node.kubernetes.io/unschedulable, value: '', effect: PreferNoSchedule}
  - {key: nvidia.com/gpu, operator: Equal, value: ''}
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 9
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - {key: track, operator: DoesNotExist}
          topologyKey: kubernetes.io/hostname
      - weight: 6
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: In
              values: [cache, api]
          topologyKey: topology.kubernetes.io/zone
          namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: team-b}
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-4
status: {phase: Running, startTime: '2025-01-01T00:38:12Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-18
  namespace: default
  labels: {app: queue, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '3', memory: 1Gi}
  terminationGracePeriodSeconds: 0
  priorityClassName: normal
  nodeName: node-0
status: {phase: Running, startTime: '2025-01-01T00:14:01Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-19
  namespace: team-a
  labels: {app: db, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 1500m, memory: 512Mi}
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 97
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - {key: track, operator: Exists}
          topologyKey: example.com/rack
          namespaceSelector: {}
      - weight: 34
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: db}
          topologyKey: example.com/rack
          namespaces: [default]
          namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: team-b}
  terminationGracePeriodSeconds: 0
  priorityClassName: idle
  nodeName: node-2
status: {phase: Running, startTime: '2025-01-01T00:11:29Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-20
  namespace: default
  labels: {app: cache, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 1500m, memory: 512Mi}
    ports:
    - {containerPort: 80, hostPort: 8080}
  tolerations:
  - {operator: Exists}
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app: cache}
        topologyKey: topology.kubernetes.io/zone
  terminationGracePeriodSeconds: 0
  priorityClassName: normal
  nodeName: node-1
status: {phase: Running, startTime: '2025-01-01T00:17:03Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-21
  namespace: team-b
  labels: {app: db}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '3', memory: 3Gi}
  tolerations:
  - {key: dedicated, operator: Equal, value: batch, effect: PreferNoSchedule}
  - {key: dedicated, operator: Exists, effect: PreferNoSchedule}
  - {key: spot, operator: Equal, value: 'true', effect: PreferNoSchedule}
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-0
status: {phase: Running, startTime: '2025-01-01T00:05:15Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-22
  namespace: team-a
  labels: {app: queue}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 3Gi}
  tolerations:
  - {key: spot, value: 'true', effect: NoSchedule}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app: api}
        topologyKey: kubernetes.io/hostname
  terminationGracePeriodSeconds: 0
  priorityClassName: idle
  nodeName: node-2
status: {phase: Running, startTime: '2025-01-01T00:15:44Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-23
  namespace: team-a
  labels: {app: cache, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 1500m, memory: 3Gi}
  tolerations:
  - {key: spot, operator: Equal, value: 'true', effect: NoSchedule}
  - {key: slow, operator: Equal, value: disk}
  - {key: dedicated, operator: Equal, value: batch}
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 25
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: cache}
          topologyKey: example.com/rack
  terminationGracePeriodSeconds: 0
  priorityClassName: idle
  nodeName: node-4
status: {phase: Running, startTime: '2025-01-01T00:34:46Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-24
  namespace: default
  labels: {app: api}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '1', memory: 3Gi}
    ports:
    - {containerPort: 80, hostPort: 8080, hostIP: 192.0.2.2}
  tolerations:
  - {key: nvidia.com/gpu, operator: Exists, effect: PreferNoSchedule}
  - {key: slow, value: disk}
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-3
status: {phase: Running, startTime: '2025-01-01T00:57:01Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-25
  namespace: default
  labels: {app: api, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 3Gi}
  tolerations:
  - {operator: Exists, effect: NoSchedule}
  terminationGracePeriodSeconds: 0
  priorityClassName: normal
  nodeName: node-4
status: {phase: Running, startTime: '2025-01-01T00:04:50Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-26
  namespace: default
  labels: {app: queue, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '1', memory: 1Gi}
  tolerations:
  - {key: nvidia.com/gpu, value: '', effect: PreferNoSchedule}
  - {key: nvidia.com/gpu, value: '', effect: NoExecute}
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 72
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: api}
          topologyKey: kubernetes.io/hostname
          mismatchLabelKeys: [track]
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-1
status: {phase: Running, startTime: '2025-01-01T00:52:42Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-27
  namespace: default
  labels: {app: api, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 1Gi}
  terminationGracePeriodSeconds: 0
  priorityClassName: normal
  nodeName: node-2
status: {phase: Running, startTime: '2025-01-01T00:57:33Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-28
  namespace: team-a
  labels: {app: cache, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 1500m, memory: 1Gi}
  tolerations:
  - {operator: Exists}
  - {key: spot, operator: Equal, value: 'true'}
  terminationGracePeriodSeconds: 0
  priorityClassName: low
  nodeName: node-4
status: {phase: Running, startTime: '2025-01-01T00:41:23Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-29
  namespace: default
  labels: {app: cache, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 1500m, memory: 3Gi}
    ports:
    - {containerPort: 80, hostPort: 8080, hostIP: 192.0.2.1}
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 69
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: cache}
          matchLabelKeys: [track]
          topologyKey: kubernetes.io/hostname
          namespaces: [team-a]
      - weight: 25
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: cache}
          topologyKey: kubernetes.io/hostname
  terminationGracePeriodSeconds: 0
  priorityClassName: normal
  nodeName: node-1
status: {phase: Running, startTime: '2025-01-01T00:57:12Z'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: api-0, namespace: team-a}
spec:
  parallelism: 5
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: '3', memory: 1Gi}
      tolerations:
      - {key: dedicated, operator: Exists}
      topologySpreadConstraints:
      - labelSelector:
          matchExpressions:
          - {key: track, operator: DoesNotExist}
        topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
      - labelSelector:
          matchExpressions:
          - {key: track, operator: Exists}
        topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
      terminationGracePeriodSeconds: 0
      priorityClassName: high
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db-1, namespace: default}
spec:
  replicas: 2
  selector:
    matchLabels: {app: db, track: stable}
  template:
    metadata:
      labels: {app: db, track: stable}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: 500m, memory: 3Gi}
      tolerations:
      - {key: dedicated, operator: Exists}
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 52
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - key: app
                  operator: In
                  values: [cache, queue]
              topologyKey: topology.kubernetes.io/zone
      terminationGracePeriodSeconds: 0
      priorityClassName: patient
---
apiVersion: batch/v1
kind: Job
metadata: {name: queue-2, namespace: default}
spec:
  parallelism: 5
  template:
    metadata:
      labels: {app: queue, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: '1', memory: 512Mi}
      tolerations:
      - {key: nvidia.com/gpu, operator: Equal, value: '', effect: PreferNoSchedule}
      topologySpreadConstraints:
      - labelSelector:
          matchLabels: {app: web}
        matchLabelKeys: [track]
        topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
      terminationGracePeriodSeconds: 0
      priorityClassName: high
      restartPolicy: Never
---
apiVersion: v1
kind: Pod
metadata:
  name: web-3
  namespace: default
  labels: {app: web, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 3Gi}
  topologySpreadConstraints:
  - labelSelector:
      matchLabels: {app: web}
    topologyKey: example.com/rack
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    nodeTaintsPolicy: Ignore
  - labelSelector:
      matchExpressions:
      - key: app
        operator: NotIn
        values: [cache, api]
    topologyKey: topology.kubernetes.io/zone
    maxSkew: 4
    whenUnsatisfiable: DoNotSchedule
    minDomains: 7
    nodeAffinityPolicy: Ignore
  terminationGracePeriodSeconds: 0
  priorityClassName: high
---
apiVersion: v1
kind: Pod
metadata:
  name: db-4
  namespace: default
  labels: {app: db}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 1Gi}
  topologySpreadConstraints:
  - labelSelector:
      matchLabels: {app: queue}
    topologyKey: example.com/rack
    maxSkew: 2
    whenUnsatisfiable: DoNotSchedule
    nodeTaintsPolicy: Honor
  - labelSelector:
      matchExpressions:
      - key: app
        operator: In
        values: [api, web]
    topologyKey: kubernetes.io/hostname
    maxSkew: 1
    whenUnsatisfiable: DoNotSchedule
    nodeAffinityPolicy: Ignore
  terminationGracePeriodSeconds: 0
  priorityClassName: normal
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-5
  namespace: default
  labels: {app: cache, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 512Mi}
  tolerations:
  - {key: slow, operator: Equal, value: disk, effect: PreferNoSchedule}
  topologySpreadConstraints:
  - labelSelector:
      matchLabels: {app: cache}
    topologyKey: example.com/rack
    maxSkew: 4
    whenUnsatisfiable: ScheduleAnyway
  - labelSelector:
      matchLabels: {app: db}
    matchLabelKeys: [track]
    topologyKey: topology.kubernetes.io/zone
    maxSkew: 2
    whenUnsatisfiable: ScheduleAnyway
  terminationGracePeriodSeconds: 0
  priorityClassName: high
---
apiVersion: v1
kind: Pod
metadata:
  name: api-6
  namespace: default
  labels: {app: api, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 500m, memory: 1Gi}
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 40
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: api}
          topologyKey: kubernetes.io/hostname
          namespaces: [team-b]
      - weight: 24
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - {key: track, operator: DoesNotExist}
          topologyKey: topology.kubernetes.io/zone
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 41
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: api}
          topologyKey: kubernetes.io/hostname
      - weight: 76
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: api}
          topologyKey: kubernetes.io/hostname
  topologySpreadConstraints:
  - labelSelector:
      matchLabels: {app: api}
    topologyKey: example.com/rack
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    nodeTaintsPolicy: Ignore
  terminationGracePeriodSeconds: 0
  priorityClassName: low
---
apiVersion: v1
kind: Pod
metadata:
  name: api-7
  namespace: team-b
  labels: {app: api, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '1', memory: 512Mi}
    ports:
    - {containerPort: 80, hostPort: 80}
  tolerations:
  - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoExecute}
  topologySpreadConstraints:
  - labelSelector:
      matchLabels: {app: api}
    topologyKey: kubernetes.io/hostname
    maxSkew: 2
    whenUnsatisfiable: DoNotSchedule
    nodeAffinityPolicy: Ignore
  - labelSelector:
      matchLabels: {app: api}
    topologyKey: topology.kubernetes.io/zone
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    nodeTaintsPolicy: Ignore
  terminationGracePeriodSeconds: 0
  priorityClassName: normal
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db-8, namespace: default}
spec:
  replicas: 1
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: '1', memory: 1Gi}
      tolerations:
      - {key: node.kubernetes.io/unschedulable, value: '', effect: NoExecute}
      - {key: dedicated, value: db, effect: PreferNoSchedule}
      - {key: dedicated, operator: Exists, effect: NoSchedule}
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 85
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - key: app
                  operator: In
                  values: [web, queue, db]
              topologyKey: example.com/rack
      topologySpreadConstraints:
      - labelSelector:
          matchLabels: {app: cache}
        matchLabelKeys: [track]
        topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
      terminationGracePeriodSeconds: 0
      priorityClassName: low
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: cache-9, namespace: default}
spec:
  replicas: 2
  selector:
    matchLabels: {app: cache, track: stable}
  template:
    metadata:
      labels: {app: cache, track: stable}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: 1500m, memory: 3Gi}
      topologySpreadConstraints:
      - labelSelector:
          matchLabels: {app: cache}
        topologyKey: example.com/rack
        maxSkew: 4
        whenUnsatisfiable: DoNotSchedule
        minDomains: 2
        nodeAffinityPolicy: Ignore
      terminationGracePeriodSeconds: 0
      priorityClassName: high
---
apiVersion: batch/v1
kind: Job
metadata: {name: web-10, namespace: default}
spec:
  parallelism: 3
  template:
    metadata:
      labels: {app: web, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: '1', memory: 1Gi}
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {app: queue}
            topologyKey: example.com/rack
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 67
            podAffinityTerm:
              labelSelector:
                matchLabels: {app: db}
              matchLabelKeys: [track]
              topologyKey: topology.kubernetes.io/zone
          - weight: 59
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              namespaceSelector: {}
      terminationGracePeriodSeconds: 0
      priorityClassName: normal
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web-11, namespace: team-b}
spec:
  replicas: 8
  selector:
    matchLabels: {app: web, track: canary}
  template:
    metadata:
      labels: {app: web, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
        ports:
        - {containerPort: 80, hostPort: 80}
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions:
              - key: app
                operator: In
                values: [web]
            topologyKey: kubernetes.io/hostname
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 64
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - {key: track, operator: DoesNotExist}
              topologyKey: example.com/rack
              namespaceSelector: {}
      topologySpreadConstraints:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values: [queue]
        topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        nodeAffinityPolicy: Honor
      - labelSelector:
          matchLabels: {app: web}
        topologyKey: example.com/rack
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        nodeAffinityPolicy: Honor
        nodeTaintsPolicy: Ignore
      terminationGracePeriodSeconds: 0
      priorityClassName: high
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: api-12, namespace: default}
spec:
  replicas: 5
  selector:
    matchLabels: {app: api, track: canary}
  template:
    metadata:
      labels: {app: api, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: '1', memory: 1Gi}
      tolerations:
      - {key: spot, value: 'true'}
      - {operator: Exists}
      - {key: nvidia.com/gpu, operator: Exists}
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 89
            podAffinityTerm:
              labelSelector:
                matchLabels: {app: api}
              topologyKey: topology.kubernetes.io/zone
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 4
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - {key: track, operator: Exists}
              topologyKey: kubernetes.io/hostname
          - weight: 86
            podAffinityTerm:
              labelSelector:
                matchLabels: {app: api}
              topologyKey: kubernetes.io/hostname
              mismatchLabelKeys: [track]
      topologySpreadConstraints:
      - labelSelector:
          matchLabels: {app: api}
        matchLabelKeys: [track]
        topologyKey: example.com/rack
        maxSkew: 4
        whenUnsatisfiable: DoNotSchedule
        minDomains: 7
      terminationGracePeriodSeconds: 0
      priorityClassName: normal
