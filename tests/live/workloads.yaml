---
{apiVersion: v1, kind: Node, metadata: {name: plain, labels: {os: linux}}}
---
{apiVersion: v1, kind: Node, metadata: {name: cordoned, labels: {os: linux}}, spec: {unschedulable: true}}
---
{apiVersion: v1, kind: Node, metadata: {name: other-os, labels: {os: windows}}}
---
{apiVersion: v1, kind: Node, metadata: {name: tainted, labels: {os: linux}}, spec: {taints: [{key: gpu, effect: NoSchedule}]}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: usual
  annotations: {storageclass.kubernetes.io/is-default-class: "true"}
provisioner: csi.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {limits: {cpu: 500m}}}]
---
apiVersion: v1
kind: ReplicationController
metadata: {name: legacy}
spec:
  template:
    metadata: {labels: {app: legacy}}
    spec:
      containers: [{name: main, image: legacy}]
      volumes:
      - name: scratch
        ephemeral:
          volumeClaimTemplate:
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      nodeSelector: {os: linux}
      tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]
      containers: [{name: main, image: agent, ports: [{containerPort: 9100}]}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 2
  ordinals: {start: 3}
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: main, image: db}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: replaced}}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 10Gi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  completionMode: Indexed
  completions: 9
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: task}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: short}
spec:
  completions: 2
  parallelism: 5
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: task}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: suspended}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: task}]
