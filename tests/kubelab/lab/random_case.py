"""Seeded small clusters that push one theme of scheduling, or all of them, into its corners."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import TypeVar

from .api import Object

T = TypeVar("T")
ZONE, HOST, RACK = "topology.kubernetes.io/zone", "kubernetes.io/hostname", "example.com/rack"
REQUIRED, PREFERRED = (
    "requiredDuringSchedulingIgnoredDuringExecution",
    "preferredDuringSchedulingIgnoredDuringExecution",
)

_NODE_RULES = {"taints", "node-affinity"}
_EVERYTHING = {*_NODE_RULES, "resources", "ports", "images", "spread", "pod-affinity", "services"}
THEMES = {
    "resources": {"resources"},
    "nodes": {*_NODE_RULES, "ports", "images"},
    "spread": {*_NODE_RULES, "spread", "services"},
    "pod-affinity": {"pod-affinity"},
    "mixed": _EVERYTHING,
    "profiles": {*_EVERYTHING, "profile"},
    "preemption": {"preemption", "taints", "ports", "spread", "pod-affinity"},
    "volumes": {"volumes", "node-affinity"},
}
APPS = ["api", "cache", "db", "queue", "web"]
NAMESPACES = ["default", "default", "default", "team-a", "team-b"]
TAINTS = [("dedicated", "db"), ("dedicated", "batch"), ("nvidia.com/gpu", ""), ("spot", "true"), ("slow", "disk")]
EFFECTS = ["NoSchedule", "NoExecute", "PreferNoSchedule", "PreferNoSchedule"]
IMAGES = {
    "app:latest": 40_000_000,
    "example.com/big:1": 900_000_000,
    "example.com/huge:2": 2_500_000_000,
    "example.com/mid:3": 310_000_000,
}
PRIORITIES = {"idle": -10, "low": 10, "normal": 500, "high": 9000}


class Draft:
    """The manifests of a case so far, and the seeded choices that add to them."""

    def __init__(self, theme: str, seed: int, features: set[str]) -> None:
        self.features = features
        self.rng = random.Random(f"{theme}-{seed}")
        self.objects: list[Object] = []

    def chance(self, probability: float, feature: str | None = None) -> bool:
        return (feature is None or feature in self.features) and self.rng.random() < probability

    def pick(self, *options: T) -> T:
        return self.rng.choice(options)

    def some(self, options: Sequence[T], most: int) -> list[T]:
        return self.rng.sample(options, self.rng.randint(1, min(most, len(options))))

    def add(self, version: str, kind: str, name: str, metadata: Object | None = None, **fields: object) -> None:
        self.objects.append(
            {"apiVersion": version, "kind": kind, "metadata": {"name": name, **(metadata or {})}, **fields}
        )


class _Builder(Draft):
    def __init__(self, theme: str, seed: int) -> None:
        super().__init__(theme, seed, THEMES[theme])
        self.nodes = [f"node-{index}" for index in range(self.rng.choice([5, 9, 14, 33, 70]))]

    def add_node(self, name: str) -> None:
        optional = {
            ZONE: self.pick("a", "b", "c", "c"),
            RACK: f"r{self.rng.randrange(6)}",
            "disk": self.pick("ssd", "hdd"),
            "generation": self.pick("3", "7", "12", "next"),
        }
        labels = {HOST: name, **{key: value for key, value in optional.items() if self.chance(0.9)}}
        allocatable = {
            "cpu": self.pick("2", "3920m", "8", "16"),
            "memory": self.pick("4Gi", "7901348Ki", "16G", "64Gi"),
            "pods": self.pick("110", "110", "30", "8"),
            "ephemeral-storage": self.pick("20Gi", "95551679124"),
        }
        if self.chance(0.4, "resources"):
            allocatable["nvidia.com/gpu"] = self.pick("1", "4", "8")
        spec: Object = {}
        status: Object = {"allocatable": allocatable}
        if self.chance(0.45, "taints"):
            keys = {key: value for key, value in self.some(TAINTS, 3)}
            spec["taints"] = [{"key": k, "value": v, "effect": self.pick(*EFFECTS)} for k, v in keys.items()]
        if self.chance(0.08, "taints"):
            spec["unschedulable"] = True
        if self.chance(0.6, "images"):
            status["images"] = [{"names": [image], "sizeBytes": IMAGES[image]} for image in self.some(list(IMAGES), 3)]
        self.add("v1", "Node", name, {"labels": labels}, spec=spec, status=status)

    def resources(self) -> Object:
        if "preemption" in self.features:
            return {
                "requests": {"cpu": self.pick("500m", "1", "1500m", "3"), "memory": self.pick("512Mi", "1Gi", "3Gi")}
            }
        if "resources" not in self.features:
            return {"requests": {"cpu": self.pick("50m", "100m", "300m"), "memory": self.pick("64Mi", "300Mi")}}
        amounts = {
            "cpu": self.pick("0", "10m", "0.25", "333m", "1", "2.5"),
            "memory": self.pick("0", "129e6", "0.1Gi", "700Mi", "1G", "3Gi"),
        }
        amounts = {name: amount for name, amount in amounts.items() if self.chance(0.85)}
        if self.chance(0.15):
            amounts["ephemeral-storage"] = self.pick("1Gi", "9Gi")
        if self.chance(0.12):
            return {"limits": {**amounts, "nvidia.com/gpu": self.pick("1", "2")}}
        return {self.pick("requests", "requests", "requests", "limits"): amounts}

    def container(self, name: str) -> Object:
        image = self.pick("app", *IMAGES) if "images" in self.features else "app:1"
        return {"name": name, "image": image, "resources": self.resources()}

    def node_term(self) -> Object:
        if self.chance(0.12):
            return {
                "matchFields": [
                    {"key": "metadata.name", "operator": self.pick("In", "NotIn"), "values": [self.pick(*self.nodes)]}
                ]
            }
        options: list[Object] = [
            {"key": ZONE, "operator": self.pick("In", "NotIn"), "values": self.some("abc", 2)},
            {"key": "disk", "operator": self.pick("In", "NotIn"), "values": [self.pick("ssd", "hdd", "nvme")]},
            {"key": self.pick(RACK, "disk"), "operator": self.pick("Exists", "Exists", "DoesNotExist")},
            {"key": "generation", "operator": self.pick("Gt", "Lt"), "values": [self.pick("3", "8")]},
        ]
        return {"matchExpressions": self.some(options, 2)}

    def toleration(self) -> Object:
        key, value = self.pick(*TAINTS, ("node.kubernetes.io/unschedulable", ""))
        toleration: Object = self.pick(
            {"key": key, "value": value},
            {"key": key, "operator": "Exists"},
            {"key": key, "operator": "Equal", "value": value},
            {"operator": "Exists"},
        )
        return {**toleration, "effect": self.pick(*EFFECTS)} if self.chance(0.5) else toleration

    def selector(self, app: str) -> Object:
        """The labelSelector of a term, which may also be empty or absent."""
        if self.chance(0.06):
            return self.pick({}, {"labelSelector": {}})
        if self.chance(0.7):
            selector: Object = {"matchLabels": {"app": app if self.chance(0.65) else self.pick(*APPS)}}
            return {"labelSelector": selector, **({"matchLabelKeys": ["track"]} if self.chance(0.2) else {})}
        return {
            "labelSelector": {
                "matchExpressions": [
                    self.pick(
                        {"key": "app", "operator": self.pick("In", "In", "NotIn"), "values": self.some(APPS, 3)},
                        {"key": "track", "operator": self.pick("Exists", "DoesNotExist")},
                    )
                ]
            }
        }

    def pod_term(self, app: str, keys: Sequence[str]) -> Object:
        term = {**self.selector(app), "topologyKey": self.pick(*keys)}
        if "matchLabelKeys" in term and self.chance(0.4):
            term["mismatchLabelKeys"] = term.pop("matchLabelKeys")
        if self.chance(0.15):
            term["namespaces"] = self.some(NAMESPACES[2:], 2)
        if self.chance(0.15):
            term["namespaceSelector"] = self.pick(
                {}, {"matchLabels": {"tier": "gold"}}, {"matchLabels": {"kubernetes.io/metadata.name": "team-b"}}
            )
        return term

    def affinity(self, app: str, rarity: float) -> Object:
        affinity: Object = {}
        if self.chance(0.3, "node-affinity"):
            terms = [self.node_term() for _ in range(self.pick(1, 1, 2))]
            affinity.setdefault("nodeAffinity", {})[REQUIRED] = {"nodeSelectorTerms": terms}
        if self.chance(0.4, "node-affinity"):
            affinity.setdefault("nodeAffinity", {})[PREFERRED] = [
                {"weight": self.rng.randint(1, 100), "preference": self.node_term()} for _ in range(self.pick(1, 2, 3))
            ]
        for kind, keys in (
            ("podAffinity", (ZONE, ZONE, RACK, HOST)),
            ("podAntiAffinity", (HOST, HOST, HOST, RACK, ZONE)),
        ):
            if self.chance(0.2 * rarity, "pod-affinity"):
                affinity.setdefault(kind, {})[REQUIRED] = [
                    self.pod_term(app, keys) for _ in range(self.pick(1, 1, 1, 2))
                ]
            if self.chance(0.35 * rarity, "pod-affinity"):
                affinity.setdefault(kind, {})[PREFERRED] = [
                    {"weight": self.rng.randint(1, 100), "podAffinityTerm": self.pod_term(app, keys)}
                    for _ in range(self.pick(1, 2))
                ]
        return affinity

    def spread(self, app: str, key: str) -> Object:
        constraint = {
            **self.selector(app),
            "topologyKey": key,
            "maxSkew": self.pick(1, 1, 2, 4),
            "whenUnsatisfiable": self.pick("DoNotSchedule", "ScheduleAnyway"),
        }
        if constraint["whenUnsatisfiable"] == "DoNotSchedule" and self.chance(0.2):
            constraint["minDomains"] = self.pick(2, 4, 7)
        for policy in ("nodeAffinityPolicy", "nodeTaintsPolicy"):
            if self.chance(0.3):
                constraint[policy] = self.pick("Honor", "Ignore")
        return constraint

    def claim(self, namespace: str) -> str:
        """Adds a claim that is bound to a zonal or local volume, unbound, or missing."""
        name = f"data-{len(self.objects)}"
        if self.chance(0.08):
            return name
        shape = {
            "accessModes": [self.pick("ReadWriteOnce", "ReadWriteOnce", "ReadWriteOncePod")],
            "storageClassName": "",
        }
        request = {**shape, "resources": {"requests": {"storage": "1Gi"}}}
        if self.chance(0.08):
            self.add("v1", "PersistentVolumeClaim", name, {"namespace": namespace}, spec=request)
            return name
        volume: Object = {
            **shape,
            "capacity": {"storage": "1Gi"},
            "csi": {"driver": "disk.example.com", "volumeHandle": name},
        }
        labels = {ZONE: self.pick("a", "b", "a__c")} if self.chance(0.3) else {}
        if not labels and self.chance(0.8):
            key, values = self.pick((ZONE, self.some("abc", 2)), (HOST, self.some(self.nodes, 2)))
            terms = [{"matchExpressions": [{"key": key, "operator": "In", "values": values}]}]
            volume["nodeAffinity"] = {"required": {"nodeSelectorTerms": terms}}
        self.add("v1", "PersistentVolume", name, {"labels": labels}, spec=volume, status={"phase": "Bound"})
        self.add(
            "v1",
            "PersistentVolumeClaim",
            name,
            {"namespace": namespace, "annotations": {"pv.kubernetes.io/bind-completed": "yes"}},
            spec={**request, "volumeName": name},
            status={"phase": "Bound"},
        )
        return name

    def pod_spec(self, app: str, namespace: str, running: bool) -> Object:
        count = self.pick(1, 1, 2) if self.features & {"resources", "images"} else 1
        spec: Object = {"containers": [self.container(f"main-{index}") for index in range(count)]}
        if self.chance(0.3, "resources"):
            spec["initContainers"] = [
                {**self.container(f"init-{index}"), **self.pick({}, {"restartPolicy": "Always"})}
                for index in range(self.pick(1, 2, 3))
            ]
        if self.chance(0.1, "resources"):
            spec["runtimeClassName"] = "sandbox"
        if self.chance(0.2, "ports"):
            spec["containers"][0]["ports"] = [
                {
                    "containerPort": 80,
                    "hostPort": self.pick(80, 8080),
                    **self.pick({}, {}, {"protocol": "UDP"}, {"hostIP": "192.0.2.1"}, {"hostIP": "192.0.2.2"}),
                }
            ]
        if self.chance(0.6, "taints"):
            spec["tolerations"] = [self.toleration() for _ in range(self.pick(1, 2, 3))]
        if self.chance(0.15, "node-affinity"):
            spec["nodeSelector"] = {"disk": self.pick("ssd", "hdd")}
        if affinity := self.affinity(app, 0.35 if running else 1):
            spec["affinity"] = affinity
        if not running and self.chance(0.6, "spread"):
            spec["topologySpreadConstraints"] = [self.spread(app, key) for key in self.some((ZONE, HOST, RACK), 2)]
        if self.chance(0.7, "volumes"):
            spec["volumes"] = [
                {"name": f"v{index}", "persistentVolumeClaim": {"claimName": self.claim(namespace)}}
                for index in range(1 if running else self.pick(1, 1, 2))
            ]
        if "preemption" in self.features:
            spec["terminationGracePeriodSeconds"] = 0
            spec["priorityClassName"] = (
                self.pick("idle", "low", "low", "normal")
                if running
                else self.pick("low", "normal", "high", "high", "patient")
            )
        return spec

    def labels(self) -> dict[str, str]:
        return {"app": self.pick(*APPS), **self.pick({}, {"track": "stable"}, {"track": "canary"})}

    def add_running_pods(self) -> None:
        crowded = "preemption" in self.features
        count = len(self.nodes) * (6 if crowded else self.pick(0, 1, 2))
        for index, second in enumerate(self.rng.sample(range(3600), count)):
            labels, namespace = self.labels(), self.pick(*NAMESPACES)
            metadata: Object = {"namespace": namespace, "labels": labels}
            if not crowded and self.chance(0.07):
                metadata["deletionTimestamp"] = "2025-01-02T00:00:00Z"
            phase = (
                "Running" if self.chance(0.93) or "deletionTimestamp" in metadata else self.pick("Succeeded", "Failed")
            )
            spec = {**self.pod_spec(labels["app"], namespace, running=True), "nodeName": self.pick(*self.nodes)}
            self.add(
                "v1",
                "Pod",
                f"running-{index}",
                metadata,
                spec=spec,
                status={"phase": phase, "startTime": f"2025-01-01T00:{second // 60:02}:{second % 60:02}Z"},
            )

    def add_pending_workloads(self) -> None:
        for index in range(self.rng.randint(12, 20)):
            labels, metadata = self.labels(), {"namespace": self.pick(*NAMESPACES)}
            name, spec = f"{labels['app']}-{index}", self.pod_spec(labels["app"], metadata["namespace"], running=False)
            kind, replicas = (
                self.pick("Pod", "Deployment", "Deployment", "StatefulSet", "Job"),
                self.pick(1, 2, 3, 5, 8),
            )
            template = {"metadata": {"labels": labels}, "spec": spec}
            if kind == "Pod":
                self.add("v1", kind, name, {**metadata, "labels": labels}, spec=spec)
            elif kind == "Job":
                spec["restartPolicy"] = "Never"
                self.add("batch/v1", kind, name, metadata, spec={"parallelism": replicas, "template": template})
            else:
                self.add(
                    "apps/v1",
                    kind,
                    name,
                    metadata,
                    spec={"replicas": replicas, "selector": {"matchLabels": dict(labels)}, "template": template},
                )

    def add_policies(self) -> None:
        self.add("v1", "Namespace", "team-a", {"labels": {"tier": "gold"}})
        self.add("v1", "Namespace", "team-b", {"labels": {"tier": "silver"}})
        if "resources" in self.features:
            self.add(
                "node.k8s.io/v1",
                "RuntimeClass",
                "sandbox",
                handler="sandbox",
                overhead={"podFixed": {"cpu": "250m", "memory": "120Mi"}},
            )
        if "services" in self.features:
            for app in self.some(APPS, 3):
                self.add("v1", "Service", app, spec={"selector": {"app": app}, "ports": [{"port": 80}]})
        if "volumes" in self.features:
            for node in self.nodes:
                limit = {"name": "disk.example.com", "nodeID": node, "allocatable": {"count": self.pick(1, 2, 8)}}
                self.add("storage.k8s.io/v1", "CSINode", node, spec={"drivers": [limit]})
        if "preemption" in self.features:
            for name, value in PRIORITIES.items():
                self.add("scheduling.k8s.io/v1", "PriorityClass", name, value=value)
            self.add("scheduling.k8s.io/v1", "PriorityClass", "patient", value=7000, preemptionPolicy="Never")
            for app in self.some(APPS, 4):
                self.add(
                    "policy/v1",
                    "PodDisruptionBudget",
                    app,
                    spec={"maxUnavailable": 2, "selector": {"matchLabels": {"app": app}}},
                    status={"disruptionsAllowed": self.pick(0, 1, 2)},
                )

    def config(self) -> Object:
        if "profile" not in self.features:
            return {}
        weighted = [
            {"name": name, "weight": self.rng.randint(1, 5)}
            for name in ["cpu", *self.some(["memory", "nvidia.com/gpu", "ephemeral-storage"], 3)]
        ]
        strategy: Object = {
            "type": self.pick("MostAllocated", "RequestedToCapacityRatio", "LeastAllocated"),
            "resources": weighted,
        }
        if strategy["type"] == "RequestedToCapacityRatio":
            strategy["requestedToCapacityRatio"] = {
                "shape": [
                    {"utilization": point, "score": self.rng.randint(0, 10)}
                    for point in (0, self.rng.randint(20, 80), 100)
                ]
            }
        arguments: Object = {
            "NodeResourcesBalancedAllocation": {
                "resources": [{"name": entry["name"], "weight": 1} for entry in weighted]
            },
            "InterPodAffinity": {
                "hardPodAffinityWeight": self.pick(0, 30),
                "ignorePreferredTermsOfExistingPods": self.chance(0.5),
            },
            "NodeAffinity": {
                "addedAffinity": self.pick(
                    {REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": [{"key": RACK, "operator": "Exists"}]}]}},
                    {PREFERRED: [{"weight": 40, "preference": self.node_term()}]},
                )
            },
            "PodTopologySpread": {
                "defaultingType": "List",
                "defaultConstraints": self.pick(
                    [],
                    [
                        {
                            "maxSkew": 2,
                            "topologyKey": RACK,
                            "whenUnsatisfiable": self.pick("DoNotSchedule", "ScheduleAnyway"),
                        }
                    ],
                ),
            },
        }
        chosen = {
            "NodeResourcesFit": {"scoringStrategy": strategy},
            **{name: args for name, args in arguments.items() if self.chance(0.6)},
        }
        scorers = self.rng.sample([*arguments, "NodeResourcesFit", "TaintToleration", "ImageLocality"], 3)
        plugins = {
            "score": {
                "disabled": [{"name": scorers[0]}],
                "enabled": [{"name": name, "weight": self.rng.randint(1, 9)} for name in scorers[1:]],
            }
        }
        return {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "profiles": [
                {
                    "schedulerName": "default-scheduler",
                    "plugins": plugins,
                    "pluginConfig": [{"name": name, "args": args} for name, args in chosen.items()],
                }
            ],
        }


def generate(theme: str, seed: int) -> tuple[list[Object], Object]:
    """The manifests and the scheduler configuration (empty for the default) of one case."""
    builder = _Builder(theme, seed)
    builder.add_policies()
    for name in builder.rng.sample(builder.nodes, len(builder.nodes)):
        builder.add_node(name)
    builder.add_running_pods()
    builder.add_pending_workloads()
    return builder.objects, builder.config()
