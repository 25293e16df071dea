# Device claims are off by default before 1.34. The API server drops a pod's resourceClaims, so a claim or template that
# does not exist holds nothing back.
apiVersion: v1
kind: Node
metadata:
  name: only
  labels: {kubernetes.io/hostname: only}
status:
  allocatable: {cpu: '4', memory: 4Gi, pods: '110'}
---
apiVersion: v1
kind: Pod
metadata: {name: names-a-claim}
spec:
  containers:
  - name: main
    image: app:1
    resources:
      requests: {cpu: '1'}
      claims:
      - {name: gpu}
  resourceClaims:
  - {name: gpu, resourceClaimName: absent-claim}
---
apiVersion: v1
kind: Pod
metadata: {name: names-a-template}
spec:
  containers:
  - name: main
    image: app:1
    resources:
      requests: {cpu: '1'}
      claims:
      - {name: gpu}
  resourceClaims:
  - {name: gpu, resourceClaimTemplateName: absent-template}
---
apiVersion: v1
kind: Pod
metadata: {name: lacks-cpu}
spec:
  containers:
  - name: main
    image: app:1
    resources:
      requests: {cpu: '3'}
      claims:
      - {name: gpu}
  resourceClaims:
  - {name: gpu, resourceClaimName: absent-claim}
