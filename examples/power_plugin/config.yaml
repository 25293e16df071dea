apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
- plugins:
    multiPoint:
      enabled: [{name: PowerBudget, weight: 5}]
  pluginConfig:
  - name: PowerBudget
    args: {label: example.com/watts, wattsPerCore: 20}
