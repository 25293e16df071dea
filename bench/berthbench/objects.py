"""Small Kubernetes objects, from which the cliffs are built."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from typing import Any

from lab.api import Object
from lab.random_case import HOST, RACK, ZONE

Objects = Iterator[Object]


def node(
    i: int,
    labels: Object | None = None,
    taints: list[Object] | None = None,
    more: Object | None = None,
    rack_size: int = 20,
) -> Object:
    """16 cores and 64 GiB, in 3 zones, racks of 20 and 10 pools."""
    rack = i // rack_size
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {
            "name": f"n{i}",
            "labels": {HOST: f"n{i}", ZONE: f"z{rack % 3}", RACK: f"r{rack}", "pool": f"p{i % 10}", **(labels or {})},
        },
        "spec": {"taints": taints} if taints else {},
        "status": {"allocatable": {"cpu": "16", "memory": "64Gi", "pods": "110", **(more or {})}},
    }


def pod(
    name: str,
    cpu: int = 100,
    memory: int = 128,
    labels: Object | None = None,
    on: int | None = None,
    owner: str | None = None,
    namespace: str = "default",
    more: Object | None = None,
    **spec: Any,
) -> Object:
    """Millicores and MiB. `on` is a node's number."""
    resources = {"requests": {"cpu": f"{cpu}m", "memory": f"{memory}Mi", **(more or {})}}
    if more:
        resources["limits"] = more
    result: Object = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": namespace, "uid": name, "labels": labels or {}},
        "spec": {"containers": [{"name": "c", "image": "app", "resources": resources}], **spec},
    }
    if owner:
        result["metadata"]["ownerReferences"] = [
            {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": owner, "uid": owner, "controller": True}
        ]
    if on is not None:
        result["spec"]["nodeName"] = f"n{on}"
        result["status"] = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    return result


def running(
    n: int,
    each: int = 10,
    cpu: int = 500,
    priority: Callable[[int], int] = lambda _: 0,
    extra: Callable[[int], Object] = lambda _: {},
) -> Objects:
    """Apps of 50 replicas, scattered, with the same number of pods on every node."""
    places = [i for i in range(n) for _ in range(each)]
    random.Random(1).shuffle(places)
    for k, place in enumerate(places):
        app = k // 50
        yield pod(f"a{app}-{k}", cpu, 1024, {"app": f"a{app}"}, place, f"a{app}", priority=priority(app), **extra(app))


def nodes(n: int, **options: Any) -> Objects:
    return (node(i, **options) for i in range(n))


def own_size(k: int) -> Object:
    """Requests that no two pods share, as a vertical autoscaler or a workflow engine gives."""
    return {"cpu": 100 + k % 397, "memory": 128 + k // 397}


def term(key: str, **labels: str) -> Object:
    return {"topologyKey": key, "labelSelector": {"matchLabels": labels}}


def repel(*terms: Object) -> Object:
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": list(terms)}}


def spread(key: str, hard: bool = True, skew: int = 1, more: Object | None = None, **labels: str) -> Object:
    return {
        "maxSkew": skew,
        "whenUnsatisfiable": "DoNotSchedule" if hard else "ScheduleAnyway",
        **term(key, **labels),
        **(more or {}),
    }


def budget(name: str, selector: Object, allowed: int, healthy: int) -> Object:
    return {
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"name": name, "namespace": "default", "uid": name},
        "spec": {"maxUnavailable": allowed, "selector": selector},
        "status": {
            "disruptionsAllowed": allowed,
            "currentHealthy": healthy,
            "desiredHealthy": healthy - allowed,
            "expectedPods": healthy,
        },
    }


def group(name: str, members: int, key: str | None = None) -> Object:
    return {
        "apiVersion": "scheduling.x-k8s.io/v1alpha1",
        "kind": "PodGroup",
        "metadata": {"name": name, "namespace": "default", "annotations": {"berth/topology-key": key} if key else {}},
        "spec": {"minMember": members},
    }


def member(gang: str, k: int, cpu: int, **options: Any) -> Object:
    return pod(f"{gang}-{k}", cpu, 1024, {"scheduling.x-k8s.io/pod-group": gang}, **options)


def storage_class(name: str, provisioner: str = "kubernetes.io/no-provisioner") -> Object:
    return {
        "apiVersion": "storage.k8s.io/v1",
        "kind": "StorageClass",
        "metadata": {"name": name},
        "provisioner": provisioner,
        "volumeBindingMode": "WaitForFirstConsumer",
    }


def volume(name: str, key: str, value: str, size: int = 1000, labels: Object | None = None) -> Object:
    rule = {"nodeSelectorTerms": [{"matchExpressions": [{"key": key, "operator": "In", "values": [value]}]}]}
    return {
        "apiVersion": "v1",
        "kind": "PersistentVolume",
        "metadata": {"name": name, "labels": labels or {}},
        "spec": {
            "capacity": {"storage": f"{size}Gi"},
            "accessModes": ["ReadWriteOnce"],
            "storageClassName": "disk",
            "local": {"path": f"/mnt/{name}"},
            "nodeAffinity": {"required": rule},
        },
    }


def claim(name: str, size: int = 10, **spec: Any) -> Object:
    return {
        "apiVersion": "v1",
        "kind": "PersistentVolumeClaim",
        "metadata": {"name": name, "namespace": "default"},
        "spec": {
            "accessModes": ["ReadWriteOnce"],
            "storageClassName": "disk",
            "resources": {"requests": {"storage": f"{size}Gi"}},
            **spec,
        },
    }


def mounts(name: str) -> list[Object]:
    return [{"name": "data", "persistentVolumeClaim": {"claimName": name}}]
