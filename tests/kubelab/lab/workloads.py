"""Seeded large clusters to time a scheduler on."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator

from . import device_workload
from .api import Object
from .random_case import HOST, PREFERRED, RACK, REQUIRED, ZONE

TYPE, POOL = "node.kubernetes.io/instance-type", "example.com/pool"
ZONES = ["zone-a", "zone-b", "zone-c"]
MACHINES = {"general": (32, 128), "compute": (64, 128), "memory": (32, 256), "large": (96, 384), "gpu": (96, 768)}
PODS_PER_NODE = 10
ROLLOUTS_AT_ONCE = 16
Rules = Callable[[random.Random, str], Object]
Workload = Callable[[random.Random, int, int], Iterator[Object]]  # given the numbers of nodes and of pending pods


def _node(rng: random.Random, index: int) -> Object:
    name, machine = f"node-{index:06}", rng.choices(list(MACHINES), [35, 20, 15, 20, 10])[0]
    cores, gibibytes = MACHINES[machine]
    rack, pool = index // 40, rng.randrange(32)
    allocatable = {
        "cpu": f"{cores * 1000 - 110}m",
        "memory": f"{gibibytes * 1015808 - rng.randrange(4096)}Ki",
        "pods": "110",
    }
    taints = [{"key": "dedicated", "value": f"pool-{pool}", "effect": "NoSchedule"}] if pool < 6 else []
    if machine == "gpu":
        allocatable["nvidia.com/gpu"] = "8"
        taints.append({"key": "nvidia.com/gpu", "effect": "NoSchedule"})
    if rng.random() < 0.15:
        taints.append({"key": "spot", "value": "true", "effect": "PreferNoSchedule"})
    labels = {
        HOST: name,
        ZONE: ZONES[rack % 3],
        RACK: f"rack-{rack}",
        TYPE: machine,
        POOL: f"pool-{pool}",
        "kubernetes.io/os": "linux",
        "disk": rng.choice(["ssd", "ssd", "hdd"]),
    }
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels},
        "spec": {"taints": taints},
        "status": {"allocatable": allocatable},
    }


def _containers(millicores: int, mebibytes: int) -> Object:
    requests = {"cpu": f"{millicores}m", "memory": f"{mebibytes}Mi"}
    return {"containers": [{"name": "main", "image": "example.com/app:1", "resources": {"requests": requests}}]}


def _sized(rng: random.Random, _: str) -> Object:
    return _containers(rng.choice([100, 250, 500, 1000, 2000, 4000]), rng.choice([256, 512, 1024, 2048, 4096, 8192]))


def _node_rules(rng: random.Random) -> Object:
    def term(key: str, values: list[str]) -> Object:
        return {"matchExpressions": [{"key": key, "operator": "In", "values": values}]}

    pools = [f"pool-{pool}" for pool in rng.sample(range(32), 12)]
    return {
        "tolerations": [{"key": "dedicated", "value": pool, "effect": "NoSchedule"} for pool in pools[:2]],
        "affinity": {
            "nodeAffinity": {
                REQUIRED: {"nodeSelectorTerms": [term(TYPE, rng.sample(list(MACHINES), 3)), term(POOL, pools[:4])]},
                PREFERRED: [
                    {"weight": rng.randint(1, 100), "preference": term(POOL, pools[4:])},
                    {"weight": rng.randint(1, 100), "preference": term("disk", ["ssd"])},
                ],
            }
        },
    }


def _highly_available(rng: random.Random, app: str) -> Object:
    spec = {**_sized(rng, app), **_node_rules(rng)}
    own = {"labelSelector": {"matchLabels": {"app": app}}}
    apart = {**own, "topologyKey": HOST}
    spec["affinity"]["podAntiAffinity"] = rng.choice(
        [{REQUIRED: [apart]}, {PREFERRED: [{"weight": 100, "podAffinityTerm": apart}]}]
    )
    if rng.random() < 0.3:
        near = {"labelSelector": {"matchLabels": {"tier": f"tier-{rng.randrange(20)}"}}, "topologyKey": RACK}
        spec["affinity"]["podAffinity"] = {PREFERRED: [{"weight": 50, "podAffinityTerm": near}]}
    spec["topologySpreadConstraints"] = [
        {**own, "maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"},
        {**own, "maxSkew": 2, "topologyKey": RACK, "whenUnsatisfiable": "ScheduleAnyway"},
    ]
    return spec


def _pod(name: str, spec: Object, **metadata: object) -> Object:
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": "default", **metadata},
        "spec": spec,
    }


def _replica_sets(rng: random.Random, prefix: str, count: int, rules: Rules) -> Iterator[Object]:
    """ReplicaSets of 3 to 500 pods, whose pods arrive interleaved, as in concurrent rollouts."""
    rolling: list[list[Object]] = []
    sets = 0
    while count or rolling:
        while count and len(rolling) < ROLLOUTS_AT_ONCE:
            name, replicas = f"{prefix}-{sets}", min(count, rng.choice([3, 5, 10, 10, 20, 50, 100, 500]))
            labels, spec = {"app": name, "tier": f"tier-{sets % 20}"}, rules(rng, name)
            yield {
                "apiVersion": "apps/v1",
                "kind": "ReplicaSet",
                "metadata": {"name": name, "namespace": "default"},
                "spec": {
                    "replicas": 0,
                    "selector": {"matchLabels": {"app": name}},
                    "template": {"metadata": {"labels": labels}, "spec": spec},
                },
            }
            owners = [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": name, "uid": name, "controller": True}]
            rolling.append(
                [_pod(f"{name}-{index}", spec, labels=labels, ownerReferences=owners) for index in range(replicas)]
            )
            count, sets = count - replicas, sets + 1
        turn = rng.randrange(len(rolling))
        yield rolling[turn].pop()
        if not rolling[turn]:
            del rolling[turn]


def _identical(_: random.Random, count: int) -> Iterator[Object]:
    return (_pod(f"task-{index}", _containers(1000, 2048)) for index in range(count))


def _distinct(rng: random.Random, count: int) -> Iterator[Object]:
    for index in range(count):
        yield _pod(f"task-{index}", {**_containers(rng.randint(50, 3000), rng.randint(64, 8192)), **_node_rules(rng)})


def _general(running_rules: Rules, pending_pods: Callable[[random.Random, int], Iterator[Object]]) -> Workload:
    """Mixed nodes with PODS_PER_NODE running pods each, on average, and then the pending pods."""

    def objects(rng: random.Random, nodes: int, pending: int) -> Iterator[Object]:
        yield from (_node(rng, index) for index in range(nodes))
        for obj in _replica_sets(rng, "old", nodes * PODS_PER_NODE, running_rules):
            if obj["kind"] == "Pod":
                obj["spec"] = {**obj["spec"], "nodeName": f"node-{rng.randrange(nodes):06}"}
            yield obj
        yield from pending_pods(rng, pending)

    return objects


WORKLOADS: dict[str, Workload] = {
    "identical": _general(_sized, _identical),
    "rollouts": _general(_sized, lambda rng, count: _replica_sets(rng, "new", count, _sized)),
    "constrained": _general(_highly_available, lambda rng, count: _replica_sets(rng, "new", count, _highly_available)),
    "distinct": _general(_sized, _distinct),
    "devices": device_workload.generate,
}


def generate(name: str, nodes: int, pending: int, seed: int) -> Iterator[Object]:
    return WORKLOADS[name](random.Random(f"{name}-{seed}"), nodes, pending)
