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
  - cel: {expression: 'device.attributes[''gpu.example.com''].model.endsWith(''100'')'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: c}
spec: {}
status:
  allocatable: {cpu: '4', memory: 64Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-1-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-1
  pool: {name: node-1, generation: 7, resourceSliceCount: 1}
  devices:
  - name: gpu-2
    attributes:
      model: {string: l4}
      index: {int: 2}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 24G}
      cores: {value: '108'}
  - name: gpu-3
    attributes:
      gpu.example.com/model: {string: l4}
      index: {int: 3}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 24G}
      cores: {value: '108'}
  - name: gpu-4
    attributes:
      model: {string: l4}
      index: {int: 4}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 24G}
      cores: {value: '108'}
  - name: gpu-0
    attributes:
      gpu.example.com/model: {string: h100}
      index: {int: 0}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '40'}
  - name: gpu-1
    attributes:
      model: {string: h100}
      index: {int: 1}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '108'}
  - name: gpu-5
    attributes:
      model: {string: l4}
      index: {int: 5}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
    capacity:
      memory: {value: 24G}
      cores: {value: '40'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-1-gpu-1}
spec:
  driver: gpu.example.com
  nodeName: node-1
  pool: {name: node-1, generation: 6, resourceSliceCount: 2}
  devices:
  - {name: gpu-0}
  - {name: gpu-1}
  - {name: gpu-2}
  - {name: gpu-3}
  - {name: gpu-4}
  - {name: gpu-5}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-1-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-1
  pool: {name: node-1, generation: 7, resourceSliceCount: 1}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 25}
  - name: nic-1
    attributes:
      speed: {int: 25}
      example.com/root: {string: '0'}
  - name: nic-2
    attributes:
      speed: {int: 400}
      example.com/root: {string: '0'}
  - name: nic-3
    attributes:
      speed: {int: 400}
      example.com/root: {int: 1}
---
apiVersion: v1
kind: Node
metadata:
  name: node-0
  labels: {kubernetes.io/hostname: node-0}
spec: {}
status:
  allocatable: {cpu: '4', memory: 64Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-0-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-0
  pool: {name: node-0, generation: 6, resourceSliceCount: 2}
  devices:
  - {name: gpu-0}
  - {name: gpu-1}
  - {name: gpu-2}
  - {name: gpu-3}
  - {name: gpu-4}
  - {name: gpu-5}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-0-gpu-1}
spec:
  driver: gpu.example.com
  nodeName: node-0
  pool: {name: node-0, generation: 7, resourceSliceCount: 1}
  devices:
  - name: gpu-2
    attributes:
      model: {string: a100}
      index: {int: 2}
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
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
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
  - name: gpu-1
    attributes:
      gpu.example.com/model: {string: a100}
      index: {int: 1}
      numa: {int: 1}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '40'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: b}
spec: {}
status:
  allocatable: {cpu: '4', memory: 64Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-2-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-2
  pool: {name: node-2, generation: 2, resourceSliceCount: 1}
  devices:
  - name: gpu-1
    attributes:
      gpu.example.com/model: {string: t4}
      index: {int: 1}
      numa: {int: 1}
      firmware: {version: 1.9.0}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 16Gi}
      cores: {value: '40'}
  - name: gpu-2
    attributes:
      model: {string: t4}
      index: {int: 2}
      numa: {int: 1}
      firmware: {version: 1.9.0}
      ecc: {bool: false}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 16Gi}
      cores: {value: '108'}
  - name: gpu-0
    attributes:
      gpu.example.com/model: {string: t4}
      index: {int: 0}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 16Gi}
      cores: {value: '40'}
  - name: gpu-3
    attributes:
      gpu.example.com/model: {string: t4}
      index: {int: 3}
      numa: {int: 1}
      firmware: {version: 1.9.0}
      ecc: {bool: false}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 16Gi}
      cores: {value: '108'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-2-gpu-1}
spec:
  driver: gpu.example.com
  nodeName: node-2
  pool: {name: node-2, generation: 1, resourceSliceCount: 2}
  devices:
  - {name: gpu-0}
  - {name: gpu-1}
  - {name: gpu-2}
  - {name: gpu-3}
  - {name: gpu-4}
  - {name: gpu-5}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-2-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-2
  pool: {name: node-2, generation: 2, resourceSliceCount: 1}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 25}
      example.com/root: {string: '1'}
  - name: nic-1
    attributes:
      speed: {int: 100}
      example.com/root: {string: '0'}
  - name: nic-2
    attributes:
      speed: {int: 25}
      example.com/root: {string: '1'}
  - name: nic-3
    attributes:
      speed: {int: 25}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: a}
spec: {}
status:
  allocatable: {cpu: '16', memory: 64Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-3-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-3
  pool: {name: node-3, generation: 7, resourceSliceCount: 1}
  devices:
  - name: gpu-3
    attributes:
      gpu.example.com/model: {string: h100}
      index: {int: 3}
      numa: {int: 0}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '40'}
  - name: gpu-2
    attributes:
      model: {string: l4}
      index: {int: 2}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: false}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 24G}
      cores: {value: '108'}
  - name: gpu-1
    attributes:
      model: {string: h100}
      index: {int: 1}
      numa: {int: 1}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '40'}
  - name: gpu-0
    attributes:
      model: {string: l4}
      index: {int: 0}
      numa: {int: 1}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 24G}
      cores: {value: '108'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-3-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-3
  pool: {name: node-3, generation: 1, resourceSliceCount: 2}
  devices:
  - {name: nic-0}
  - {name: nic-1}
  - {name: nic-2}
  - {name: nic-3}
  - {name: nic-4}
  - {name: nic-5}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-3-nic-1}
spec:
  driver: nic.example.com
  nodeName: node-3
  pool: {name: node-3, generation: 2, resourceSliceCount: 1}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 400}
  - name: nic-1
    attributes:
      speed: {int: 100}
      example.com/root: {string: '0'}
  - name: nic-2
    attributes:
      speed: {int: 100}
      example.com/root: {string: '0'}
  - name: nic-3
    attributes:
      speed: {int: 100}
      example.com/root: {string: '0'}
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
  pool: {name: zone-c, generation: 2, resourceSliceCount: 1}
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
metadata: {name: zone-c-link-1}
spec:
  driver: fabric.example.com
  nodeSelector:
    nodeSelectorTerms:
    - matchExpressions:
      - key: topology.kubernetes.io/zone
        operator: In
        values: [c]
  pool: {name: zone-c, generation: 1, resourceSliceCount: 1}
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
metadata: {name: zone-b-link-0}
spec:
  driver: fabric.example.com
  nodeSelector:
    nodeSelectorTerms:
    - matchExpressions:
      - key: topology.kubernetes.io/zone
        operator: In
        values: [b]
  pool: {name: zone-b, generation: 7, resourceSliceCount: 1}
  devices:
  - {name: link-0}
  - {name: link-1}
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
  pool: {name: zone-a, generation: 1, resourceSliceCount: 1}
  devices:
  - {name: link-0}
  - {name: link-1}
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
---
apiVersion: v1
kind: Pod
metadata: {name: running-0}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: '1', memory: 1Gi}
  nodeName: node-2
status: {phase: Running, startTime: '2025-01-01T00:40:52Z'}
---
apiVersion: v1
kind: Pod
metadata: {name: running-1}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: '1', memory: 1Gi}
  nodeName: node-0
status: {phase: Running, startTime: '2025-01-01T00:25:27Z'}
---
apiVersion: v1
kind: Pod
metadata: {name: running-2}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: '1', memory: 1Gi}
  nodeName: node-1
status: {phase: Running, startTime: '2025-01-01T00:12:15Z'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: running-3-held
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
      - {request: gpu, driver: gpu.example.com, pool: node-3, device: gpu-3}
      - {request: gpu, driver: gpu.example.com, pool: node-3, device: gpu-2}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-3]
  reservedFor:
  - {resource: pods, name: running-3, uid: running-3}
---
apiVersion: v1
kind: Pod
metadata: {name: running-3}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: '1', memory: 1Gi}
      claims:
      - {name: held}
  resourceClaims:
  - {name: held, resourceClaimName: running-3-held}
  nodeName: node-3
status: {phase: Running, startTime: '2025-01-01T00:24:15Z'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: shared-0
  finalizers: [resource.kubernetes.io/delete-protection]
spec:
  devices:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu, count: 1, adminAccess: true}
status:
  allocation:
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: node-1, device: gpu-5, adminAccess: true}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-1]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: shared-1}
spec:
  devices:
    requests:
    - name: gpu-0
      exactly:
        deviceClassName: some-gpu
        count: 3
        selectors:
        - cel: {expression: 'device.attributes[''gpu.example.com''].index < 2 || device.attributes[''gpu.example.com''].model
              > 1'}
        adminAccess: true
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: shared-2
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
      - {request: gpu, driver: gpu.example.com, pool: node-3, device: gpu-0}
      - {request: gpu, driver: gpu.example.com, pool: node-3, device: gpu-1}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-3]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: shared-3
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
      - {request: gpu, driver: gpu.example.com, pool: node-0, device: gpu-0}
      - {request: gpu, driver: gpu.example.com, pool: node-0, device: gpu-3}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-0]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-0-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        firstAvailable:
        - name: option-0
          deviceClassName: gpu
          count: 1
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].model.matches(''^[a-z]4$'')'}
        - name: option-1
          deviceClassName: gpu
          allocationMode: All
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].model == ''a100'''}
      - name: link-1
        exactly: {deviceClassName: link, count: 2}
      constraints:
      - {matchAttribute: gpu.example.com/numa}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-0}
spec:
  replicas: 3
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
          requests: {cpu: 500m, memory: 256Mi}
          claims:
          - {name: shared}
          - {name: own-0}
      resourceClaims:
      - {name: shared, resourceClaimName: shared-2}
      - {name: own-0, resourceClaimTemplateName: work-0-template-0}
      nodeSelector: {kubernetes.io/hostname: node-3}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-1-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly: {deviceClassName: gpu, count: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-1}
spec:
  replicas: 3
  selector:
    matchLabels: {app: work-1}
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
      tolerations:
      - {key: dedicated, operator: Exists}
---
apiVersion: v1
kind: Pod
metadata: {name: work-2}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 1500m, memory: 2Gi}
      claims:
      - {name: shared}
  resourceClaims:
  - {name: shared, resourceClaimName: shared-1}
  tolerations:
  - {key: dedicated, operator: Exists}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-3-template-0}
spec:
  spec:
    devices:
      requests:
      - name: link-0
        exactly: {deviceClassName: link, count: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-3}
spec:
  replicas: 2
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
          requests: {cpu: 1500m, memory: 256Mi}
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
      - name: gpu-0
        exactly: {deviceClassName: gpu, count: 2}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-4}
spec:
  parallelism: 3
  template:
    metadata:
      labels: {app: work-4}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 1500m, memory: 256Mi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-4-template-0}
      tolerations:
      - {key: dedicated, operator: Exists}
      restartPolicy: Never
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-5-template-0}
spec:
  spec:
    devices:
      requests:
      - name: nic-0
        firstAvailable:
        - {name: option-0, deviceClassName: nic, count: 2}
        - {name: option-1, deviceClassName: nic, count: 1}
        - name: option-2
          deviceClassName: nic
          allocationMode: All
          selectors:
          - cel: {expression: 'device.attributes[''nic.example.com''].speed >= 100'}
      - name: seat-1
        firstAvailable:
        - {name: option-0, deviceClassName: seat, allocationMode: All}
        - {name: option-1, deviceClassName: seat}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-5}
spec:
  replicas: 3
  selector:
    matchLabels: {app: work-5}
  template:
    metadata:
      labels: {app: work-5}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 500m, memory: 256Mi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-5-template-0}
      tolerations:
      - {key: dedicated, operator: Exists}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-6-template-0}
spec:
  spec:
    devices:
      requests:
      - name: seat-0
        exactly: {deviceClassName: seat, count: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-6}
spec:
  replicas: 3
  selector:
    matchLabels: {app: work-6}
  template:
    metadata:
      labels: {app: work-6}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 100m, memory: 256Mi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-6-template-0}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-7-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly: {deviceClassName: gpu, adminAccess: true}
      - name: nic-1
        firstAvailable:
        - name: option-0
          deviceClassName: nic
          selectors:
          - cel: {expression: '[25, 400].exists(speed, speed == device.attributes[''nic.example.com''].speed)'}
        - name: option-1
          deviceClassName: nic
          selectors:
          - cel: {expression: 'device.attributes[''nic.example.com''].speed >= 100'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-7}
spec:
  parallelism: 3
  template:
    metadata:
      labels: {app: work-7}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 100m, memory: 2Gi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-7-template-0}
      restartPolicy: Never
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-8-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        firstAvailable:
        - {name: option-0, deviceClassName: gpu, count: 2}
        - {name: option-1, deviceClassName: gpu, count: 1}
        - name: option-2
          deviceClassName: gpu
          selectors:
          - cel: {expression: 'cel.bind(gpu, device.attributes[''gpu.example.com''],
                gpu.numa == 1 || gpu.index < 2)'}
      - name: seat-1
        exactly: {deviceClassName: seat, allocationMode: All}
      constraints:
      - matchAttribute: example.com/root
        requests: [gpu-0]
      - matchAttribute: gpu.example.com/firmware
        requests: [gpu-0]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-8}
spec:
  replicas: 3
  selector:
    matchLabels: {app: work-8}
  template:
    metadata:
      labels: {app: work-8}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 1500m, memory: 256Mi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-8-template-0}
      nodeSelector: {kubernetes.io/hostname: node-3}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-9-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly: {deviceClassName: some-gpu, count: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-9}
spec:
  replicas: 3
  selector:
    matchLabels: {app: work-9}
  template:
    metadata:
      labels: {app: work-9}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 100m, memory: 256Mi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-9-template-0}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-10-template-0}
spec:
  spec:
    devices:
      requests:
      - name: seat-0
        exactly: {deviceClassName: seat, count: 1}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-10-template-1}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly: {deviceClassName: gpu}
      - name: nic-1
        firstAvailable:
        - {name: option-0, deviceClassName: nic}
        - name: option-1
          deviceClassName: nic
          allocationMode: All
          selectors:
          - cel: {expression: '[25, 400].exists(speed, speed == device.attributes[''nic.example.com''].speed)'}
        - {name: option-2, deviceClassName: nic, count: 1}
      constraints:
      - matchAttribute: gpu.example.com/model
        requests: [gpu-0]
      - matchAttribute: gpu.example.com/numa
        requests: [gpu-0]
---
apiVersion: v1
kind: Pod
metadata: {name: work-10}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 1500m, memory: 256Mi}
      claims:
      - {name: own-0}
      - {name: own-1}
      - {name: shared}
  resourceClaims:
  - {name: own-0, resourceClaimTemplateName: work-10-template-0}
  - {name: own-1, resourceClaimTemplateName: work-10-template-1}
  - {name: shared, resourceClaimName: shared-3}
  nodeSelector: {kubernetes.io/hostname: node-2}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-11-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly: {deviceClassName: gpu, count: 4}
      constraints:
      - {matchAttribute: gpu.example.com/numa}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-11}
spec:
  parallelism: 1
  template:
    metadata:
      labels: {app: work-11}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 500m, memory: 256Mi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-11-template-0}
      tolerations:
      - {key: dedicated, operator: Exists}
      nodeSelector: {topology.kubernetes.io/zone: a}
      restartPolicy: Never
