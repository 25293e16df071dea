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
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-0}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-0
    allocatable: {count: 8}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-1
    allocatable: {count: 8}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-2}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-2
    allocatable: {count: 8}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-3}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-3
    allocatable: {count: 8}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-4}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-4
    allocatable: {count: 8}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-5}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-5
    allocatable: {count: 8}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-6}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-6
    allocatable: {count: 8}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-7}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-7
    allocatable: {count: 8}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-8}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-8
    allocatable: {count: 1}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-9}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-9
    allocatable: {count: 8}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-10}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-10
    allocatable: {count: 8}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-11}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-11
    allocatable: {count: 2}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-12}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-12
    allocatable: {count: 2}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-13}
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-13
    allocatable: {count: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: node-0
  labels: {kubernetes.io/hostname: node-0, example.com/rack: r3, disk: hdd, generation: next}
spec: {}
status:
  allocatable: {cpu: '8', memory: 7901348Ki, pods: '110', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-13
  labels: {kubernetes.io/hostname: node-13, topology.kubernetes.io/zone: c, example.com/rack: r1,
    disk: hdd, generation: '7'}
spec: {}
status:
  allocatable: {cpu: '16', memory: 16G, pods: '110', ephemeral-storage: '95551679124'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-6
  labels: {kubernetes.io/hostname: node-6, topology.kubernetes.io/zone: b, example.com/rack: r1,
    disk: ssd, generation: next}
spec: {}
status:
  allocatable: {cpu: '8', memory: 4Gi, pods: '8', ephemeral-storage: '95551679124'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-11
  labels: {kubernetes.io/hostname: node-11, topology.kubernetes.io/zone: b, example.com/rack: r4,
    disk: ssd, generation: '7'}
spec: {}
status:
  allocatable: {cpu: '8', memory: 64Gi, pods: '110', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, example.com/rack: r2, disk: hdd, generation: '12'}
spec: {}
status:
  allocatable: {cpu: 3920m, memory: 7901348Ki, pods: '8', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: b, example.com/rack: r4,
    generation: next}
spec: {}
status:
  allocatable: {cpu: '2', memory: 64Gi, pods: '30', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: c, example.com/rack: r4,
    disk: ssd, generation: next}
spec: {}
status:
  allocatable: {cpu: '16', memory: 16G, pods: '8', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-10
  labels: {kubernetes.io/hostname: node-10, topology.kubernetes.io/zone: b, example.com/rack: r3,
    disk: ssd, generation: next}
spec: {}
status:
  allocatable: {cpu: 3920m, memory: 4Gi, pods: '110', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels: {kubernetes.io/hostname: node-4, topology.kubernetes.io/zone: b, generation: '3'}
spec: {}
status:
  allocatable: {cpu: '2', memory: 16G, pods: '8', ephemeral-storage: '95551679124'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-8
  labels: {kubernetes.io/hostname: node-8, example.com/rack: r0, disk: ssd, generation: '7'}
spec: {}
status:
  allocatable: {cpu: 3920m, memory: 64Gi, pods: '8', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-7
  labels: {kubernetes.io/hostname: node-7, topology.kubernetes.io/zone: c, disk: ssd,
    generation: '7'}
spec: {}
status:
  allocatable: {cpu: '16', memory: 4Gi, pods: '8', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-5
  labels: {kubernetes.io/hostname: node-5, topology.kubernetes.io/zone: b, example.com/rack: r2,
    disk: ssd, generation: '3'}
spec: {}
status:
  allocatable: {cpu: '2', memory: 16G, pods: '30', ephemeral-storage: '95551679124'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-9
  labels: {kubernetes.io/hostname: node-9, topology.kubernetes.io/zone: c, example.com/rack: r1,
    disk: hdd, generation: '7'}
spec: {}
status:
  allocatable: {cpu: '8', memory: 4Gi, pods: '8', ephemeral-storage: 20Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-12
  labels: {kubernetes.io/hostname: node-12, topology.kubernetes.io/zone: a, example.com/rack: r3,
    disk: ssd, generation: '7'}
spec: {}
status:
  allocatable: {cpu: 3920m, memory: 7901348Ki, pods: '110', ephemeral-storage: '95551679124'}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-30
  labels: {topology.kubernetes.io/zone: a__c}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-30}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-30
  namespace: team-b
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-30
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-0
  namespace: team-b
  labels: {app: db, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 50m, memory: 64Mi}
  nodeSelector: {disk: ssd}
  volumes:
  - name: v0
    persistentVolumeClaim: {claimName: data-30}
  nodeName: node-1
status: {phase: Running, startTime: '2025-01-01T00:04:27Z'}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-33, namespace: default}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-1
  namespace: default
  labels: {app: queue}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 100m, memory: 300Mi}
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 71
        preference:
          matchExpressions:
          - {key: disk, operator: Exists}
  volumes:
  - name: v0
    persistentVolumeClaim: {claimName: data-33}
  nodeName: node-4
status: {phase: Running, startTime: '2025-01-01T00:28:47Z'}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-35
  labels: {topology.kubernetes.io/zone: a}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-35}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-35
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-35
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-2
  namespace: default
  labels: {app: api}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 300m, memory: 300Mi}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: disk
            operator: NotIn
            values: [ssd]
          - key: generation
            operator: Gt
            values: ['8']
        - matchExpressions:
          - {key: disk, operator: DoesNotExist}
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values: [a, c]
  volumes:
  - name: v0
    persistentVolumeClaim: {claimName: data-35}
  nodeName: node-3
status: {phase: Running, startTime: '2025-01-01T00:37:30Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-3
  namespace: team-a
  labels: {app: queue}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 50m, memory: 64Mi}
  nodeName: node-3
status: {phase: Running, startTime: '2025-01-01T00:47:25Z'}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-39
  labels: {topology.kubernetes.io/zone: b}
spec:
  accessModes: [ReadWriteOncePod]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-39}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-39
  namespace: team-a
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOncePod]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-39
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-4
  namespace: team-a
  labels: {app: cache}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 100m, memory: 64Mi}
  volumes:
  - name: v0
    persistentVolumeClaim: {claimName: data-39}
  nodeName: node-13
status: {phase: Running, startTime: '2025-01-01T00:03:17Z'}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-42
  labels: {}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-42}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-42
  namespace: team-a
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-42
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-5
  namespace: team-a
  labels: {app: cache, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 100m, memory: 64Mi}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - {key: disk, operator: Exists}
          - key: topology.kubernetes.io/zone
            operator: In
            values: [b, c]
  volumes:
  - name: v0
    persistentVolumeClaim: {claimName: data-42}
  nodeName: node-2
status: {phase: Running, startTime: '2025-01-01T00:57:00Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-6
  namespace: default
  labels: {app: api, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 50m, memory: 300Mi}
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 94
        preference:
          matchExpressions:
          - key: disk
            operator: NotIn
            values: [nvme]
      - weight: 41
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values: [b]
          - key: generation
            operator: Lt
            values: ['8']
  nodeName: node-5
status: {phase: Running, startTime: '2025-01-01T00:26:43Z'}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-46, namespace: team-a}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-7
  namespace: team-a
  labels: {app: web, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 50m, memory: 64Mi}
  volumes:
  - name: v0
    persistentVolumeClaim: {claimName: data-46}
  nodeName: node-0
status: {phase: Running, startTime: '2025-01-01T00:13:06Z'}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-48
  labels: {}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-48}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values: [b, c]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-48
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-48
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-8
  namespace: default
  labels: {app: web, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 300m, memory: 64Mi}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: disk
            operator: In
            values: [hdd]
          - key: generation
            operator: Gt
            values: ['3']
        - matchExpressions:
          - {key: disk, operator: Exists}
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 90
        preference:
          matchExpressions:
          - {key: disk, operator: Exists}
          - key: disk
            operator: In
            values: [nvme]
      - weight: 78
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values: [a]
          - key: generation
            operator: Gt
            values: ['8']
      - weight: 30
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values: [b, a]
          - key: disk
            operator: NotIn
            values: [ssd]
  volumes:
  - name: v0
    persistentVolumeClaim: {claimName: data-48}
  nodeName: node-11
status: {phase: Running, startTime: '2025-01-01T00:49:02Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-9
  namespace: team-a
  labels: {app: web, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 100m, memory: 64Mi}
  nodeName: node-2
status: {phase: Running, startTime: '2025-01-01T00:01:43Z'}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-52
  labels: {}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-52}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [node-1, node-6]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-52
  namespace: team-a
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-52
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-10
  namespace: team-a
  labels: {app: api, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 100m, memory: 300Mi}
  volumes:
  - name: v0
    persistentVolumeClaim: {claimName: data-52}
  nodeName: node-5
status: {phase: Running, startTime: '2025-01-01T00:33:09Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-11
  namespace: default
  labels: {app: queue, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 50m, memory: 300Mi}
  nodeName: node-8
status: {phase: Running, startTime: '2025-01-01T00:47:03Z'}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-12
  namespace: default
  labels: {app: queue}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 50m, memory: 64Mi}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: NotIn
            values: [node-12]
        - matchExpressions:
          - {key: example.com/rack, operator: DoesNotExist}
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values: [a, b]
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 90
        preference:
          matchFields:
          - key: metadata.name
            operator: NotIn
            values: [node-10]
      - weight: 75
        preference:
          matchExpressions:
          - key: disk
            operator: In
            values: [hdd]
  nodeName: node-0
status: {phase: Running, startTime: '2025-01-01T00:00:26Z'}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-57
  labels: {topology.kubernetes.io/zone: a__c}
spec:
  accessModes: [ReadWriteOncePod]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-57}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-57
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOncePod]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-57
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-13
  namespace: default
  labels: {app: api}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 50m, memory: 64Mi}
  volumes:
  - name: v0
    persistentVolumeClaim: {claimName: data-57}
  nodeName: node-9
status: {phase: Running, startTime: '2025-01-01T00:07:11Z'}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-60
  labels: {}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-60}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-60
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-60
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-62
  labels: {topology.kubernetes.io/zone: a__c}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-62}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-62
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-62
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: queue-0
  namespace: default
  labels: {app: queue, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 50m, memory: 64Mi}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values: [b, c]
  volumes:
  - name: v0
    persistentVolumeClaim: {claimName: data-60}
  - name: v1
    persistentVolumeClaim: {claimName: data-62}
---
apiVersion: batch/v1
kind: Job
metadata: {name: cache-1, namespace: default}
spec:
  parallelism: 8
  template:
    metadata:
      labels: {app: cache, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: 100m, memory: 300Mi}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: generation
                operator: Lt
                values: ['8']
              - key: disk
                operator: NotIn
                values: [hdd]
      restartPolicy: Never
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-66
  labels: {}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-66}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-66
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-66
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-68
  labels: {}
spec:
  accessModes: [ReadWriteOncePod]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-68}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values: [c, a]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-68
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOncePod]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-68
status: {phase: Bound}
---
apiVersion: batch/v1
kind: Job
metadata: {name: db-2, namespace: default}
spec:
  parallelism: 5
  template:
    metadata:
      labels: {app: db, track: stable}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: 300m, memory: 64Mi}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 90
            preference:
              matchExpressions:
              - {key: example.com/rack, operator: Exists}
              - key: disk
                operator: NotIn
                values: [ssd]
      volumes:
      - name: v0
        persistentVolumeClaim: {claimName: data-66}
      - name: v1
        persistentVolumeClaim: {claimName: data-68}
      restartPolicy: Never
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-71
  labels: {topology.kubernetes.io/zone: b}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-71}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-71
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-71
status: {phase: Bound}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache-3, namespace: default}
spec:
  replicas: 2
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
          requests: {cpu: 50m, memory: 64Mi}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 2
            preference:
              matchExpressions:
              - key: generation
                operator: Gt
                values: ['8']
          - weight: 47
            preference:
              matchExpressions:
              - {key: disk, operator: DoesNotExist}
              - key: topology.kubernetes.io/zone
                operator: In
                values: [c, b]
      volumes:
      - name: v0
        persistentVolumeClaim: {claimName: data-71}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-74
  labels: {}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-74}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values: [c]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-74
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-74
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-76, namespace: default}
spec:
  accessModes: [ReadWriteOncePod]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata: {name: api-4, namespace: default}
spec:
  parallelism: 1
  template:
    metadata:
      labels: {app: api, track: stable}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: 50m, memory: 300Mi}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: disk
                operator: In
                values: [ssd]
              - key: topology.kubernetes.io/zone
                operator: NotIn
                values: [b, a]
      volumes:
      - name: v0
        persistentVolumeClaim: {claimName: data-74}
      - name: v1
        persistentVolumeClaim: {claimName: data-76}
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web-5, namespace: default}
spec:
  replicas: 2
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
          requests: {cpu: 100m, memory: 300Mi}
      nodeSelector: {disk: ssd}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 12
            preference:
              matchFields:
              - key: metadata.name
                operator: In
                values: [node-0]
---
apiVersion: batch/v1
kind: Job
metadata: {name: db-6, namespace: default}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: db, track: stable}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: 300m, memory: 300Mi}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: generation
                operator: Lt
                values: ['8']
              - key: topology.kubernetes.io/zone
                operator: In
                values: [a]
      restartPolicy: Never
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-80
  labels: {}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-80}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-80
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-80
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-82
  labels: {}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-82}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [node-4]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-82
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-82
status: {phase: Bound}
---
apiVersion: batch/v1
kind: Job
metadata: {name: db-7, namespace: default}
spec:
  parallelism: 5
  template:
    metadata:
      labels: {app: db, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: 300m, memory: 300Mi}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 3
            preference:
              matchExpressions:
              - key: generation
                operator: Gt
                values: ['8']
              - key: topology.kubernetes.io/zone
                operator: NotIn
                values: [b]
      volumes:
      - name: v0
        persistentVolumeClaim: {claimName: data-80}
      - name: v1
        persistentVolumeClaim: {claimName: data-82}
      restartPolicy: Never
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-85
  labels: {}
spec:
  accessModes: [ReadWriteOncePod]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-85}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [node-2]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-85
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOncePod]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-85
status: {phase: Bound}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api-8, namespace: default}
spec:
  replicas: 5
  selector:
    matchLabels: {app: api, track: stable}
  template:
    metadata:
      labels: {app: api, track: stable}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: 100m, memory: 300Mi}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 54
            preference:
              matchExpressions:
              - key: generation
                operator: Lt
                values: ['3']
          - weight: 65
            preference:
              matchExpressions:
              - key: generation
                operator: Lt
                values: ['8']
              - key: disk
                operator: NotIn
                values: [ssd]
          - weight: 88
            preference:
              matchFields:
              - key: metadata.name
                operator: In
                values: [node-0]
      volumes:
      - name: v0
        persistentVolumeClaim: {claimName: data-85}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-88
  labels: {}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-88}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [node-12]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-88
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-88
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: api-9
  namespace: default
  labels: {app: api, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 50m, memory: 300Mi}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: disk
            operator: In
            values: [ssd]
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 78
        preference:
          matchExpressions:
          - key: generation
            operator: Gt
            values: ['8']
      - weight: 16
        preference:
          matchExpressions:
          - {key: disk, operator: Exists}
          - key: disk
            operator: In
            values: [nvme]
  volumes:
  - name: v0
    persistentVolumeClaim: {claimName: data-88}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-91
  labels: {}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-91}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [node-13]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-91
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-91
status: {phase: Bound}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue-10, namespace: default}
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
          requests: {cpu: 50m, memory: 300Mi}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: generation
                operator: Gt
                values: ['3']
              - key: topology.kubernetes.io/zone
                operator: In
                values: [b]
      volumes:
      - name: v0
        persistentVolumeClaim: {claimName: data-91}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-94
  labels: {}
spec:
  accessModes: [ReadWriteOncePod]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-94}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [node-2]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-94
  namespace: team-a
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOncePod]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-94
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-96
  labels: {topology.kubernetes.io/zone: a__c}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-96}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-96
  namespace: team-a
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-96
status: {phase: Bound}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web-11, namespace: team-a}
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: 50m, memory: 300Mi}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: generation
                operator: Lt
                values: ['8']
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 73
            preference:
              matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: NotIn
                values: [a, c]
          - weight: 18
            preference:
              matchExpressions:
              - key: generation
                operator: Gt
                values: ['3']
          - weight: 32
            preference:
              matchExpressions:
              - key: generation
                operator: Gt
                values: ['3']
              - {key: disk, operator: DoesNotExist}
      volumes:
      - name: v0
        persistentVolumeClaim: {claimName: data-94}
      - name: v1
        persistentVolumeClaim: {claimName: data-96}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-99
  labels: {}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-99}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values: [c, b]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-99
  namespace: default
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-99
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: api-12
  namespace: default
  labels: {app: api, track: canary}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 300m, memory: 64Mi}
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 11
        preference:
          matchFields:
          - key: metadata.name
            operator: In
            values: [node-10]
      - weight: 29
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values: [a, c]
          - key: generation
            operator: Lt
            values: ['3']
  volumes:
  - name: v0
    persistentVolumeClaim: {claimName: data-99}
---
apiVersion: v1
kind: Pod
metadata:
  name: queue-13
  namespace: default
  labels: {app: queue}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 300m, memory: 64Mi}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: disk
            operator: NotIn
            values: [hdd]
          - {key: example.com/rack, operator: DoesNotExist}
        - matchExpressions:
          - key: disk
            operator: NotIn
            values: [nvme]
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values: [a, b]
---
apiVersion: batch/v1
kind: Job
metadata: {name: db-14, namespace: default}
spec:
  parallelism: 1
  template:
    metadata:
      labels: {app: db, track: canary}
    spec:
      containers:
      - name: main-0
        image: app:1
        resources:
          requests: {cpu: 300m, memory: 300Mi}
      nodeSelector: {disk: hdd}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: generation
                operator: Gt
                values: ['8']
              - key: disk
                operator: In
                values: [ssd]
            - matchFields:
              - key: metadata.name
                operator: NotIn
                values: [node-6]
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 84
            preference:
              matchFields:
              - key: metadata.name
                operator: NotIn
                values: [node-0]
          - weight: 62
            preference:
              matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: NotIn
                values: [c, b]
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db-15, namespace: team-b}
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
          requests: {cpu: 50m, memory: 300Mi}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 67
            preference:
              matchExpressions:
              - {key: example.com/rack, operator: DoesNotExist}
          - weight: 35
            preference:
              matchExpressions:
              - {key: example.com/rack, operator: Exists}
              - key: disk
                operator: NotIn
                values: [hdd]
          - weight: 3
            preference:
              matchExpressions:
              - key: disk
                operator: In
                values: [nvme]
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-105
  labels: {}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: data-105}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values: [a]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-105
  namespace: team-b
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests: {storage: 1Gi}
  volumeName: data-105
status: {phase: Bound}
---
apiVersion: batch/v1
kind: Job
metadata: {name: queue-16, namespace: team-b}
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
          requests: {cpu: 100m, memory: 300Mi}
      nodeSelector: {disk: hdd}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 82
            preference:
              matchExpressions:
              - {key: disk, operator: Exists}
              - key: topology.kubernetes.io/zone
                operator: In
                values: [a, c]
          - weight: 86
            preference:
              matchExpressions:
              - {key: example.com/rack, operator: Exists}
              - key: topology.kubernetes.io/zone
                operator: In
                values: [a, c]
      volumes:
      - name: v0
        persistentVolumeClaim: {claimName: data-105}
      restartPolicy: Never
---
apiVersion: v1
kind: Pod
metadata:
  name: web-17
  namespace: default
  labels: {app: web, track: stable}
spec:
  containers:
  - name: main-0
    image: app:1
    resources:
      requests: {cpu: 50m, memory: 64Mi}
