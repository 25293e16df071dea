# In 1.32, in-place resize is off, so a pod holds what its spec requests, whatever its status says.
apiVersion: v1
kind: Node
metadata:
  name: shrinking
  labels: {kubernetes.io/hostname: shrinking}
status:
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata:
  name: deferred
  labels: {kubernetes.io/hostname: deferred}
status:
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata:
  name: infeasible
  labels: {kubernetes.io/hostname: infeasible}
status:
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Pod
metadata: {name: down}
spec:
  nodeName: shrinking
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: '1'}
status:
  phase: Running
  containerStatuses:
  - name: main
    image: registry.example/app:1
    imageID: ''
    ready: true
    restartCount: 0
    allocatedResources: {cpu: '3'}
    resources:
      requests: {cpu: '3'}
---
apiVersion: v1
kind: Pod
metadata: {name: up-later}
spec:
  nodeName: deferred
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: '3'}
status:
  phase: Running
  containerStatuses:
  - name: main
    image: registry.example/app:1
    imageID: ''
    ready: true
    restartCount: 0
    allocatedResources: {cpu: '1'}
    resources:
      requests: {cpu: '1'}
  conditions:
  - {type: PodResizePending, status: 'True', reason: Deferred}
---
apiVersion: v1
kind: Pod
metadata: {name: up-never}
spec:
  nodeName: infeasible
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: '9'}
status:
  phase: Running
  containerStatuses:
  - name: main
    image: registry.example/app:1
    imageID: ''
    ready: true
    restartCount: 0
    allocatedResources: {cpu: '1'}
    resources:
      requests: {cpu: '1'}
  conditions:
  - {type: PodResizePending, status: 'True', reason: Infeasible}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: newcomer}
spec:
  replicas: 2
  selector:
    matchLabels: {app: newcomer}
  template:
    metadata:
      labels: {app: newcomer}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources:
          requests: {cpu: '2', memory: 128Mi}
