"""Seeded clusters of up to ten nodes with running pods, and the most nodes that any packing of them frees."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass

from lab.api import Object
from lab.random_case import HOST, REQUIRED, ZONE


@dataclass(frozen=True)
class Node:
    name: str
    millicores: int
    mebibytes: int
    zone: str

    def manifest(self) -> Object:
        allocatable = {"cpu": f"{self.millicores}m", "memory": f"{self.mebibytes}Mi", "pods": "110"}
        metadata = {"name": self.name, "labels": {HOST: self.name, ZONE: self.zone}}
        return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": {"allocatable": allocatable}}


@dataclass(frozen=True)
class App:
    name: str
    millicores: int
    mebibytes: int
    zone: str | None = None
    is_one_per_node: bool = False
    has_budget: bool = False

    def fits(self, node: Node, others: list[App]) -> bool:
        return (
            self.zone in (None, node.zone)
            and not (self.is_one_per_node and self in others)
            and sum(each.millicores for each in (self, *others)) <= node.millicores
            and sum(each.mebibytes for each in (self, *others)) <= node.mebibytes
        )

    def template(self) -> Object:
        requests = {"cpu": f"{self.millicores}m", "memory": f"{self.mebibytes}Mi"}
        spec: Object = {"containers": [{"name": "main", "image": "app:1", "resources": {"requests": requests}}]}
        if self.zone:
            spec["nodeSelector"] = {ZONE: self.zone}
        if self.is_one_per_node:
            apart = {"labelSelector": {"matchLabels": {"app": self.name}}, "topologyKey": HOST}
            spec["affinity"] = {"podAntiAffinity": {REQUIRED: [apart]}}
        return {"metadata": {"labels": {"app": self.name}}, "spec": spec}

    def manifests(self, hosts: list[str]) -> Iterator[Object]:
        """Its ReplicaSet, its budget, and a pod on each host."""
        metadata, selector, template = {"name": self.name}, {"matchLabels": {"app": self.name}}, self.template()
        spec = {"replicas": len(hosts), "selector": selector, "template": template}
        yield {"apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": metadata, "spec": spec}
        if self.has_budget:
            spec = {"selector": selector, "maxUnavailable": 1}
            yield {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": metadata, "spec": spec}
        owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": self.name, "controller": True}
        for index, host in enumerate(hosts):
            own = {**template["metadata"], "name": f"{self.name}-{index}", "ownerReferences": [owner]}
            yield {"apiVersion": "v1", "kind": "Pod", "metadata": own, "spec": {**template["spec"], "nodeName": host}}


class SmallCluster:
    """From a quarter to three quarters of its cpu is requested."""

    def __init__(self, seed: int) -> None:
        rng = random.Random(f"small-{seed}")
        sizes = [(cores * 1000, cores * 1024 * rng.choice([2, 4])) for cores in rng.sample([4, 4, 8, 8, 16], 3)]
        self.pods_on: dict[Node, list[App]] = {
            Node(f"n{index}", *rng.choice(sizes), rng.choice("ab")): [] for index in range(rng.randint(4, 10))
        }
        self.apps: list[App] = []
        wanted = rng.uniform(0.25, 0.75) * sum(node.millicores for node in self.pods_on)
        while wanted > 0 and len(self.apps) < 40:
            app = App(
                f"app-{len(self.apps)}",
                rng.choice([250, 500, 1000, 1000, 1500, 2000, 3000, 5000]),
                rng.choice([512, 1024, 2048, 4096, 6144]),
                rng.choice("ab") if rng.random() < 0.15 else None,
                is_one_per_node=rng.random() < 0.2,
                has_budget=rng.random() < 0.25,
            )
            self.apps.append(app)
            for _ in range(rng.randint(1, 4)):
                if roomy := [node for node, others in self.pods_on.items() if app.fits(node, others)]:
                    self.pods_on[rng.choice(roomy)].append(app)
                    wanted -= app.millicores

    def manifests(self) -> Iterator[Object]:
        yield from (node.manifest() for node in self.pods_on)
        for app in self.apps:
            yield from app.manifests([node.name for node, apps in self.pods_on.items() for each in apps if each == app])

    def packable_removals(self, at_least: int) -> Iterator[tuple[Node, ...]]:
        """The sets of nodes whose pods have some way to fit beside the other nodes' own, the largest sets first."""
        for size in range(len(self.pods_on), at_least - 1, -1):
            for gone in itertools.combinations(self.pods_on, size):
                pods = sorted((app for node in gone for app in self.pods_on[node]), key=lambda app: -app.millicores)
                if _can_pack(pods, {node: [*apps] for node, apps in self.pods_on.items() if node not in gone}, set()):
                    yield gone


def _can_pack(pods: list[App], pods_on: dict[Node, list[App]], failed: set[object]) -> bool:
    if not pods:
        return True
    for resource in ("millicores", "mebibytes"):
        wanted = sum(getattr(app, resource) for app in itertools.chain(pods, *pods_on.values()))
        if wanted > sum(getattr(node, resource) for node in pods_on):
            return False
    state = tuple(tuple(sorted(app.name for app in apps)) for apps in pods_on.values())
    if state in failed:
        return False
    for node, others in pods_on.items():
        if pods[0].fits(node, others) and _can_pack(pods[1:], {**pods_on, node: [*others, pods[0]]}, failed):
            return True
    failed.add(state)
    return False
