# Gives each replica a GPU. Build the image with the CUDA toolkit; see the Dockerfile.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
images:
  - {name: berth, newName: example.com/berth, newTag: 0.1.0-cuda}
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: berth, namespace: kube-system}
      spec:
        template:
          spec:
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: berth
                env:
                  - {name: NVIDIA_DRIVER_CAPABILITIES, value: compute}
                resources:
                  limits: {nvidia.com/gpu: 1}
  - target: {kind: Deployment, name: berth}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --backend=cuda}
