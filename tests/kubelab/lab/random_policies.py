"""Seeded limit ranges, quotas and budgets that a scenario's pods only just meet, or only just miss."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .api import Object
from .scenario import Template, Workload, namespaced, quantity, resources

DEFAULT_REQUEST = 400  # of every LimitRange


def _by_class(operator: str, *values: str) -> Object:
    expression = {"scopeName": "PriorityClass", "operator": operator, "values": list(values)}
    return {"scopeSelector": {"matchExpressions": [expression]}}


# A quota's scope, and which pods it covers.
_Scope = tuple[Object, Callable[[Template], bool]]
_UNSCOPED: _Scope = ({}, lambda pod: True)
_SCOPES: list[_Scope] = [
    ({"scopes": ["NotTerminating"]}, lambda pod: True),
    ({"scopes": ["Terminating"]}, lambda pod: False),
    ({"scopes": ["NotBestEffort"]}, lambda pod: pod.size > 0),
    ({"scopes": ["BestEffort"]}, lambda pod: pod.size == 0),
    (_by_class("In", "high"), lambda pod: pod.priority_class == "high"),
    (_by_class("NotIn", "high"), lambda pod: pod.priority_class != "high"),
    (_by_class("Exists"), lambda pod: pod.priority_class != ""),
    (_by_class("DoesNotExist"), lambda pod: pod.priority_class == ""),
]


@dataclass(frozen=True)
class RandomPolicies:
    rng: random.Random
    namespace: str
    scarce: str

    def limit_range(self, must_admit: Sequence[Template] | None) -> Object:
        if must_admit:
            default = max(DEFAULT_REQUEST, *(pod.size for pod in must_admit))
        else:
            default = self.rng.choice([600, 1000, 2000])
        limit = {
            "type": "Container",
            "defaultRequest": resources(self.scarce, DEFAULT_REQUEST),
            "default": resources(self.scarce, default * self.rng.choice([1, 2])),
        }
        if self.rng.random() < 0.6:
            limit["max"] = {self.scarce: quantity(self.scarce, 2 * default)}
        return namespaced("v1", "LimitRange", self.namespace, "defaults", {"limits": [limit]})

    def quota(self, pods: Sequence[Template], spare_pod_counts: Sequence[int], spare_pod_size: int) -> Object:
        """Allows the pods in its scope, and one of the counts of spare pods."""
        scope, covers = self.rng.choice(_SCOPES) if self.rng.random() < 0.5 else _UNSCOPED
        covered = [pod for pod in pods if covers(pod)]
        spare_pods = self.rng.choice(spare_pod_counts)
        measures = ["pods", "count/pods", "requests", "requests", "bare", "limits", "limits"]
        chosen = self.rng.sample(measures, self.rng.choice([1, 1, 2]))
        hard = {}
        for measure in ["pods"] if scope.get("scopes") == ["BestEffort"] else chosen:
            if measure.endswith("pods"):
                hard[measure] = str(max(0, len(covered) + spare_pods))
                continue
            requests = sum(pod.size for pod in covered) + spare_pods * spare_pod_size
            name = self.scarce if measure == "bare" else f"{measure}.{self.scarce}"
            hard[name] = quantity(self.scarce, max(0, 2 * requests if measure == "limits" else requests))
        return namespaced("v1", "ResourceQuota", self.namespace, "share", {**scope, "hard": hard})

    def budget(self, workload: Workload) -> Object:
        rules: list[Object] = [{"minAvailable": max(0, workload.replicas - spare)} for spare in (0, 1, 1)]
        if workload.kind != "Job":  # the others need a count of replicas, which a Job does not give
            rules += [{"maxUnavailable": value} for value in (0, 1, 1, 1, 2, "25%")] + [{"minAvailable": "50%"}]
        spec = {"selector": {"matchLabels": {"app": workload.name}}, **self.rng.choice(rules)}
        if self.rng.random() < 0.25:
            spec["unhealthyPodEvictionPolicy"] = "AlwaysAllow"
        return namespaced("policy/v1", "PodDisruptionBudget", self.namespace, workload.name, spec)
