# Pod-level resources are off before 1.34, so only the containers' requests count.
apiVersion: v1
kind: Node
metadata:
  name: only
  labels: {kubernetes.io/hostname: only}
status:
  allocatable: {cpu: '4', memory: 4Gi, pods: '110'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: pooled}
spec:
  replicas: 3
  selector:
    matchLabels: {app: pooled}
  template:
    metadata:
      labels: {app: pooled}
    spec:
      resources:
        requests: {cpu: 1500m}
      containers:
      - name: main
        image: registry.example/app:1
        resources:
          requests: {cpu: 100m, memory: 1Gi}
      - {name: logs, image: 'registry.example/app:1'}
---
apiVersion: v1
kind: Pod
metadata: {name: memory-from-containers}
spec:
  resources:
    requests: {cpu: 200m}
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {memory: 3Gi}
---
apiVersion: v1
kind: Pod
metadata: {name: pod-limit-only}
spec:
  resources:
    limits: {cpu: '2'}
  containers:
  - {name: main, image: 'registry.example/app:1'}
---
apiVersion: v1
kind: Pod
metadata: {name: pod-limit-with-container-request}
spec:
  resources:
    limits: {cpu: '2'}
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: 500m}
