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
  - cel: {expression: 'device.capacity[''gpu.example.com''].memory == quantity(''40Gi'')'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-7
  labels: {kubernetes.io/hostname: node-7, topology.kubernetes.io/zone: c}
spec:
  taints:
  - {key: dedicated, value: ml, effect: PreferNoSchedule}
status:
  allocatable: {cpu: '8', memory: 64Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-7-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-7
  pool: {name: node-7, generation: 7, resourceSliceCount: 1}
  devices:
  - name: gpu-2
    attributes:
      model: {string: a100}
      index: {int: 2}
      numa: {int: 1}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
  - name: gpu-1
    attributes:
      model: {string: a100}
      index: {int: 1}
      numa: {int: 1}
      firmware: {version: 2.0.0}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '40'}
  - name: gpu-4
    attributes:
      model: {string: a100}
      index: {int: 4}
      numa: {int: 1}
      firmware: {version: 1.10.0}
      ecc: {bool: false}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
  - name: gpu-0
    attributes:
      gpu.example.com/model: {string: a100}
      index: {int: 0}
      numa: {int: 1}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
  - name: gpu-5
    attributes:
      gpu.example.com/model: {string: a100}
      index: {int: 5}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: false}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
  - name: gpu-3
    attributes:
      model: {string: a100}
      index: {int: 3}
      numa: {int: 0}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '40'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-7-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-7
  pool: {name: node-7, generation: 2, resourceSliceCount: 2}
  devices: []
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-7-nic-1}
spec:
  driver: nic.example.com
  nodeName: node-7
  pool: {name: node-7, generation: 2, resourceSliceCount: 2}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 400}
      example.com/root: {string: '0'}
  - name: nic-1
    attributes:
      speed: {int: 400}
      example.com/root: {string: '1'}
  - name: nic-2
    attributes:
      speed: {int: 25}
      example.com/root: {string: '0'}
  - name: nic-3
    attributes:
      speed: {int: 100}
      example.com/root: {string: '0'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-0
  labels: {kubernetes.io/hostname: node-0, topology.kubernetes.io/zone: c}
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
  pool: {name: node-0, generation: 1, resourceSliceCount: 1}
  devices:
  - name: gpu-0
    attributes:
      model: {string: l4}
      index: {int: 0}
      numa: {int: 1}
      firmware: {version: 1.9.0}
      ecc: {bool: false}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 24G}
      cores: {value: '40'}
  - name: gpu-1
    attributes:
      gpu.example.com/model: {string: l4}
      index: {int: 1}
      numa: {int: 1}
      firmware: {version: 1.9.0}
      ecc: {bool: true}
    capacity:
      memory: {value: 24G}
      cores: {value: '108'}
  - name: gpu-4
    attributes:
      model: {string: a100}
      index: {int: 4}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '40'}
  - name: gpu-2
    attributes:
      gpu.example.com/model: {string: l4}
      index: {int: 2}
      numa: {int: 0}
      firmware: {version: 1.9.0}
      ecc: {bool: true}
    capacity:
      memory: {value: 24G}
      cores: {value: '40'}
  - name: gpu-3
    attributes:
      model: {string: l4}
      index: {int: 3}
      numa: {int: 0}
      firmware: {version: 1.9.0}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 24G}
      cores: {value: '40'}
  - name: gpu-5
    attributes:
      model: {string: l4}
      index: {int: 5}
      numa: {int: 1}
      firmware: {version: 1.9.0}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 24G}
      cores: {value: '108'}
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
      speed: {int: 100}
      example.com/root: {string: '0'}
  - name: nic-1
    attributes:
      speed: {int: 400}
  - name: nic-2
    attributes:
      speed: {int: 400}
      example.com/root: {string: '0'}
  - name: nic-3
    attributes:
      speed: {int: 400}
      example.com/root: {string: '0'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: c}
spec:
  taints:
  - {key: dedicated, value: ml, effect: PreferNoSchedule}
status:
  allocatable: {cpu: '8', memory: 16Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-1-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-1
  pool: {name: node-1, generation: 1, resourceSliceCount: 1}
  devices:
  - name: gpu-2
    attributes:
      model: {string: t4}
      index: {int: 2}
      numa: {int: 0}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 16Gi}
      cores: {value: '40'}
  - name: gpu-5
    attributes:
      model: {string: t4}
      index: {int: 5}
      numa: {int: 1}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 16Gi}
      cores: {value: '108'}
  - name: gpu-1
    attributes:
      model: {string: t4}
      index: {int: 1}
      numa: {int: 0}
      firmware: {version: 1.10.0}
      ecc: {bool: false}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 16Gi}
      cores: {value: '108'}
  - name: gpu-0
    attributes:
      model: {string: t4}
      index: {int: 0}
      numa: {int: 0}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 16Gi}
      cores: {value: '108'}
  - name: gpu-3
    attributes:
      model: {string: t4}
      index: {int: 3}
      numa: {int: 1}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 16Gi}
      cores: {value: '40'}
  - name: gpu-4
    attributes:
      model: {string: t4}
      index: {int: 4}
      numa: {int: 0}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
    capacity:
      memory: {value: 16Gi}
      cores: {value: '108'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-1-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-1
  pool: {name: node-1, generation: 2, resourceSliceCount: 1}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 100}
  - name: nic-1
    attributes:
      speed: {int: 400}
      example.com/root: {int: 1}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: b}
spec: {}
status:
  allocatable: {cpu: '8', memory: 16Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-3-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-3
  pool: {name: node-3, generation: 2, resourceSliceCount: 1}
  devices:
  - name: gpu-4
    attributes:
      model: {string: a100}
      index: {int: 4}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
  - name: gpu-3
    attributes:
      model: {string: a100}
      index: {int: 3}
      numa: {int: 0}
      firmware: {version: 2.0.0}
      ecc: {bool: true}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '40'}
  - name: gpu-5
    attributes:
      model: {string: a100}
      index: {int: 5}
      numa: {int: 0}
      firmware: {version: 2.0.0}
      ecc: {bool: false}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '40'}
  - name: gpu-1
    attributes:
      model: {string: h100}
      index: {int: 1}
      numa: {int: 1}
      firmware: {version: 2.0.0}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '108'}
  - name: gpu-2
    attributes:
      gpu.example.com/model: {string: a100}
      index: {int: 2}
      numa: {int: 0}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
  - name: gpu-0
    attributes:
      gpu.example.com/model: {string: h100}
      index: {int: 0}
      numa: {int: 0}
      firmware: {version: 2.0.0}
      ecc: {bool: true}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '40'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-3-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-3
  pool: {name: node-3, generation: 2, resourceSliceCount: 1}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 100}
      example.com/root: {string: '0'}
  - name: nic-1
    attributes:
      speed: {int: 25}
      example.com/root: {int: 1}
  - name: nic-2
    attributes:
      speed: {int: 400}
      example.com/root: {string: '1'}
  - name: nic-3
    attributes:
      speed: {int: 400}
      example.com/root: {int: 1}
---
apiVersion: v1
kind: Node
metadata:
  name: node-6
  labels: {kubernetes.io/hostname: node-6}
spec: {}
status:
  allocatable: {cpu: '4', memory: 64Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-6-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-6
  pool: {name: node-6, generation: 7, resourceSliceCount: 1}
  devices:
  - name: gpu-1
    attributes:
      model: {string: h100}
      index: {int: 1}
      numa: {int: 1}
      firmware: {version: 1.9.0}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 80Gi}
  - name: gpu-0
    attributes:
      gpu.example.com/model: {string: h100}
      index: {int: 0}
      numa: {int: 0}
      firmware: {version: 2.0.0}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '108'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-9
  labels: {kubernetes.io/hostname: node-9, topology.kubernetes.io/zone: c}
spec:
  taints:
  - {key: dedicated, value: ml, effect: NoSchedule}
status:
  allocatable: {cpu: '8', memory: 64Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-9-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-9
  pool: {name: node-9, generation: 1, resourceSliceCount: 1}
  devices:
  - name: gpu-1
    attributes:
      gpu.example.com/model: {string: a100}
      index: {int: 1}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: false}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 40960Mi}
  - name: gpu-0
    attributes:
      gpu.example.com/model: {string: a100}
      index: {int: 0}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: false}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 40960Mi}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-9-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-9
  pool: {name: node-9, generation: 7, resourceSliceCount: 1}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 100}
      example.com/root: {string: '1'}
  - name: nic-1
    attributes:
      speed: {int: 25}
      example.com/root: {string: '1'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-10
  labels: {kubernetes.io/hostname: node-10}
spec: {}
status:
  allocatable: {cpu: '16', memory: 16Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-10-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-10
  pool: {name: node-10, generation: 1, resourceSliceCount: 1}
  devices:
  - name: gpu-1
    attributes:
      model: {string: a100}
      index: {int: 1}
      numa: {int: 0}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '40'}
  - name: gpu-0
    attributes:
      model: {string: a100}
      index: {int: 0}
      numa: {int: 0}
      firmware: {version: 1.10.0}
      ecc: {bool: true}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '40'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-10-gpu-1}
spec:
  driver: gpu.example.com
  nodeName: node-10
  pool: {name: node-10, generation: 0, resourceSliceCount: 1}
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
metadata: {name: node-10-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-10
  pool: {name: node-10, generation: 7, resourceSliceCount: 1}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 25}
      example.com/root: {string: '0'}
  - name: nic-1
    attributes:
      speed: {int: 400}
      example.com/root: {int: 1}
---
apiVersion: v1
kind: Node
metadata:
  name: node-11
  labels: {kubernetes.io/hostname: node-11, topology.kubernetes.io/zone: a}
spec:
  taints:
  - {key: dedicated, value: ml, effect: PreferNoSchedule}
status:
  allocatable: {cpu: '4', memory: 64Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-11-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-11
  pool: {name: node-11, generation: 1, resourceSliceCount: 2}
  devices: []
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-11-nic-1}
spec:
  driver: nic.example.com
  nodeName: node-11
  pool: {name: node-11, generation: 1, resourceSliceCount: 2}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 400}
      example.com/root: {string: '0'}
  - name: nic-1
    attributes:
      speed: {int: 25}
      example.com/root: {string: '1'}
  - name: nic-2
    attributes:
      speed: {int: 25}
      example.com/root: {string: '1'}
  - name: nic-3
    attributes:
      speed: {int: 400}
      example.com/root: {string: '0'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: b}
spec: {}
status:
  allocatable: {cpu: '16', memory: 16Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-2-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-2
  pool: {name: node-2, generation: 1, resourceSliceCount: 2}
  devices:
  - name: gpu-0
    attributes:
      model: {string: a100}
      index: {int: 0}
      numa: {int: 0}
      firmware: {version: 1.9.0}
      ecc: {bool: false}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '40'}
  - name: gpu-1
    attributes:
      model: {string: a100}
      index: {int: 1}
      numa: {int: 0}
      firmware: {version: 1.9.0}
      ecc: {bool: false}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 40960Mi}
      cores: {value: '108'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-2-gpu-1}
spec:
  driver: gpu.example.com
  nodeName: node-2
  pool: {name: node-2, generation: 1, resourceSliceCount: 2}
  devices: []
---
apiVersion: v1
kind: Node
metadata:
  name: node-8
  labels: {kubernetes.io/hostname: node-8, topology.kubernetes.io/zone: a}
spec:
  taints:
  - {key: dedicated, value: ml, effect: NoSchedule}
status:
  allocatable: {cpu: '8', memory: 64Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-8-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-8
  pool: {name: node-8, generation: 1, resourceSliceCount: 2}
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
metadata: {name: node-8-gpu-1}
spec:
  driver: gpu.example.com
  nodeName: node-8
  pool: {name: node-8, generation: 2, resourceSliceCount: 1}
  devices:
  - name: gpu-1
    attributes:
      model: {string: h100}
      index: {int: 1}
      numa: {int: 0}
      firmware: {version: 1.9.0}
      ecc: {bool: false}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '108'}
  - name: gpu-0
    attributes:
      model: {string: h100}
      index: {int: 0}
      numa: {int: 1}
      firmware: {version: 1.9.0}
      ecc: {bool: true}
      example.com/root: {string: '1'}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '108'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-8-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-8
  pool: {name: node-8, generation: 2, resourceSliceCount: 2}
  devices: []
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-8-nic-1}
spec:
  driver: nic.example.com
  nodeName: node-8
  pool: {name: node-8, generation: 2, resourceSliceCount: 2}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 100}
      example.com/root: {int: 1}
  - name: nic-1
    attributes:
      speed: {int: 400}
      example.com/root: {string: '0'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-12
  labels: {kubernetes.io/hostname: node-12, topology.kubernetes.io/zone: b}
spec: {}
status:
  allocatable: {cpu: '16', memory: 16Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-12-nic-0}
spec:
  driver: nic.example.com
  nodeName: node-12
  pool: {name: node-12, generation: 1, resourceSliceCount: 1}
  devices:
  - name: nic-0
    attributes:
      speed: {int: 25}
      example.com/root: {string: '0'}
  - name: nic-1
    attributes:
      speed: {int: 100}
      example.com/root: {string: '0'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels: {kubernetes.io/hostname: node-4, topology.kubernetes.io/zone: c}
spec:
  taints:
  - {key: dedicated, value: ml, effect: NoSchedule}
status:
  allocatable: {cpu: '16', memory: 64Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-4-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-4
  pool: {name: node-4, generation: 0, resourceSliceCount: 2}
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
metadata: {name: node-4-gpu-1}
spec:
  driver: gpu.example.com
  nodeName: node-4
  pool: {name: node-4, generation: 1, resourceSliceCount: 1}
  devices:
  - name: gpu-0
    attributes:
      model: {string: l4}
      index: {int: 0}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: false}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 24G}
      cores: {value: '108'}
  - name: gpu-1
    attributes:
      gpu.example.com/model: {string: l4}
      index: {int: 1}
      numa: {int: 0}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
    capacity:
      memory: {value: 24G}
---
apiVersion: v1
kind: Node
metadata:
  name: node-13
  labels: {kubernetes.io/hostname: node-13, topology.kubernetes.io/zone: a}
spec: {}
status:
  allocatable: {cpu: '16', memory: 16Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-13-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-13
  pool: {name: node-13, generation: 2, resourceSliceCount: 1}
  devices:
  - name: gpu-0
    attributes:
      model: {string: l4}
      index: {int: 0}
      numa: {int: 1}
      firmware: {version: 1.9.0}
      ecc: {bool: false}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 24G}
      cores: {value: '108'}
  - name: gpu-1
    attributes:
      model: {string: l4}
      index: {int: 1}
      numa: {int: 1}
      firmware: {version: 1.9.0}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 24G}
      cores: {value: '108'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-5
  labels: {kubernetes.io/hostname: node-5, topology.kubernetes.io/zone: c}
spec: {}
status:
  allocatable: {cpu: '8', memory: 64Gi, pods: '110'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-5-gpu-0}
spec:
  driver: gpu.example.com
  nodeName: node-5
  pool: {name: node-5, generation: 0, resourceSliceCount: 2}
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
metadata: {name: node-5-gpu-1}
spec:
  driver: gpu.example.com
  nodeName: node-5
  pool: {name: node-5, generation: 1, resourceSliceCount: 1}
  devices:
  - name: gpu-0
    attributes:
      model: {string: h100}
      index: {int: 0}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '108'}
  - name: gpu-4
    attributes:
      gpu.example.com/model: {string: h100}
      index: {int: 4}
      numa: {int: 1}
      firmware: {version: 2.0.0}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '108'}
  - name: gpu-5
    attributes:
      model: {string: h100}
      index: {int: 5}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
      example.com/root: {int: 1}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '108'}
  - name: gpu-2
    attributes:
      gpu.example.com/model: {string: h100}
      index: {int: 2}
      numa: {int: 0}
      firmware: {version: 1.9.0}
      ecc: {bool: true}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '40'}
  - name: gpu-1
    attributes:
      gpu.example.com/model: {string: h100}
      index: {int: 1}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '40'}
  - name: gpu-3
    attributes:
      gpu.example.com/model: {string: h100}
      index: {int: 3}
      numa: {int: 1}
      firmware: {version: 2.0.0-rc.1}
      ecc: {bool: true}
      example.com/root: {string: '0'}
    capacity:
      memory: {value: 80Gi}
      cores: {value: '40'}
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
  pool: {name: zone-b, generation: 1, resourceSliceCount: 1}
  devices:
  - {name: link-0}
  - {name: link-1}
  - {name: link-2}
  - {name: link-3}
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
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: running-0-held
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
      - {request: gpu, driver: gpu.example.com, pool: node-5, device: gpu-3}
      - {request: gpu, driver: gpu.example.com, pool: node-5, device: gpu-5}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-5]
  reservedFor:
  - {resource: pods, name: running-0, uid: running-0}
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
      claims:
      - {name: held}
  resourceClaims:
  - {name: held, resourceClaimName: running-0-held}
  nodeName: node-5
status: {phase: Running, startTime: '2025-01-01T00:56:43Z'}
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
      exactly: {deviceClassName: gpu, count: 2}
status:
  allocation:
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: node-10, device: gpu-1}
      - {request: gpu, driver: gpu.example.com, pool: node-10, device: gpu-0}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-10]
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
      requests: {cpu: '1', memory: 1Gi}
      claims:
      - {name: held}
  resourceClaims:
  - {name: held, resourceClaimName: running-1-held}
  nodeName: node-10
status: {phase: Running, startTime: '2025-01-01T00:17:07Z'}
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
      exactly: {deviceClassName: gpu, count: 1}
status:
  allocation:
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: node-7, device: gpu-4}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-7]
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
  nodeName: node-7
status: {phase: Running, startTime: '2025-01-01T00:07:41Z'}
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
  nodeName: node-8
status: {phase: Running, startTime: '2025-01-01T00:26:07Z'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: running-4-held
  finalizers: [resource.kubernetes.io/delete-protection]
spec:
  devices:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu, count: 1}
status:
  allocation:
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: node-13, device: gpu-1}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-13]
  reservedFor:
  - {resource: pods, name: running-4, uid: running-4}
---
apiVersion: v1
kind: Pod
metadata: {name: running-4}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 250m, memory: 1Gi}
      claims:
      - {name: held}
  resourceClaims:
  - {name: held, resourceClaimName: running-4-held}
  nodeName: node-13
status: {phase: Running, startTime: '2025-01-01T00:52:44Z'}
---
apiVersion: v1
kind: Pod
metadata: {name: running-5}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: '1', memory: 1Gi}
  nodeName: node-5
status: {phase: Running, startTime: '2025-01-01T00:19:54Z'}
---
apiVersion: v1
kind: Pod
metadata: {name: running-6}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: '1', memory: 1Gi}
  nodeName: node-10
status: {phase: Running, startTime: '2025-01-01T00:35:33Z'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: running-7-held
  finalizers: [resource.kubernetes.io/delete-protection]
spec:
  devices:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu, count: 1}
status:
  allocation:
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: node-2, device: gpu-0}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-2]
  reservedFor:
  - {resource: pods, name: running-7, uid: running-7}
---
apiVersion: v1
kind: Pod
metadata: {name: running-7}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 250m, memory: 1Gi}
      claims:
      - {name: held}
  resourceClaims:
  - {name: held, resourceClaimName: running-7-held}
  nodeName: node-2
status: {phase: Running, startTime: '2025-01-01T00:01:28Z'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: running-8-held
  finalizers: [resource.kubernetes.io/delete-protection]
spec:
  devices:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu, count: 1}
status:
  allocation:
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: node-8, device: gpu-0}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-8]
  reservedFor:
  - {resource: pods, name: running-8, uid: running-8}
---
apiVersion: v1
kind: Pod
metadata: {name: running-8}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: '1', memory: 1Gi}
      claims:
      - {name: held}
  resourceClaims:
  - {name: held, resourceClaimName: running-8-held}
  nodeName: node-8
status: {phase: Running, startTime: '2025-01-01T00:45:22Z'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: running-9-held
  finalizers: [resource.kubernetes.io/delete-protection]
spec:
  devices:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu, count: 1}
status:
  allocation:
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: node-4, device: gpu-0}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-4]
  reservedFor:
  - {resource: pods, name: running-9, uid: running-9}
---
apiVersion: v1
kind: Pod
metadata: {name: running-9}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: '1', memory: 1Gi}
      claims:
      - {name: held}
  resourceClaims:
  - {name: held, resourceClaimName: running-9-held}
  nodeName: node-4
status: {phase: Running, startTime: '2025-01-01T00:53:47Z'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: running-10-held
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
      - {request: gpu, driver: gpu.example.com, pool: node-5, device: gpu-1}
      - {request: gpu, driver: gpu.example.com, pool: node-5, device: gpu-2}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-5]
  reservedFor:
  - {resource: pods, name: running-10, uid: running-10}
---
apiVersion: v1
kind: Pod
metadata: {name: running-10}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 250m, memory: 1Gi}
      claims:
      - {name: held}
  resourceClaims:
  - {name: held, resourceClaimName: running-10-held}
  nodeName: node-5
status: {phase: Running, startTime: '2025-01-01T00:12:55Z'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: running-11-held
  finalizers: [resource.kubernetes.io/delete-protection]
spec:
  devices:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu, count: 1}
status:
  allocation:
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: node-8, device: gpu-1}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-8]
  reservedFor:
  - {resource: pods, name: running-11, uid: running-11}
---
apiVersion: v1
kind: Pod
metadata: {name: running-11}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: '1', memory: 1Gi}
      claims:
      - {name: held}
  resourceClaims:
  - {name: held, resourceClaimName: running-11-held}
  nodeName: node-8
status: {phase: Running, startTime: '2025-01-01T00:48:59Z'}
---
apiVersion: v1
kind: Pod
metadata: {name: running-12}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: '1', memory: 1Gi}
  nodeName: node-0
status: {phase: Running, startTime: '2025-01-01T00:39:51Z'}
---
apiVersion: v1
kind: Pod
metadata: {name: running-13}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 250m, memory: 1Gi}
  nodeName: node-8
status: {phase: Running, startTime: '2025-01-01T00:43:46Z'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: shared-0}
spec:
  devices:
    requests:
    - name: gpu-0
      exactly: {deviceClassName: gpu, count: 2}
    - name: seat-1
      firstAvailable:
      - {name: option-0, deviceClassName: seat}
      - {name: option-1, deviceClassName: seat, allocationMode: All}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: shared-1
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
      - {request: gpu, driver: gpu.example.com, pool: node-5, device: gpu-0}
      - {request: gpu, driver: gpu.example.com, pool: node-5, device: gpu-4}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-5]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: shared-2}
spec:
  devices:
    requests:
    - name: gpu-0
      firstAvailable:
      - name: option-0
        deviceClassName: gpu
        count: 1
        selectors:
        - cel: {expression: 'device.attributes[''gpu.example.com''].model == ''a100'''}
      - name: option-1
        deviceClassName: gpu
        selectors:
        - cel: {expression: 'device.attributes[''gpu.example.com''].?ecc.orValue(true)'}
      - {name: option-2, deviceClassName: absent, count: 2}
    - name: seat-1
      exactly: {deviceClassName: seat, adminAccess: true}
    constraints:
    - matchAttribute: gpu.example.com/firmware
      requests: [gpu-0]
    - matchAttribute: gpu.example.com/numa
      requests: [gpu-0]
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
      - {request: gpu, driver: gpu.example.com, pool: node-6, device: gpu-0}
      - {request: gpu, driver: gpu.example.com, pool: node-6, device: gpu-1}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values: [node-6]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-0-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly:
          deviceClassName: gpu
          count: 1
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].model in [''l4'',
                ''h100'', ''t4'']'}
      constraints:
      - matchAttribute: gpu.example.com/numa
        requests: [gpu-0]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-0-template-1}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        firstAvailable:
        - name: option-0
          deviceClassName: some-gpu
          count: 1
          selectors:
          - cel: {expression: '''root'' in device.attributes[''example.com'']'}
        - name: option-1
          deviceClassName: gpu
          count: 3
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].model == ''a100'''}
      constraints:
      - {matchAttribute: gpu.example.com/firmware}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-0}
spec:
  parallelism: 3
  template:
    metadata:
      labels: {app: work-0}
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
      - {name: own-0, resourceClaimTemplateName: work-0-template-0}
      - {name: own-1, resourceClaimTemplateName: work-0-template-1}
      tolerations:
      - {key: dedicated, operator: Exists}
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-1}
spec:
  parallelism: 3
  template:
    metadata:
      labels: {app: work-1}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 1500m, memory: 256Mi}
          claims:
          - {name: shared}
      resourceClaims:
      - {name: shared, resourceClaimName: shared-2}
      tolerations:
      - {key: dedicated, operator: Exists}
      nodeSelector: {topology.kubernetes.io/zone: c}
      restartPolicy: Never
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-2-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        firstAvailable:
        - {name: option-0, deviceClassName: nic, count: 1}
        - {name: option-1, deviceClassName: gpu}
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
      - {name: own-0}
  resourceClaims:
  - {name: own-0, resourceClaimTemplateName: work-2-template-0}
---
apiVersion: v1
kind: Pod
metadata: {name: work-3}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 1500m, memory: 2Gi}
  nodeSelector: {topology.kubernetes.io/zone: b}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-4}
spec:
  replicas: 1
  selector:
    matchLabels: {app: work-4}
  template:
    metadata:
      labels: {app: work-4}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 500m, memory: 256Mi}
          claims:
          - {name: shared}
      resourceClaims:
      - {name: shared, resourceClaimName: running-2-held}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-5-template-0}
spec:
  spec:
    devices:
      requests:
      - name: seat-0
        exactly: {deviceClassName: seat}
      - name: link-1
        exactly: {deviceClassName: link, count: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-5}
spec:
  replicas: 2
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
          requests: {cpu: 500m, memory: 2Gi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-5-template-0}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-6-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly:
          deviceClassName: gpu
          count: 2
          selectors:
          - cel: {expression: 'cel.bind(gpu, device.attributes[''gpu.example.com''],
                gpu.numa == 1 || gpu.index < 2)'}
          - cel: {expression: 'device.attributes[''gpu.example.com''].model != ''t4'''}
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
          requests: {cpu: 500m, memory: 256Mi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-6-template-0}
      tolerations:
      - {key: dedicated, operator: Exists}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-7-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly:
          deviceClassName: gpu
          count: 4
          selectors:
          - cel: {expression: 'has(device.attributes[''gpu.example.com''].ecc) &&
                device.attributes[''gpu.example.com''].ecc'}
          adminAccess: true
      - name: nic-1
        exactly: {deviceClassName: nic}
---
apiVersion: v1
kind: Pod
metadata: {name: work-7}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 1500m, memory: 2Gi}
      claims:
      - {name: own-0}
  resourceClaims:
  - {name: own-0, resourceClaimTemplateName: work-7-template-0}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-8-template-0}
spec:
  spec:
    devices:
      requests:
      - name: link-0
        firstAvailable:
        - {name: option-0, deviceClassName: link, count: 1}
        - {name: option-1, deviceClassName: link}
      - name: nic-1
        exactly:
          deviceClassName: nic
          count: 2
          selectors:
          - cel: {expression: 'device.attributes[''nic.example.com''].speed >= 100'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-8}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: work-8}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 1500m, memory: 2Gi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-8-template-0}
      restartPolicy: Never
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-9-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly: {deviceClassName: some-gpu}
      - name: nic-1
        exactly: {deviceClassName: nic, allocationMode: All}
---
apiVersion: v1
kind: Pod
metadata: {name: work-9}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 1500m, memory: 2Gi}
      claims:
      - {name: shared}
      - {name: own-0}
  resourceClaims:
  - {name: shared, resourceClaimName: shared-1}
  - {name: own-0, resourceClaimTemplateName: work-9-template-0}
  nodeSelector: {topology.kubernetes.io/zone: a}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-10-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly:
          deviceClassName: gpu
          selectors:
          - cel: {expression: 'device.capacity[''gpu.example.com''].memory == quantity(''40Gi'')'}
      - name: nic-1
        exactly:
          deviceClassName: nic
          count: 2
          selectors:
          - cel: {expression: 'device.attributes[''nic.example.com''].speed >= 100'}
      constraints:
      - matchAttribute: gpu.example.com/numa
        requests: [gpu-0]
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
          requests: {cpu: 100m, memory: 256Mi}
          claims:
          - {name: shared}
          - {name: own-0}
      resourceClaims:
      - {name: shared, resourceClaimName: shared-1}
      - {name: own-0, resourceClaimTemplateName: work-10-template-0}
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
      - name: seat-0
        exactly: {deviceClassName: seat, count: 1}
      - name: nic-1
        exactly: {deviceClassName: nic, allocationMode: All}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-11}
spec:
  parallelism: 3
  template:
    metadata:
      labels: {app: work-11}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 1500m, memory: 2Gi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-11-template-0}
      tolerations:
      - {key: dedicated, operator: Exists}
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-12}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: work-12}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 1500m, memory: 2Gi}
          claims:
          - {name: shared}
      resourceClaims:
      - {name: shared, resourceClaimName: running-0-held}
      tolerations:
      - {key: dedicated, operator: Exists}
      restartPolicy: Never
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-13-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly:
          deviceClassName: gpu
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].firmware.compareTo(semver(''2.0.0''))
                < 0'}
---
apiVersion: v1
kind: Pod
metadata: {name: work-13}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 1500m, memory: 2Gi}
      claims:
      - {name: own-0}
  resourceClaims:
  - {name: own-0, resourceClaimTemplateName: work-13-template-0}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-14-template-0}
spec:
  spec:
    devices:
      requests:
      - name: seat-0
        exactly: {deviceClassName: seat, allocationMode: All}
      - name: nic-1
        exactly:
          deviceClassName: nic
          count: 1
          selectors:
          - cel: {expression: '[25, 400].exists(speed, speed == device.attributes[''nic.example.com''].speed)'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-14}
spec:
  replicas: 2
  selector:
    matchLabels: {app: work-14}
  template:
    metadata:
      labels: {app: work-14}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 1500m, memory: 256Mi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-14-template-0}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-15}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: work-15}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 500m, memory: 256Mi}
          claims:
          - {name: shared}
      resourceClaims:
      - {name: shared, resourceClaimName: running-11-held}
      restartPolicy: Never
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-16-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly:
          deviceClassName: gpu
          count: 2
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].model.endsWith(''100'')'}
          adminAccess: true
      - name: nic-1
        exactly:
          deviceClassName: nic
          selectors:
          - cel: {expression: 'device.attributes[''nic.example.com''].speed >= 100'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-16-template-1}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly:
          deviceClassName: gpu
          selectors:
          - cel: {expression: '''root'' in device.attributes[''example.com'']'}
      - name: link-1
        exactly: {deviceClassName: link}
---
apiVersion: v1
kind: Pod
metadata: {name: work-16}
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
  - {name: own-0, resourceClaimTemplateName: work-16-template-0}
  - {name: own-1, resourceClaimTemplateName: work-16-template-1}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-17-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly:
          deviceClassName: gpu
          count: 2
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].firmware.major()
                == 2'}
---
apiVersion: v1
kind: Pod
metadata: {name: work-17}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 1500m, memory: 2Gi}
      claims:
      - {name: shared}
      - {name: own-0}
  resourceClaims:
  - {name: shared, resourceClaimName: shared-3}
  - {name: own-0, resourceClaimTemplateName: work-17-template-0}
  tolerations:
  - {key: dedicated, operator: Exists}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-18-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly: {deviceClassName: gpu, count: 1}
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-18}
spec:
  parallelism: 3
  template:
    metadata:
      labels: {app: work-18}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 500m, memory: 256Mi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-18-template-0}
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata: {name: work-19}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: work-19}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 500m, memory: 256Mi}
      tolerations:
      - {key: dedicated, operator: Exists}
      restartPolicy: Never
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-20-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        exactly: {deviceClassName: gpu}
---
apiVersion: v1
kind: Pod
metadata: {name: work-20}
spec:
  containers:
  - name: main
    image: example.com/app:1
    resources:
      requests: {cpu: 1500m, memory: 2Gi}
      claims:
      - {name: own-0}
  resourceClaims:
  - {name: own-0, resourceClaimTemplateName: work-20-template-0}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: work-21-template-0}
spec:
  spec:
    devices:
      requests:
      - name: gpu-0
        firstAvailable:
        - name: option-0
          deviceClassName: gpu
          count: 4
          selectors:
          - cel: {expression: 'device.attributes[''gpu.example.com''].model.endsWith(''100'')'}
        - name: option-1
          deviceClassName: some-gpu
          count: 1
          selectors:
          - cel: {expression: '''root'' in device.attributes[''example.com'']'}
      constraints:
      - {matchAttribute: gpu.example.com/numa}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: work-21}
spec:
  replicas: 1
  selector:
    matchLabels: {app: work-21}
  template:
    metadata:
      labels: {app: work-21}
    spec:
      containers:
      - name: main
        image: example.com/app:1
        resources:
          requests: {cpu: 1500m, memory: 2Gi}
          claims:
          - {name: own-0}
      resourceClaims:
      - {name: own-0, resourceClaimTemplateName: work-21-template-0}
      tolerations:
      - {key: dedicated, operator: Exists}
