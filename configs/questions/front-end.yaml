apiVersion: apps/v1
kind: Deployment
metadata: {name: front-end}
spec:
  replicas: 4
  selector: {matchLabels: {app: front-end}}
  template:
    metadata: {labels: {app: front-end}}
    spec:
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: front-end}}
      containers:
      - {name: main, image: example.com/front-end:1, resources: {requests: {cpu: "1", memory: 1Gi}}}
