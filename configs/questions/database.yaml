# A database on two tainted SSD nodes, and a front end that is spread over two zones.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: ssd-a, labels: {kubernetes.io/hostname: ssd-a, topology.kubernetes.io/zone: a, disk: ssd}}
  spec: &reserved
    taints: [{key: dedicated, value: database, effect: NoSchedule}]
  status: &size
    allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
- apiVersion: v1
  kind: Node
  metadata: {name: ssd-b, labels: {kubernetes.io/hostname: ssd-b, topology.kubernetes.io/zone: b, disk: ssd}}
  spec: *reserved
  status: *size
- apiVersion: v1
  kind: Node
  metadata: {name: app-a, labels: {kubernetes.io/hostname: app-a, topology.kubernetes.io/zone: a}}
  status: *size
- apiVersion: v1
  kind: Node
  metadata: {name: app-b, labels: {kubernetes.io/hostname: app-b, topology.kubernetes.io/zone: b}}
  status: *size
- apiVersion: v1
  kind: Pod
  metadata: {name: reports}
  spec:
    nodeName: app-a
    containers:
    - {name: main, image: example.com/reports:1, resources: {requests: {cpu: "4"}}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    replicas: 2
    selector: {matchLabels: {app: db}}
    template:
      metadata: {labels: {app: db}}
      spec:
        nodeSelector: {disk: ssd}
        tolerations: [{key: dedicated, value: database}]
        containers:
        - {name: main, image: "postgres:17", resources: {requests: {cpu: "6", memory: 24Gi}}}
