"""A scenario is a small cluster, where its pods start, and a change or a drain to play on it."""

from __future__ import annotations

from dataclasses import dataclass, field

from .api import Object
from .random_case import HOST, REQUIRED, ZONE

# Scenarios share a control plane. Each one's pods select its own nodes by this label.
SCENARIO_LABEL = "example.com/scenario"
POOL_LABEL = "example.com/pool"
TAINT = {"key": "dedicated", "value": "batch", "effect": "NoSchedule"}
PRIORITIES = {"low": 10, "normal": 500, "high": 9000}


@dataclass
class Scenario:
    """Its name is also its namespace. The lists of objects are applied in the order of the fields."""

    name: str
    surroundings: list[Object] = field(default_factory=list)  # nodes, and what admission needs before any pod
    workloads: list[Object] = field(default_factory=list)
    earlier_change: list[Object] = field(default_factory=list)  # leaves a rollout held or stuck before the dump
    policies: list[Object] = field(default_factory=list)  # come after the pods, which may therefore break them
    change: list[Object] = field(default_factory=list)
    drained: list[str] = field(default_factory=list)
    # Each workload's seats: the node of its first pod, its second, and so on. A pod with no seat stays pending.
    seats: dict[str, list[str]] = field(default_factory=dict)
    unready_seats: dict[str, int] = field(default_factory=dict)
    stuck_earlier: list[str] = field(default_factory=list)  # workloads whose earlier change makes pods that fit nowhere


@dataclass(frozen=True)
class Template:
    """What a pod asks for. `size` is in millicores or MiB of the `scarce` resource, and 0 states no resources."""

    size: int
    scarce: str = "cpu"
    limited: bool = False
    version: int = 1
    environment: str = ""
    host_port: int = 0
    one_per_host: bool = False
    spread_over_zones: bool = False
    spread_each_revision: bool = False
    priority_class: str = ""
    pool: str = ""
    tolerant: bool = False


@dataclass(frozen=True)
class Workload:
    kind: str
    name: str
    replicas: int
    template: Template
    settings: Object = field(default_factory=dict)  # the rest of its spec, such as its strategy

    def manifest(self, namespace: str) -> Object:
        labels = {"app": self.name}
        spec: Object = {"template": {"metadata": {"labels": labels}, "spec": self._pod_spec(namespace)}}
        if self.kind == "Job":
            spec["parallelism"] = self.replicas
            spec["template"]["spec"]["restartPolicy"] = "Never"
        else:
            spec["selector"] = {"matchLabels": labels}
        if self.kind in ("Deployment", "StatefulSet"):
            spec["replicas"] = self.replicas
        version = "batch/v1" if self.kind == "Job" else "apps/v1"
        return namespaced(version, self.kind, namespace, self.name, {**spec, **self.settings})

    def _pod_spec(self, namespace: str) -> Object:
        template, own_pods = self.template, {"matchLabels": {"app": self.name}}
        spec: Object = {"containers": [self._container()], "nodeSelector": {SCENARIO_LABEL: namespace}}
        if template.pool:
            spec["nodeSelector"][POOL_LABEL] = template.pool
        if template.tolerant:
            spec["tolerations"] = [{**TAINT, "operator": "Equal"}]
        if template.priority_class:
            spec["priorityClassName"] = template.priority_class
        if template.one_per_host:
            spec["affinity"] = {"podAntiAffinity": {REQUIRED: [{"topologyKey": HOST, "labelSelector": own_pods}]}}
        if template.spread_over_zones:
            rule = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": own_pods}
            if template.spread_each_revision:
                revision = "pod-template-hash" if self.kind == "Deployment" else "controller-revision-hash"
                rule["matchLabelKeys"] = [revision]
            spec["topologySpreadConstraints"] = [rule]
        return spec

    def _container(self) -> Object:
        template = self.template
        container: Object = {"name": "main", "image": f"example.com/{self.name}:{template.version}"}
        if template.size:
            container["resources"] = {"requests": resources(template.scarce, template.size)}
            if template.limited:
                container["resources"]["limits"] = resources(template.scarce, 2 * template.size)
        if template.environment:
            container["env"] = [{"name": "MODE", "value": template.environment}]
        if template.host_port:
            container["ports"] = [{"containerPort": 8080, "hostPort": template.host_port}]
        return container


def quantity(resource: str, amount: int) -> str:
    return f"{amount}m" if resource == "cpu" else f"{amount}Mi"


def resources(scarce: str, amount: int, of_the_other: int = 100) -> Object:
    return {name: quantity(name, amount if name == scarce else of_the_other) for name in ("cpu", "memory")}


def namespaced(version: str, kind: str, namespace: str, name: str, spec: Object) -> Object:
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name, "namespace": namespace}, "spec": spec}


def node_manifest(namespace: str, name: str, labels: Object, allocatable: Object, tainted: bool = False) -> Object:
    room = {**allocatable, "pods": "110"}
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {HOST: name, SCENARIO_LABEL: namespace, **labels}},
        "spec": {"taints": [TAINT]} if tainted else {},
        "status": {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]},
    }


def priority_classes() -> list[Object]:
    return [
        {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": name}, "value": value}
        for name, value in PRIORITIES.items()
    ]
