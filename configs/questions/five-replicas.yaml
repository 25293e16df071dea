# Five replicas that each want a zone to themselves. Use it with ../example/cluster.yaml, which has three.
apiVersion: apps/v1
kind: Deployment
metadata: {name: quorum}
spec:
  replicas: 5
  selector: {matchLabels: {app: quorum}}
  template:
    metadata: {labels: {app: quorum}}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: topology.kubernetes.io/zone
            labelSelector: {matchLabels: {app: quorum}}
      containers:
      - {name: main, image: example.com/quorum:1, resources: {requests: {cpu: 500m}}}
