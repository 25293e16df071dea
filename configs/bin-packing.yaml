# Fills nodes one after another, so that the rest stay empty and can be removed.
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
- schedulerName: default-scheduler
  pluginConfig:
  - name: NodeResourcesFit
    args:
      scoringStrategy:
        type: MostAllocated
        resources: [{name: cpu, weight: 1}, {name: memory, weight: 1}]
  # The default spreading of replicas would outweigh the packing. A pod's own constraints still apply.
  - name: PodTopologySpread
    args: {defaultingType: List, defaultConstraints: []}
