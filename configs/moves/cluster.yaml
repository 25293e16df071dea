# Four nodes that are less than half full.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata: {name: n1, labels: {pool: old}}
    status: &node {allocatable: {cpu: "8", memory: 32Gi, pods: "110"}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {pool: old}}, status: *node}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}, status: *node}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}, status: *node}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web-a
      ownerReferences: &web [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]
    spec:
      nodeName: n1
      containers: &small [{name: main, image: example.com/web, resources: {requests: {cpu: "2"}}}]
  - {apiVersion: v1, kind: Pod, metadata: {name: web-b, ownerReferences: *web}, spec: {nodeName: n2, containers: *small}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: db-0
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]
    spec:
      nodeName: n3
      containers: [{name: main, image: example.com/db, resources: {requests: {cpu: "6"}}}]
  - apiVersion: v1
    kind: Pod
    metadata:
      name: report
      annotations: {karpenter.sh/do-not-disrupt: "true"}
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: report, controller: true}]
    spec:
      nodeName: n4
      containers: [{name: main, image: example.com/report, resources: {requests: {cpu: "3"}}}]
