# Two nodes of 8 GPUs, and two teams that own 8 each and lend each other what they do not use.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata: {name: gpu-1}
    status: &node {allocatable: {cpu: "96", memory: 768Gi, pods: "110", nvidia.com/gpu: "8"}}
  - {apiVersion: v1, kind: Node, metadata: {name: gpu-2}, status: *node}
  - {apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: h100}}
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata: {name: speech}
    spec: &team
      cohortName: research
      namespaceSelector: {}
      preemption: {reclaimWithinCohort: Any}
      resourceGroups:
        - coveredResources: [nvidia.com/gpu]
          flavors:
            - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}
  - {apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: vision}, spec: *team}
  - {apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: speech}, spec: {clusterQueue: speech}}
  - {apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: vision}, spec: {clusterQueue: vision}}

  # The vision team runs one pod, for at most two hours.
  - apiVersion: v1
    kind: Pod
    metadata:
      name: notebook
      labels: {kueue.x-k8s.io/queue-name: vision, kueue.x-k8s.io/max-exec-time-seconds: "7200"}
    spec:
      nodeName: gpu-1
      containers: [{name: main, image: example.com/notebook, resources: {limits: {nvidia.com/gpu: 4}}}]
