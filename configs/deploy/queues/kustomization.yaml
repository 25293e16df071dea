# berth admits workloads by Kueue's queues. Install Kueue's CRDs, and not its controller.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches:
  - target: {kind: Deployment, name: berth}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --admit-queues}
  # To suspend a Job that runs past its time limit.
  - target: {kind: ClusterRole, name: berth}
    patch: |
      - {op: add, path: /rules/-, value: {apiGroups: [batch], resources: [jobs], verbs: [patch]}}
