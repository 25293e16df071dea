# In 1.32, pods that request nothing get a balance score too.
apiVersion: v1
kind: Node
metadata:
  name: balanced
  labels: {kubernetes.io/hostname: balanced}
status:
  allocatable: {cpu: '2', memory: 4Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-heavy
  labels: {kubernetes.io/hostname: cpu-heavy}
status:
  allocatable: {cpu: '2', memory: 4Gi, pods: '110'}
---
apiVersion: v1
kind: Pod
metadata: {name: even-load}
spec:
  nodeName: balanced
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: '1', memory: 2Gi}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: uneven-load}
spec:
  nodeName: cpu-heavy
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: 1600m, memory: 400Mi}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: free-0}
spec:
  containers:
  - {name: main, image: 'registry.example/app:1'}
---
apiVersion: v1
kind: Pod
metadata: {name: free-1}
spec:
  containers:
  - {name: main, image: 'registry.example/app:1'}
---
apiVersion: v1
kind: Pod
metadata: {name: free-2}
spec:
  containers:
  - {name: main, image: 'registry.example/app:1'}
---
apiVersion: v1
kind: Pod
metadata: {name: free-3}
spec:
  containers:
  - {name: main, image: 'registry.example/app:1'}
---
apiVersion: v1
kind: Pod
metadata: {name: free-4}
spec:
  containers:
  - {name: main, image: 'registry.example/app:1'}
---
apiVersion: v1
kind: Pod
metadata: {name: free-5}
spec:
  containers:
  - {name: main, image: 'registry.example/app:1'}
---
apiVersion: v1
kind: Pod
metadata: {name: cpu-only}
spec:
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: 50m}
