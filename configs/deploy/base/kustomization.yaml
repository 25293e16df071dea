apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kube-system
labels:
  - pairs: {app.kubernetes.io/name: berth}
    includeSelectors: true
resources: [rbac.yaml, deployment.yaml]
configMapGenerator:
  - name: berth-config
    files: [config.yaml]
