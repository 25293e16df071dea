# Two nodes with GPUs, and three pods that each claim two of 80Gi.
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu}
spec:
  selectors:
    - cel: {expression: "device.driver == 'gpu.example.com'"}
---
apiVersion: v1
kind: Node
metadata: {name: large}
status:
  allocatable: {cpu: "64", memory: 512Gi, pods: "110"}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: large}
spec:
  driver: gpu.example.com
  nodeName: large
  pool: {name: large, generation: 1, resourceSliceCount: 1}
  devices:
    - {name: gpu-0, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-1, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-2, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-3, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-4, capacity: {memory: {value: 80Gi}}}
---
apiVersion: v1
kind: Node
metadata: {name: small}
status:
  allocatable: {cpu: "64", memory: 512Gi, pods: "110"}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: small}
spec:
  driver: gpu.example.com
  nodeName: small
  pool: {name: small, generation: 1, resourceSliceCount: 1}
  devices:
    - {name: gpu-0, capacity: {memory: {value: 24Gi}}}
    - {name: gpu-1, capacity: {memory: {value: 24Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: exporter}
spec:
  nodeName: small
  containers: [{name: main, image: example.com/exporter:1}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: two-large}
spec:
  spec:
    devices:
      requests:
        - name: pair
          exactly:
            deviceClassName: gpu
            count: 2
            selectors:
              - cel: {expression: "device.capacity['gpu.example.com'].memory.compareTo(quantity('80Gi')) >= 0"}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 3
  template:
    spec:
      restartPolicy: Never
      resourceClaims: [{name: gpus, resourceClaimTemplateName: two-large}]
      containers:
        - name: main
          image: example.com/train:1
          resources: {requests: {cpu: "8", memory: 64Gi}, claims: [{name: gpus}]}
