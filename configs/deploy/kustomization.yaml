apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [base]
images:
  - {name: berth, newName: example.com/berth, newTag: 0.1.0}
