apiVersion: v1
kind: Namespace
metadata:
  name: default
  labels: {resource.kubernetes.io/admin-access: 'true'}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu}
spec:
  selectors:
  - cel: {expression: device.driver == 'gpu.example.com'}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: nic}
spec:
  selectors:
  - cel: {expression: device.driver == 'nic.example.com'}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: link}
spec:
  selectors:
  - cel: {expression: device.driver == 'fabric.example.com'}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: seat}
spec:
  selectors:
  - cel: {expression: device.driver == 'licence.example.com'}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: some-gpu}
spec:
  selectors:
  - cel: {expression: device.driver == 'gpu.example.com'}
  - cel: {expression: 'has(device.attributes[''gpu.example.com''].ecc) && device.attributes[''gpu.example.com''].ecc'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: c}
spec: {}
status:
  allocatable: {cpu: '8', memory: 16Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-1-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-1
  pool: {name: node-1, generation: 2, resourceSliceCount: 2}
  devices:
  - name: gpu-0
    attributes:
      model: {string: a100}
      index: {int: 0}
      numa: {int: 1}
      firmware: {version: 1.10.0}
      ecc: {bool: false}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 40960Mi}
  - name: gpu-3
    attributes:
      model: {string: a100}
      index: {int: 3}
      numa: {int: 1}
      firmware: {version: 1.10.0}
      ecc: {bool: false}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
  - name: gpu-1
    attributes:
      model: {string: a100}
      index: {int: 1}
      numa: {int: 1}
      firmware: {version: 1.10.0}
      ecc: {bool: false}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
  - name: gpu-2
    attributes:
      model: {string: a100}
      index: {int: 2}
      numa: {int: 1}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: c}
spec: {}
status:
  allocatable: {cpu: '16', memory: 16Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-3-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-3
  pool: {name: node-3, generation: 2, resourceSliceCount: 1}
  devices:
  - name: gpu-1
    attributes:
      model: {string: a100}
      index: {int: 1}
      numa: {int: 0}
      firmware: {version: 1.9.0}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
  - name: gpu-0
    attributes:
      gpu.example.com/model: {string: a100}
      index: {int: 0}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-0
  labels: {kubernetes.io/hostname: node-0, topology.kubernetes.io/zone: c}
spec: {}
status:
  allocatable: {cpu: '8', memory: 16Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-0-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-0
  pool: {name: node-0, generation: 2, resourceSliceCount: 1}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 400}
      example.com/root: {string: '0'}
  - name: nic-1
    attributes:
      speed: {int: 400}
      example.com/root: {int: 1}
  - name: nic-2
    attributes:
      speed: {int: 25}
      example.com/root: {int: 1}
  - name: nic-3
    attributes:
      speed: {int: 25}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2}
spec: {}
status:
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-2-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-2
  pool: {name: node-2, generation: 2, resourceSliceCount: 1}
  devices:
  - name: gpu-4
    attributes:
      gpu.example.com/model: {string: a100}
      index: {int: 4}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '40'}
  - name: gpu-0
    attributes:
      model: {string: a100}
      index: {int: 0}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
  - name: gpu-5
    attributes:
      model: {string: a100}
      index: {int: 5}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '40'}
  - name: gpu-3
    attributes:
      gpu.example.com/model: {string: l4}
      index: {int: 3}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: false}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 24G}
      cores: {value: '40'}
  - name: gpu-1
    attributes:
      model: {string: a100}
      index: {int: 1}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '40'}
  - name: gpu-2
    attributes:
      model: {string: a100}
      index: {int: 2}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-2-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-2
  pool: {name: node-2, generation: 7, resourceSliceCount: 2}
  devices: []
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-2-nic-1}
spec:
  driver: nic.example.com
  nodeName: node-2
  pool: {name: node-2, generation: 7, resourceSliceCount: 2}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 100}
      example.com/root: {string: '1'}
  - name: nic-1
    attributes:
      speed: {int: 25}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: zone-a-link-0}
spec:
  driver: fabric.example.com
  nodeSelector:
    nodeSelectorTerms:
    - matchExpressions:
      - key: topology.kubernetes.io/zone
        operator: In
        values: [a]
  pool: {name: zone-a, generation: 7, resourceSliceCount: 1}
  devices:
  - {name: link-0}
  - {name: link-1}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: zone-c-link-0}
spec:
  driver: fabric.example.com
  nodeSelector:
    nodeSelectorTerms:
    - matchExpressions:
      - key: topology.kubernetes.io/zone
        operator: In
        values: [c]
  pool: {name: zone-c, generation: 7, resourceSliceCount: 1}
  devices:
  - {name: link-0}
  - {name: link-1}
  - {name: link-2}
  - {name: link-3}
  - {name: link-4}
  - {name: link-5}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: site-seat-0}
spec:
  driver: licence.example.com
  allNodes: true
  pool: {name: site, generation: 1, resourceSliceCount: 1}
  devices:
  - {name: seat-0}
  - {name: seat-1}
  - {name: seat-2}
  - {name: seat-3}
---
apiVersion: v1
kind: Pod
metadata: {name: running-0}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 250m, memory: 1Gi}
  nodeName: node-3
status: {phase: Running, startTime: '2025-01-01T00:08:28Z'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: running-1-held
  finalizers: [resource.kubernetes.io/delete-protection]
spec:
  devices:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu, count: 2, adminAccess: true}
status:
  allocation:
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: node-3, device: gpu-1, adminAccess: true}
      - {request: gpu, driver: gpu.example.com, pool: node-3, device: gpu-0, adminAccess: true}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-3]
  reservedFor:
  - {resource: pods, name: running-1, uid: running-1}
---
apiVersion: v1
kind: Pod
metadata: {name: running-1}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 250m, memory: 1Gi}
      claims:
      - {name: held}
  resourceClaims:
  - {name: held, resourceClaimName: running-1-held}
  nodeName: node-3
status: {phase: Running, startTime: '2025-01-01T00:15:36Z'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: running-2-held
  finalizers: [resource.kubernetes.io/delete-protection]
spec:
  devices:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu, count: 2}
status:
  allocation:
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: node-3, device: gpu-1}
      - {request: gpu, driver: gpu.example.com, pool: node-3, device: gpu-0}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-3]
  reservedFor:
  - {resource: pods, name: running-2, uid: running-2}
---
apiVersion: v1
kind: Pod
metadata: {name: running-2}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 250m, memory: 1Gi}
      claims:
      - {name: held}
  resourceClaims:
  - {name: held, resourceClaimName: running-2-held}
  nodeName: node-3
status: {phase: Running, startTime: '2025-01-01T00:52:51Z'}
---
apiVersion: v1
kind: Pod
metadata: {name: running-3}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 250m, memory: 1Gi}
  nodeName: node-0
status: {phase: Running, startTime: '2025-01-01T00:42:06Z'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: shared-0}
spec:
  devices:
    requests:
    - name: link-0
      exactly: {deviceClassName: link}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: shared-1}
spec:
  devices:
    requests:
    - name: nic-0
      exactly:
        deviceClassName: nic
        allocationMode: All
        selectors:
        - cel: {expression: '[25, 400].exists(speed, speed == device.attributes[''nic.example.com''].speed)'}
    - name: link-1
      exactly: {deviceClassName: link, count: 1}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-0-template-0}
spec:
  spec:
    devices:
      requests:
      - name: seat-0
        exactly: {deviceClassName: seat}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-0-template-1}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly: {deviceClassName: gpu, adminAccess: true}
      constraints:
      - {matchAttribute: example.com/root}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-0}
spec:
  replicas: 1
  selector:
    matchLabels: {app: work-0}
  template:
    metadata:
      labels: {app: work-0}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 100m, memory: 2Gi}
          claims:
          - {name: own-0}
          - {name: own-1}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-0-template-0}
      - {name: own-1, resourceClaimTemplateName: work-0-template-1}
      tolerations:
      - {key: dedicated, operator: Exists}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-1-template-0}
spec:
  spec:
    devices:
      requests:
      - name: link-0
        exactly: {deviceClassName: link, allocationMode: All}
      - name: seat-1
        exactly: {deviceClassName: seat, adminAccess: true}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-1}
spec:
  parallelism: 1
  template:
    metadata:
      labels: {app: work-1}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 500m, memory: 256Mi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-1-template-0}
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-2}
spec:
  replicas: 2
  selector:
    matchLabels: {app: work-2}
  template:
    metadata:
      labels: {app: work-2}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 500m, memory: 256Mi}
          claims:
          - {name: shared}
      resourceClaims:
      - {name: shared, resourceClaimName: shared-0}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-3-template-0}
spec:
  spec:
    devices:
      requests:
      - name: nic-0
        exactly: {deviceClassName: nic, count: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-3}
spec:
  replicas: 1
  selector:
    matchLabels: {app: work-3}
  template:
    metadata:
      labels: {app: work-3}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 100m, memory: 2Gi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-3-template-0}
      tolerations:
      - {key: dedicated, operator: Exists}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-4-template-0}
spec:
  spec:
    devices:
      requests:
      - name: seat-0
        exactly: {deviceClassName: seat, count: 1}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-4}
spec:
  parallelism: 1
  template:
    metadata:
      labels: {app: work-4}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 100m, memory: 256Mi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-4-template-0}
      restartPolicy: Never
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-5-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        firstAvailable:
        - name: option-0
          deviceClassName: gpu
          count: 2
          selectors:
          - cel: {expression: 'device.capacity[''gpu.example.com''].memory.isLessThan(quantity(''50G''))'}
        - name: option-1
          deviceClassName: gpu
          count: 4
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.5''))'}
      - name: gpu-1
        firstAvailable:
        - name: option-0
          deviceClassName: gpu
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].index >= 1 &&
                device.attributes[''gpu.example.com''].numa == 0'}
        - name: option-1
          deviceClassName: gpu
          count: 2
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.5''))'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-5-template-1}
spec:
  spec:
    devices:
      requests:
      - name: seat-0
        exactly: {deviceClassName: seat, count: 1}
---
apiVersion: v1
kind: Pod
metadata: {name: work-5}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      claims:
      - {name: own-0}
      - {name: own-1}
  resourceClaims:
  - {name: own-0, resourceClaimTemplateName: work-5-template-0}
  - {name: own-1, resourceClaimTemplateName: work-5-template-1}
  tolerations:
  - {key: dedicated, operator: Exists}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-6}
spec:
  parallelism: 3
  template:
    metadata:
      labels: {app: work-6}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 100m, memory: 256Mi}
      tolerations:
      - {key: dedicated, operator: Exists}
      restartPolicy: Never
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-7-template-0}
spec:
  spec:
    devices:
      requests:
      - name: seat-0
        exactly: {deviceClassName: seat, count: 2}
      - name: gpu-1
        exactly: {deviceClassName: gpu, count: 2}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-7-template-1}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly:
          deviceClassName: gpu
          count: 1
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].index % 2 ==
                1'}
          - cel: {expression: 'device.attributes[''gpu.example.com''].ecc == true'}
          - cel: {expression: 'device.attributes[''gpu.example.com''].index >= 1 &&
                device.attributes[''gpu.example.com''].numa == 0'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-7}
spec:
  replicas: 3
  selector:
    matchLabels: {app: work-7}
  template:
    metadata:
      labels: {app: work-7}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 500m, memory: 2Gi}
          claims:
          - {name: own-0}
          - {name: own-1}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-7-template-0}
      - {name: own-1, resourceClaimTemplateName: work-7-template-1}
      tolerations:
      - {key: dedicated, operator: Exists}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-8-template-0}
spec:
  spec:
    devices:
      requests:
      - name: nic-0
        exactly: {deviceClassName: nic, allocationMode: All}
---
apiVersion: v1
kind: Pod
metadata: {name: work-8}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 100m, memory: 2Gi}
      claims:
      - {name: own-0}
  resourceClaims:
  - {name: own-0, resourceClaimTemplateName: work-8-template-0}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-9-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly:
          deviceClassName: gpu
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].model.endsWith(''100'')'}
          - cel: {expression: 'cel.bind(gpu, device.attributes[''gpu.example.com''],
                gpu.numa == 1 || gpu.index < 2)'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-9-template-1}
spec:
  spec:
    devices:
      requests:
      - name: nic-0
        exactly:
          deviceClassName: nic
          count: 2
          selectors:
          - cel: {expression: 'device.attributes[''nic.example.com''].speed >= 100'}
---
apiVersion: v1
kind: Pod
metadata: {name: work-9}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 500m, memory: 2Gi}
      claims:
      - {name: own-0}
      - {name: own-1}
  resourceClaims:
  - {name: own-0, resourceClaimTemplateName: work-9-template-0}
  - {name: own-1, resourceClaimTemplateName: work-9-template-1}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-10}
spec:
  parallelism: 3
  template:
    metadata:
      labels: {app: work-10}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 100m, memory: 2Gi}
          claims:
          - {name: shared}
      resourceClaims:
      - {name: shared, resourceClaimName: shared-1}
      tolerations:
      - {key: dedicated, operator: Exists}
      restartPolicy: Never
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-11-template-0}
spec:
  spec:
    devices:
      requests:
      - name: link-0
        exactly: {deviceClassName: link, count: 1}
      - name: nic-1
        exactly: {deviceClassName: nic, count: 1}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-11}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: work-11}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 100m, memory: 256Mi}
          claims:
          - {name: shared}
          - {name: own-0}
      resourceClaims:
      - {name: shared, resourceClaimName: shared-0}
      - {name: own-0, resourceClaimTemplateName: work-11-template-0}
      tolerations:
      - {key: dedicated, operator: Exists}
      restartPolicy: Never
