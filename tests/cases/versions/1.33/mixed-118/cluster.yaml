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
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: sandbox
overhead:
  podFixed: {cpu: 250m, memory: 120Mi}
---
apiVersion: v1
kind: Service
metadata: {name: api}
spec:
  selector: {app: api}
  ports:
  - {port: 80}
---
apiVersion: v1
kind: Service
metadata: {name: queue}
spec:
  selector: {app: queue}
  ports:
  - {port: 80}
---
apiVersion: v1
kind: Service
metadata: {name: cache}
spec:
  selector: {app: cache}
  ports:
  - {port: 80}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: b, disk: ssd,
    generation: '7'}
spec:
  taints:
  - {key: spot, value: 'true', effect: NoExecute}
  - {key: dedicated, value: batch, effect: PreferNoSchedule}
  - {key: nvidia.com/gpu, value: '', effect: NoSchedule}
status:
  allocatable: {cpu: '2', memory: 7901348Ki, pods: '30', ephemeral-storage: 20Gi,
    nvidia.com/gpu: '1'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-6
  labels: {kubernetes.io/hostname: node-6, topology.kubernetes.io/zone: b, example.com/rack: r1,
    disk: hdd, generation: '12'}
spec: {}
status:
  allocatable: {cpu: '2', memory: 16G, pods: '110', ephemeral-storage: '95551679124',
    nvidia.com/gpu: '4'}
  images:
  - names: ['app:latest']
    sizeBytes: 40000000
  - names: ['example.com/big:1']
    sizeBytes: 900000000
  - names: ['example.com/huge:2']
    sizeBytes: 2500000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: a, example.com/rack: r0,
    disk: ssd, generation: next}
spec:
  taints:
  - {key: slow, value: disk, effect: PreferNoSchedule}
  - {key: spot, value: 'true', effect: PreferNoSchedule}
  - {key: dedicated, value: batch, effect: NoExecute}
status:
  allocatable: {cpu: '2', memory: 7901348Ki, pods: '8', ephemeral-storage: '95551679124'}
  images:
  - names: ['example.com/huge:2']
    sizeBytes: 2500000000
  - names: ['example.com/big:1']
    sizeBytes: 900000000
  - names: ['app:latest']
    sizeBytes: 40000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-0
  labels: {kubernetes.io/hostname: node-0, topology.kubernetes.io/zone: a, disk: hdd,
    generation: '3'}
spec: {}
status:
  allocatable: {cpu: '2', memory: 64Gi, pods: '30', ephemeral-storage: 20Gi}
  images:
  - names: ['example.com/big:1']
    sizeBytes: 900000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-7
  labels: {kubernetes.io/hostname: node-7, topology.kubernetes.io/zone: c, example.com/rack: r4,
    disk: hdd, generation: '7'}
spec: {}
status:
  allocatable: {cpu: '2', memory: 64Gi, pods: '30', ephemeral-storage: 20Gi, nvidia.com/gpu: '8'}
  images:
  - names: ['app:latest']
    sizeBytes: 40000000
  - names: ['example.com/huge:2']
    sizeBytes: 2500000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: a, example.com/rack: r5,
    disk: ssd}
spec:
  taints:
  - {key: slow, value: disk, effect: NoSchedule}
  - {key: dedicated, value: batch, effect: PreferNoSchedule}
status:
  allocatable: {cpu: '2', memory: 4Gi, pods: '30', ephemeral-storage: '95551679124'}
  images:
  - names: ['example.com/mid:3']
    sizeBytes: 310000000
  - names: ['example.com/huge:2']
    sizeBytes: 2500000000
  - names: ['app:latest']
    sizeBytes: 40000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-5
  labels: {kubernetes.io/hostname: node-5, topology.kubernetes.io/zone: c, example.com/rack: r3,
    disk: ssd, generation: '3'}
spec:
  taints:
  - {key: dedicated, value: batch, effect: PreferNoSchedule}
  - {key: slow, value: disk, effect: PreferNoSchedule}
status:
  allocatable: {cpu: '8', memory: 7901348Ki, pods: '110', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels: {kubernetes.io/hostname: node-4, topology.kubernetes.io/zone: c, disk: ssd,
    generation: '7'}
spec: {}
status:
  allocatable: {cpu: '16', memory: 7901348Ki, pods: '110', ephemeral-storage: '95551679124',
    nvidia.com/gpu: '1'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-8
  labels: {kubernetes.io/hostname: node-8, example.com/rack: r4, disk: hdd, generation: '7'}
spec:
  taints:
  - {key: dedicated, value: batch, effect: NoExecute}
  - {key: nvidia.com/gpu, value: '', effect: NoExecute}
status:
  allocatable: {cpu: 3920m, memory: 7901348Ki, pods: '8', ephemeral-storage: '95551679124',
    nvidia.com/gpu: '8'}
  images:
  - names: ['example.com/huge:2']
    sizeBytes: 2500000000
  - names: ['example.com/mid:3']
    sizeBytes: 310000000
  - names: ['app:latest']
    sizeBytes: 40000000
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web-0, namespace: default}
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: main-0
        image: app:latest
        resources:
          requests: {cpu: '0.25', memory: 0.1Gi}
      initContainers:
      - name: init-0
        image: example.com/huge:2
        resources:
          requests: {cpu: '0', memory: 129e6}
      tolerations:
      - {key: nvidia.com/gpu, operator: Equal, value: ''}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: disk
                operator: In
                values: [ssd]
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {app: web}
            topologyKey: topology.kubernetes.io/zone
      topologySpreadConstraints:
      - labelSelector:
          matchLabels: {app: queue}
        topologyKey: kubernetes.io/hostname
        maxSkew: 2
        whenUnsatisfiable: ScheduleAnyway
        nodeAffinityPolicy: Honor
      - labelSelector:
          matchExpressions:
          - {key: track, operator: Exists}
        topologyKey: example.com/rack
        maxSkew: 2
        whenUnsatisfiable: ScheduleAnyway
---
apiVersion: batch/v1
kind: Job
metadata: {name: web-1, namespace: team-b}
spec:
  parallelism: 3
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: main-0
        image: example.com/big:1
        resources:
          limits: {cpu: '0', memory: 1G, nvidia.com/gpu: '2'}
        ports:
        - {containerPort: 80, hostPort: 80}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 84
            preference:
              matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: NotIn
                values: [b, a]
          - weight: 38
            preference:
              matchExpressions:
              - key: generation
                operator: Gt
                values: ['3']
      restartPolicy: Never
---
apiVersion: v1
kind: Pod
metadata:
  name: web-2
  namespace: default
  labels: {app: web, track: canary}
spec:
  containers:
  - name: main-0
    image: app
    resources:
      requests: {memory: 1G}
    ports:
    - {containerPort: 80, hostPort: 80}
  nodeSelector: {disk: ssd}
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 72
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - {key: track, operator: Exists}
          topologyKey: topology.kubernetes.io/zone
  topologySpreadConstraints:
  - labelSelector:
      matchExpressions:
      - key: app
        operator: In
        values: [api]
    topologyKey: kubernetes.io/hostname
    maxSkew: 4
    whenUnsatisfiable: ScheduleAnyway
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api-3, namespace: default}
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
        image: example.com/huge:2
        resources:
          requests: {cpu: '0', memory: 700Mi}
        ports:
        - {containerPort: 80, hostPort: 80, protocol: UDP}
      tolerations:
      - {key: nvidia.com/gpu, operator: Exists}
      - {key: dedicated, operator: Equal, value: batch, effect: PreferNoSchedule}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 72
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - {key: track, operator: Exists}
              topologyKey: kubernetes.io/hostname
              namespaceSelector: {}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web-4, namespace: default}
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, track: stable}
  template:
    metadata:
      labels: {app: web, track: stable}
    spec:
      containers:
      - name: main-0
        image: example.com/mid:3
        resources:
          requests: {cpu: '2.5', memory: 0.1Gi, ephemeral-storage: 1Gi}
      topologySpreadConstraints:
      - labelSelector:
          matchLabels: {app: web}
        topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
      - labelSelector:
          matchLabels: {app: web}
        topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: api-5, namespace: default}
spec:
  replicas: 2
  selector:
    matchLabels: {app: api, track: canary}
  template:
    metadata:
      labels: {app: api, track: canary}
    spec:
      containers:
      - name: main-0
        image: example.com/huge:2
        resources:
          requests: {cpu: 333m, memory: 0.1Gi, ephemeral-storage: 1Gi}
      - name: main-1
        image: example.com/mid:3
        resources:
          limits: {cpu: '1', nvidia.com/gpu: '1'}
      tolerations:
      - {key: dedicated, operator: Exists}
      - {key: slow, operator: Equal, value: disk}
      - {key: dedicated, value: db, effect: PreferNoSchedule}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 98
            preference:
              matchFields:
              - key: metadata.name
                operator: In
                values: [node-7]
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 60
            podAffinityTerm:
              labelSelector:
                matchLabels: {app: api}
              matchLabelKeys: [track]
              topologyKey: topology.kubernetes.io/zone
              namespaceSelector:
                matchLabels: {tier: gold}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 65
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - key: app
                  operator: In
                  values: [web, db, api]
              topologyKey: kubernetes.io/hostname
          - weight: 14
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - key: app
                  operator: In
                  values: [cache, web]
              topologyKey: kubernetes.io/hostname
      topologySpreadConstraints:
      - labelSelector:
          matchLabels: {app: api}
        topologyKey: kubernetes.io/hostname
        maxSkew: 4
        whenUnsatisfiable: DoNotSchedule
        nodeAffinityPolicy: Ignore
---
apiVersion: batch/v1
kind: Job
metadata: {name: queue-6, namespace: default}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: queue, track: canary}
    spec:
      containers:
      - name: main-0
        image: example.com/huge:2
        resources:
          requests: {cpu: 10m}
        ports:
        - {containerPort: 80, hostPort: 80, hostIP: 192.0.2.1}
      - name: main-1
        image: app
        resources:
          requests: {cpu: '2.5', memory: '0'}
      tolerations:
      - {operator: Exists, effect: PreferNoSchedule}
      - {key: spot, operator: Equal, value: 'true', effect: NoExecute}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 84
            preference:
              matchExpressions:
              - {key: example.com/rack, operator: Exists}
          - weight: 21
            preference:
              matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: NotIn
                values: [b]
              - key: disk
                operator: In
                values: [hdd]
          - weight: 72
            preference:
              matchExpressions:
              - key: disk
                operator: NotIn
                values: [hdd]
      restartPolicy: Never
---
apiVersion: v1
kind: Pod
metadata:
  name: api-7
  namespace: team-b
  labels: {app: api, track: canary}
spec:
  containers:
  - name: main-0
    image: example.com/mid:3
    resources:
      requests: {cpu: 333m, memory: 700Mi}
  nodeSelector: {disk: hdd}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: generation
            operator: Gt
            values: ['8']
        - matchExpressions:
          - key: disk
            operator: In
            values: [ssd]
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 21
        preference:
          matchExpressions:
          - {key: example.com/rack, operator: DoesNotExist}
      - weight: 42
        preference:
          matchExpressions:
          - {key: disk, operator: Exists}
      - weight: 19
        preference:
          matchExpressions:
          - key: disk
            operator: NotIn
            values: [hdd]
          - {key: disk, operator: DoesNotExist}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector: {}
        topologyKey: kubernetes.io/hostname
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-8
  namespace: team-a
  labels: {app: cache, track: canary}
spec:
  containers:
  - name: main-0
    image: example.com/mid:3
    resources:
      requests: {cpu: 10m}
  tolerations:
  - {key: node.kubernetes.io/unschedulable, operator: Equal, value: '', effect: NoExecute}
  - {operator: Exists}
  - {key: slow, operator: Equal, value: disk, effect: NoExecute}
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 32
        preference:
          matchExpressions:
          - key: disk
            operator: In
            values: [hdd]
          - {key: example.com/rack, operator: Exists}
      - weight: 89
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values: [c, b]
      - weight: 32
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values: [c, a]
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 7
        podAffinityTerm:
          labelSelector:
            matchLabels: {app: api}
          topologyKey: topology.kubernetes.io/zone
      - weight: 24
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - {key: track, operator: Exists}
          topologyKey: topology.kubernetes.io/zone
          namespaces: [default]
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values: [db, api]
        topologyKey: topology.kubernetes.io/zone
  topologySpreadConstraints:
  - labelSelector:
      matchExpressions:
      - {key: track, operator: Exists}
    topologyKey: kubernetes.io/hostname
    maxSkew: 2
    whenUnsatisfiable: ScheduleAnyway
---
apiVersion: batch/v1
kind: Job
metadata: {name: cache-9, namespace: team-a}
spec:
  parallelism: 8
  template:
    metadata:
      labels: {app: cache, track: stable}
    spec:
      containers:
      - name: main-0
        image: example.com/big:1
        resources:
          requests: {cpu: 10m, memory: 0.1Gi, ephemeral-storage: 9Gi}
      tolerations:
      - {key: spot, operator: Equal, value: 'true'}
      - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoExecute}
      - {operator: Exists}
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 40
            podAffinityTerm:
              labelSelector:
                matchLabels: {app: cache}
              topologyKey: topology.kubernetes.io/zone
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db-10, namespace: default}
spec:
  replicas: 5
  selector:
    matchLabels: {app: db, track: canary}
  template:
    metadata:
      labels: {app: db, track: canary}
    spec:
      containers:
      - name: main-0
        image: app
        resources:
          requests: {cpu: 10m, memory: '0'}
      topologySpreadConstraints:
      - labelSelector:
          matchLabels: {app: web}
        topologyKey: kubernetes.io/hostname
        maxSkew: 4
        whenUnsatisfiable: ScheduleAnyway
---
apiVersion: batch/v1
kind: Job
metadata: {name: web-11, namespace: team-b}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: main-0
        image: example.com/big:1
        resources:
          limits: {memory: 700Mi, nvidia.com/gpu: '2'}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {app: web}
            topologyKey: topology.kubernetes.io/zone
            namespaceSelector:
              matchLabels: {tier: gold}
      topologySpreadConstraints:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: NotIn
            values: [api, web]
        topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
      - labelSelector:
          matchLabels: {app: web}
        topologyKey: example.com/rack
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        nodeAffinityPolicy: Ignore
        nodeTaintsPolicy: Ignore
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata: {name: db-12, namespace: default}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: db, track: stable}
    spec:
      containers:
      - name: main-0
        image: example.com/big:1
        resources:
          requests: {cpu: '0.25', memory: 700Mi}
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 66
            podAffinityTerm:
              labelSelector:
                matchLabels: {app: api}
              matchLabelKeys: [track]
              topologyKey: topology.kubernetes.io/zone
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {app: db}
            topologyKey: kubernetes.io/hostname
      topologySpreadConstraints:
      - labelSelector:
          matchExpressions:
          - {key: track, operator: Exists}
        topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Ignore
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db-13, namespace: default}
spec:
  replicas: 8
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
      - name: main-0
        image: app
        resources:
          requests: {cpu: '1', memory: 1G}
        ports:
        - {containerPort: 80, hostPort: 8080, protocol: UDP}
      initContainers:
      - name: init-0
        image: app:latest
        resources:
          requests: {cpu: '0.25', memory: 3Gi}
        restartPolicy: Always
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: generation
                operator: Gt
                values: ['8']
            - matchExpressions:
              - key: generation
                operator: Gt
                values: ['8']
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 76
            preference:
              matchExpressions:
              - key: disk
                operator: In
                values: [ssd]
              - key: topology.kubernetes.io/zone
                operator: NotIn
                values: [b]
          - weight: 70
            preference:
              matchExpressions:
              - key: disk
                operator: In
                values: [ssd]
              - {key: example.com/rack, operator: DoesNotExist}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue-14, namespace: default}
spec:
  replicas: 3
  selector:
    matchLabels: {app: queue}
  template:
    metadata:
      labels: {app: queue}
    spec:
      containers:
      - name: main-0
        image: example.com/huge:2
        resources:
          limits: {cpu: '0', memory: 1G}
      initContainers:
      - name: init-0
        image: example.com/big:1
        resources:
          requests: {memory: 700Mi}
        restartPolicy: Always
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - {key: disk, operator: Exists}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache-15, namespace: default}
spec:
  replicas: 5
  selector:
    matchLabels: {app: cache, track: stable}
  template:
    metadata:
      labels: {app: cache, track: stable}
    spec:
      containers:
      - name: main-0
        image: example.com/huge:2
        resources:
          requests: {cpu: '0', memory: 1G}
      initContainers:
      - name: init-0
        image: example.com/big:1
        resources:
          limits: {cpu: '1', memory: '0', ephemeral-storage: 1Gi}
        restartPolicy: Always
      - name: init-1
        image: app:latest
        resources:
          requests: {cpu: '0.25', memory: '0'}
      runtimeClassName: sandbox
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 57
            preference:
              matchExpressions:
              - {key: disk, operator: Exists}
              - key: generation
                operator: Gt
                values: ['3']
          - weight: 63
            preference:
              matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: NotIn
                values: [a]
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {app: db}
            topologyKey: kubernetes.io/hostname
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 16
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - key: app
                  operator: In
                  values: [queue, cache]
              topologyKey: kubernetes.io/hostname
          - weight: 22
            podAffinityTerm:
              labelSelector:
                matchLabels: {app: db}
              topologyKey: topology.kubernetes.io/zone
              mismatchLabelKeys: [track]
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {app: cache}
            topologyKey: kubernetes.io/hostname
            namespaceSelector:
              matchLabels: {kubernetes.io/metadata.name: team-b}
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 82
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - key: app
                  operator: In
                  values: [db]
              topologyKey: kubernetes.io/hostname
          - weight: 96
            podAffinityTerm:
              labelSelector:
                matchLabels: {app: cache}
              topologyKey: example.com/rack
      topologySpreadConstraints:
      - labelSelector:
          matchLabels: {app: cache}
        topologyKey: example.com/rack
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
---
apiVersion: batch/v1
kind: Job
metadata: {name: queue-16, namespace: default}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: queue}
    spec:
      containers:
      - name: main-0
        image: app
        resources:
          requests: {cpu: '0', memory: 1G}
      tolerations:
      - {operator: Exists, effect: NoSchedule}
      - {key: slow, operator: Equal, value: disk}
      - {key: dedicated, operator: Exists}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: disk, operator: Exists}
              - key: disk
                operator: In
                values: [hdd]
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 7
            preference:
              matchExpressions:
              - key: generation
                operator: Lt
                values: ['3']
              - key: topology.kubernetes.io/zone
                operator: In
                values: [c, b]
          - weight: 26
            preference:
              matchExpressions:
              - {key: disk, operator: DoesNotExist}
              - key: disk
                operator: NotIn
                values: [hdd]
          - weight: 31
            preference:
              matchFields:
              - key: metadata.name
                operator: NotIn
                values: [node-5]
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {app: queue}
            matchLabelKeys: [track]
            topologyKey: kubernetes.io/hostname
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 25
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - {key: track, operator: Exists}
              topologyKey: kubernetes.io/hostname
          - weight: 91
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - {key: track, operator: Exists}
              topologyKey: kubernetes.io/hostname
      topologySpreadConstraints:
      - labelSelector:
          matchExpressions:
          - {key: track, operator: DoesNotExist}
        topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeAffinityPolicy: Ignore
      - labelSelector:
          matchLabels: {app: queue}
        matchLabelKeys: [track]
        topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db-17, namespace: default}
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
        image: app
        resources:
          requests: {cpu: '2.5', memory: 129e6}
      tolerations:
      - {key: dedicated, operator: Equal, value: batch, effect: PreferNoSchedule}
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: topology.kubernetes.io/zone
            namespaces: [default]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 94
            podAffinityTerm:
              labelSelector:
                matchLabels: {app: db}
              topologyKey: kubernetes.io/hostname
              namespaces: [team-a, default]
          - weight: 90
            podAffinityTerm:
              labelSelector:
                matchLabels: {app: cache}
              matchLabelKeys: [track]
              topologyKey: kubernetes.io/hostname
              namespaceSelector: {}
      topologySpreadConstraints:
      - labelSelector:
          matchExpressions:
          - {key: track, operator: DoesNotExist}
        topologyKey: kubernetes.io/hostname
        maxSkew: 4
        whenUnsatisfiable: DoNotSchedule
      - labelSelector:
          matchLabels: {app: db}
        topologyKey: topology.kubernetes.io/zone
        maxSkew: 4
        whenUnsatisfiable: ScheduleAnyway
        nodeAffinityPolicy: Ignore
        nodeTaintsPolicy: Ignore
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue-18, namespace: default}
spec:
  replicas: 8
  selector:
    matchLabels: {app: queue}
  template:
    metadata:
      labels: {app: queue}
    spec:
      containers:
      - name: main-0
        image: app
        resources:
          requests: {cpu: '0', memory: 1G}
        ports:
        - {containerPort: 80, hostPort: 8080}
      tolerations:
      - {key: spot, operator: Equal, value: 'true'}
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 64
            podAffinityTerm:
              labelSelector: {}
              topologyKey: topology.kubernetes.io/zone
      topologySpreadConstraints:
      - labelSelector:
          matchLabels: {app: queue}
        topologyKey: topology.kubernetes.io/zone
        maxSkew: 4
        whenUnsatisfiable: ScheduleAnyway
---
apiVersion: batch/v1
kind: Job
metadata: {name: api-19, namespace: default}
spec:
  parallelism: 1
  template:
    metadata:
      labels: {app: api, track: canary}
    spec:
      containers:
      - name: main-0
        image: example.com/huge:2
        resources:
          requests: {cpu: '0'}
      initContainers:
      - name: init-0
        image: example.com/big:1
        resources:
          requests: {cpu: '0.25', memory: '0'}
      - name: init-1
        image: example.com/big:1
        resources:
          requests: {cpu: 10m, memory: 1G}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: generation
                operator: Lt
                values: ['8']
              - key: disk
                operator: In
                values: [hdd]
      restartPolicy: Never
