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
kind: Node
metadata:
  name: node-0
  labels: {kubernetes.io/hostname: node-0, topology.kubernetes.io/zone: a, example.com/rack: r1,
    disk: ssd, generation: '7'}
spec: {}
status:
  allocatable: {cpu: '2', memory: 4Gi, pods: '110', ephemeral-storage: '95551679124'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: b, example.com/rack: r4,
    disk: hdd, generation: '3'}
spec: {}
status:
  allocatable: {cpu: '2', memory: 4Gi, pods: '8', ephemeral-storage: 20Gi, nvidia.com/gpu: '1'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels: {kubernetes.io/hostname: node-4, topology.kubernetes.io/zone: a, example.com/rack: r3,
    generation: '12'}
spec: {}
status:
  allocatable: {cpu: '2', memory: 4Gi, pods: '8', ephemeral-storage: '95551679124'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: c, example.com/rack: r0,
    disk: hdd, generation: '3'}
spec: {}
status:
  allocatable: {cpu: '16', memory: 7901348Ki, pods: '8', ephemeral-storage: '95551679124',
    nvidia.com/gpu: '1'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: c, example.com/rack: r0,
    disk: hdd, generation: '3'}
spec: {}
status:
  allocatable: {cpu: '2', memory: 16G, pods: '30', ephemeral-storage: '95551679124'}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-0
  namespace: team-b
  labels: {app: web, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      limits: {cpu: '0.25', memory: 129e6}
  runtimeClassName: sandbox
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db-1, namespace: default}
spec:
  replicas: 3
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
          requests: {memory: 1G}
      initContainers:
      - name: init-0
        image: app:1
        resources:
          requests: {cpu: 10m, memory: 700Mi}
        restartPolicy: Always
      - name: init-1
        image: app:1
        resources:
          limits: {cpu: 333m, memory: 3Gi}
---
apiVersion: batch/v1
kind: Job
metadata: {name: queue-2, namespace: team-a}
spec:
  parallelism: 1
  template:
    metadata:
      labels: {app: queue, track: stable}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          limits: {cpu: 10m, memory: 3Gi}
      runtimeClassName: sandbox
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata: {name: web-3, namespace: team-b}
spec:
  parallelism: 5
  template:
    metadata:
      labels: {app: web, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          limits: {cpu: 333m}
      initContainers:
      - name: init-0
        image: app:1
        resources:
          requests: {cpu: '1', memory: 1G}
      - name: init-1
        image: app:1
        resources:
          limits: {cpu: '2.5', memory: 3Gi}
      - name: init-2
        image: app:1
        resources:
          requests: {cpu: 10m}
      restartPolicy: Never
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db-4, namespace: team-a}
spec:
  replicas: 1
  selector:
    matchLabels: {app: db, track: canary}
  template:
    metadata:
      labels: {app: db, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: '0.25'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache-5, namespace: team-b}
spec:
  replicas: 8
  selector:
    matchLabels: {app: cache, track: canary}
  template:
    metadata:
      labels: {app: cache, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          limits: {cpu: '0', memory: 3Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db-6, namespace: default}
spec:
  replicas: 5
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
          requests: {memory: 0.1Gi}
      initContainers:
      - name: init-0
        image: app:1
        resources:
          requests: {cpu: '1', memory: 700Mi}
        restartPolicy: Always
      - name: init-1
        image: app:1
        resources:
          requests: {cpu: '2.5', memory: 700Mi, ephemeral-storage: 9Gi}
      - name: init-2
        image: app:1
        resources:
          limits: {cpu: '1', memory: 700Mi, ephemeral-storage: 1Gi, nvidia.com/gpu: '1'}
        restartPolicy: Always
---
apiVersion: v1
kind: Pod
metadata:
  name: queue-7
  namespace: team-a
  labels: {app: queue, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: '0.25', memory: 0.1Gi}
  - name: main-1
    image: app:1
    resources:
      requests: {cpu: '1', memory: 3Gi}
  runtimeClassName: sandbox
---
apiVersion: batch/v1
kind: Job
metadata: {name: db-8, namespace: default}
spec:
  parallelism: 1
  template:
    metadata:
      labels: {app: db, track: stable}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          limits: {cpu: 10m, memory: '0', nvidia.com/gpu: '1'}
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api-9, namespace: default}
spec:
  replicas: 1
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
          requests: {cpu: '0', memory: 129e6}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: api-10, namespace: team-a}
spec:
  replicas: 1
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
          requests: {cpu: '2.5', memory: 129e6}
---
apiVersion: batch/v1
kind: Job
metadata: {name: web-11, namespace: default}
spec:
  parallelism: 8
  template:
    metadata:
      labels: {app: web, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: '0.25', memory: 700Mi}
      - name: main-1
        image: app:1
        resources:
          requests: {cpu: '1', memory: 700Mi}
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache-12, namespace: default}
spec:
  replicas: 1
  selector:
    matchLabels: {app: cache}
  template:
    metadata:
      labels: {app: cache}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: '0.25', memory: 0.1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db-13, namespace: team-b}
spec:
  replicas: 8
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
          limits: {cpu: '1', memory: '0'}
      initContainers:
      - name: init-0
        image: app:1
        resources:
          requests: {cpu: '0', memory: 3Gi}
        restartPolicy: Always
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: cache-14, namespace: default}
spec:
  replicas: 3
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
          requests: {cpu: '2.5', memory: 1G}
      - name: main-1
        image: app:1
        resources:
          requests: {cpu: '0', memory: 3Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db-15, namespace: default}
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
          limits: {cpu: '2.5', memory: 0.1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: queue-16, namespace: default}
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
        image: app:1
        resources:
          requests: {cpu: 333m}
      initContainers:
      - name: init-0
        image: app:1
        resources:
          requests: {cpu: 10m}
        restartPolicy: Always
      - name: init-1
        image: app:1
        resources:
          limits: {cpu: 10m, ephemeral-storage: 1Gi, nvidia.com/gpu: '2'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: cache-17, namespace: team-a}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: cache, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: '0', memory: 129e6}
      initContainers:
      - name: init-0
        image: app:1
        resources:
          limits: {cpu: 10m, memory: 0.1Gi}
      - name: init-1
        image: app:1
        resources:
          limits: {cpu: '2.5', memory: 3Gi, nvidia.com/gpu: '1'}
        restartPolicy: Always
      - name: init-2
        image: app:1
        resources:
          limits: {cpu: '0.25', memory: 129e6}
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: queue-18, namespace: default}
spec:
  replicas: 1
  selector:
    matchLabels: {app: queue, track: canary}
  template:
    metadata:
      labels: {app: queue, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: '0', memory: '0'}
      - name: main-1
        image: app:1
        resources:
          requests: {cpu: 333m}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db-19, namespace: team-a}
spec:
  replicas: 5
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
          requests: {cpu: '0.25', memory: '0', ephemeral-storage: 9Gi}
