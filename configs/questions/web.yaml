# Two nodes, each with one of a Deployment's two pods.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: &size {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}}}
- {apiVersion: v1, kind: Node, metadata: {name: n2}, status: *size}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, uid: web}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers: &containers
        - {name: main, image: example.com/web:1, resources: {requests: {cpu: "3"}}}
- apiVersion: v1
  kind: Pod
  metadata: &web
    name: web-7d4b9-a
    labels: {app: web, pod-template-hash: 7d4b9}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9, controller: true}]
  spec: {nodeName: n1, containers: *containers}
- {apiVersion: v1, kind: Pod, metadata: {<<: *web, name: web-7d4b9-b}, spec: {nodeName: n2, containers: *containers}}
