apiVersion: apps/v1
kind: Deployment
metadata: {name: berth}
spec:
  replicas: 2
  template:
    spec:
      serviceAccountName: berth
      priorityClassName: system-cluster-critical
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {app.kubernetes.io/name: berth}
      containers:
        - name: berth
          image: berth
          args: [run, --config=/etc/berth/config.yaml, "--metrics-address=:10251", --threads=4]
          ports:
            - {name: metrics, containerPort: 10251}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
          resources:
            requests: {cpu: "1", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/berth, readOnly: true}
      volumes:
        - name: config
          configMap: {name: berth-config}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: berth}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: berth}
