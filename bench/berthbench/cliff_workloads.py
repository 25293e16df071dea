"""Awkward but realistic clusters, on which a cost could grow faster than the input."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any, NamedTuple

from lab.api import Object
from lab.random_case import HOST, RACK, ZONE

from .objects import (
    Objects,
    budget,
    claim,
    group,
    member,
    mounts,
    node,
    nodes,
    own_size,
    pod,
    repel,
    running,
    spread,
    storage_class,
    term,
    volume,
)

Generator = Callable[[int], Objects]


class Cliff(NamedTuple):
    objects: Generator
    args: str


WORKLOADS: dict[str, Cliff] = {}
SAMPLES: dict[str, Object] = {}


def workload(args: str = "place") -> Callable[[Generator], Generator]:
    def register(function: Generator) -> Generator:
        variant(function.__name__.replace("_", "-"), function, args)
        return function

    return register


def variant(name: str, function: Generator, args: str) -> None:
    WORKLOADS[name] = Cliff(function, args)


@workload()
def baseline(n: int) -> Objects:
    """No cliff: ten running pods and one pending pod for each node, no two pending pods of one size."""
    yield from nodes(n)
    yield from running(n)
    yield from (pod(f"p{k}", **own_size(k)) for k in range(n))


# Node rules


@workload()
def autoscaler_taints(n: int) -> Objects:
    """A tenth of the nodes are scale-down candidates. The autoscaler's soft taint has the time as its value."""
    for i in range(n):
        taint = {
            "key": "DeletionCandidateOfClusterAutoscaler",
            "value": str(1700000000 + i),
            "effect": "PreferNoSchedule",
        }
        yield node(i, taints=[taint] if i % 10 == 0 else None)
    yield from running(n)
    yield from (pod(f"p{k}", **own_size(k)) for k in range(n))


@workload()
def tenant_taints(n: int) -> Objects:
    """Every five nodes belong to a tenant, by a taint and a label."""
    for i in range(n):
        yield node(i, {"tenant": f"t{i // 5}"}, [{"key": "tenant", "value": f"t{i // 5}", "effect": "NoSchedule"}])
    yield from running(n)
    for k in range(n):
        tenant = f"t{k % (n // 5)}"
        yield pod(
            f"p{k}", **own_size(k), nodeSelector={"tenant": tenant}, tolerations=[{"key": "tenant", "value": tenant}]
        )


@workload()
def resources(n: int) -> Objects:
    """900 kinds of extended resource, eight on each node."""
    for i in range(n):
        yield node(i, more={f"example.com/d{(i + j * 113) % 900}": "8" for j in range(8)})
    yield from running(n)
    yield from (pod(f"p{k}", **own_size(k), more={f"example.com/d{k % 900}": "1"}) for k in range(n))


@workload()
def node_gt(n: int) -> Objects:
    """Pods ask for a number above a threshold, and every node has a number of its own."""
    yield from (node(i, {"bandwidth": str(10000 + i)}) for i in range(n))
    yield from running(n)
    for k in range(n):
        rule = {"key": "bandwidth", "operator": "Gt", "values": [str(10000 + n // 2)]}
        yield pod(
            f"p{k}",
            **own_size(k),
            affinity={
                "nodeAffinity": {
                    "requiredDuringSchedulingIgnoredDuringExecution": {
                        "nodeSelectorTerms": [{"matchExpressions": [rule]}]
                    }
                }
            },
        )


@workload()
def images(n: int) -> Objects:
    """Each node lists 50 of 2,000 images, and pods have three containers."""
    rng = random.Random(2)
    for i in range(n):
        each = node(i)
        each["status"]["images"] = [
            {"names": [f"i{j}:1"], "sizeBytes": (100 + j) << 20} for j in rng.sample(range(2000), 50)
        ]
        yield each
    yield from running(n)
    for k in range(n):
        each = pod(f"p{k}", **own_size(k))
        each["spec"]["containers"] += [{"name": f"s{j}", "image": f"i{rng.randrange(2000)}:1"} for j in range(3)]
        yield each


# Pod rules


@workload()
def namespaces(n: int) -> Objects:
    """A namespace, a Service and an anti-affinity term with a namespace selector for every two pods."""
    yield from nodes(n)
    yield from running(n)
    for k in range(n // 2):
        yield {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": f"s{k}", "labels": {"team": f"t{k}"}}}
        yield {
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": {"name": "web", "namespace": f"s{k}"},
            "spec": {"selector": {"app": "web"}},
        }
        rule = {**term(HOST, app="web"), "namespaceSelector": {"matchLabels": {"team": f"t{k}"}}}
        yield from (pod(f"p{k}-{j}", labels={"app": "web"}, namespace=f"s{k}", affinity=repel(rule)) for j in range(2))


def exclusive(name: str, job: str, on: int | None = None) -> Object:
    others = {
        "topologyKey": HOST,
        "namespaceSelector": {},
        "labelSelector": {
            "matchExpressions": [
                {"key": "job", "operator": "Exists"},
                {"key": "job", "operator": "NotIn", "values": [job]},
            ]
        },
    }
    return pod(name, 1000, labels={"job": job}, on=on, owner=job, affinity=repel(others))


@workload()
def exclusive_jobs(n: int) -> Objects:
    """Jobs of four pods keep other jobs off their nodes (`job` exists and is not mine). 30% of nodes are taken."""
    yield from nodes(n)
    yield from (exclusive(f"r{k}", f"r{k // 4}", k // 4) for k in range(n * 3 // 10 * 4))
    yield from (exclusive(f"p{k}", f"p{k // 4}") for k in range(n // 10 * 4))


@workload()
def host_spread_sizes(n: int) -> Objects:
    """Pods of many sizes share one hard spread by host, with minDomains."""
    yield from nodes(n)
    yield from running(n)
    rule = [spread(HOST, more={"minDomains": n // 2}, tier="batch")]
    yield from (
        pod(f"p{k}", **own_size(k), labels={"tier": "batch"}, topologySpreadConstraints=rule) for k in range(2 * n)
    )


@workload()
def many_racks(n: int) -> Objects:
    """Racks of four. Apps of 20 spread hard by rack and softly by zone and host."""
    yield from nodes(n, rack_size=4)
    yield from running(n)
    for k in range(n):
        app = f"p{k // 20}"
        yield pod(
            f"p{k}",
            **own_size(k // 20),
            labels={"app": app},
            topologySpreadConstraints=[
                spread(RACK, app=app),
                spread(ZONE, False, app=app),
                spread(HOST, False, app=app),
            ],
        )


@workload()
def shared_spread(n: int) -> Objects:
    """Apps of three replicas spread softly by host, rack and zone over a label that every pod has."""
    yield from nodes(n)
    for each in running(n):
        each["metadata"]["labels"]["env"] = "prod"
        yield each
    rules = [spread(key, False, env="prod") for key in (HOST, RACK, ZONE)]
    yield from (
        pod(f"p{k}", **own_size(k // 3), labels={"env": "prod"}, topologySpreadConstraints=rules) for k in range(n)
    )


# Full clusters and preemption


def full(n: int, **options: Any) -> Objects:
    yield from nodes(n)
    yield from running(n, cpu=1550, **options)


@workload()
def hopeless(n: int) -> Objects:
    """Full nodes, each with one small pod of low priority. Pending pods of many sizes cannot fit by evicting it."""
    yield from full(n)
    yield from (pod(f"low{i}", 100, on=i, owner="low", priority=-10) for i in range(n))
    yield from (pod(f"p{k}", 2000 + k % 397, 128 + k // 397, priority=0) for k in range(n))


@workload()
def preempt(n: int) -> Objects:
    """Identical pods that must each preempt, with no budgets."""
    yield from full(n, priority=lambda app: app % 5)
    yield from (pod(f"p{k}", 3000, priority=100) for k in range(n))


@workload()
def preempt_budgets(n: int) -> Objects:
    """Identical pods that must each preempt, where every app has a budget that allows one disruption."""
    yield from preempt(n)
    yield from (budget(f"a{app}", {"matchLabels": {"app": f"a{app}"}}, 1, 50) for app in range(n // 5))


@workload()
def nominees(n: int) -> Objects:
    """Half of the nodes are kept for a nominated pod, as in the middle of a mass preemption."""
    yield from nodes(n)
    yield from running(n)
    for i in range(n // 2):
        yield {**pod(f"m{i}", 3000, priority=0), "status": {"nominatedNodeName": f"n{i}"}}
    yield from (pod(f"p{k}", priority=0) for k in range(n))


# Gangs


@workload()
def gangs(n: int) -> Objects:
    """Gangs of four that each want one rack."""
    yield from nodes(n)
    yield from running(n)
    for g in range(n // 4):
        yield group(f"g{g}", 4, RACK)
        yield from (member(f"g{g}", k, 2000) for k in range(4))


@workload()
def gangs_preempt(n: int) -> Objects:
    """Twenty gangs of 24 one-node workers want one rack of 20, and may preempt."""
    yield from full(n)
    for g in range(20):
        yield group(f"g{g}", 24, RACK)
        yield from (member(f"g{g}", k, 10000, priority=100) for k in range(24))


@workload()
def big_gang(n: int) -> Objects:
    """One gang of eleven pods for each node, and one more, which does not fit."""
    yield from nodes(n)
    yield from running(n)
    yield group("g", 11 * n + 1)
    yield from (member("g", k, 1000) for k in range(11 * n + 1))


# Volumes


def local_disks(n: int) -> Objects:
    yield from nodes(n)
    yield from running(n)
    yield storage_class("disk")
    yield from (volume(f"v{i}-{j}", HOST, f"n{i}") for i in range(n) for j in range(4))


@workload()
def local_volumes(n: int) -> Objects:
    """Four local volumes on each node, and claims of one size."""
    yield from local_disks(n)
    for k in range(n):
        yield from (claim(f"c{k}"), pod(f"p{k}", volumes=mounts(f"c{k}")))


@workload()
def claim_sizes(n: int) -> Objects:
    """Four local volumes on each node, and claims of 500 sizes."""
    yield from local_disks(n)
    for k in range(n):
        yield from (claim(f"c{k}", 1 + k % 500), pod(f"p{k}", volumes=mounts(f"c{k}")))


@workload()
def claim_selectors(n: int) -> Objects:
    """Each claim picks its zonal volume by a label."""
    yield from nodes(n)
    yield from running(n)
    yield storage_class("disk")
    for k in range(n):
        yield volume(f"v{k}", ZONE, f"z{k % 3}", labels={"disk": f"v{k}"})
        yield from (claim(f"c{k}", selector={"matchLabels": {"disk": f"v{k}"}}), pod(f"p{k}", volumes=mounts(f"c{k}")))


# One huge object


@workload("drain n0")
def huge_node(n: int) -> Objects:
    """One virtual node holds ten pods for each real one."""
    yield node(0, more={"cpu": "1000000", "memory": "1000000Gi", "pods": "10000000"})
    yield from (node(i) for i in range(1, n))
    yield from (pod(f"r{k}", on=0, owner="r") for k in range(10 * n))


@workload()
def huge_pod(n: int) -> Objects:
    """One pod with a container, a port, a toleration, a preferred node and an anti-affinity term per two nodes."""
    yield from nodes(n)
    yield from running(n)
    ks = range(n // 2)
    preferred = [
        {
            "weight": 1 + k % 100,
            "preference": {"matchExpressions": [{"key": HOST, "operator": "In", "values": [f"n{k}"]}]},
        }
        for k in ks
    ]
    each = pod(
        "p0",
        tolerations=[{"key": f"k{k}", "operator": "Exists"} for k in ks],
        affinity={
            "nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": preferred},
            **repel(*(term(HOST, app=f"b{k}") for k in ks)),
        },
    )
    for k in ks:
        port = {"containerPort": 1 + k % 65535, "hostPort": 1 + k % 65535}
        each["spec"]["containers"].append({"name": f"s{k}", "image": "app", "ports": [port]})
    yield each


# Verbs


def guarded(n: int) -> Objects:
    """Every app has anti-affinity by host, a hard spread by zone and a budget."""
    yield from nodes(n)
    yield from running(
        n,
        extra=lambda app: {
            "affinity": repel(term(HOST, app=f"a{app}")),
            "topologySpreadConstraints": [spread(ZONE, skew=50, app=f"a{app}")],
        },
    )
    yield from (budget(f"a{app}", {"matchLabels": {"app": f"a{app}"}}, 1, 50) for app in range(n // 5))


def tight(n: int) -> Objects:
    """Full nodes, with pods of five priorities."""
    return full(n, priority=lambda app: app % 5)


def backlog(n: int) -> Objects:
    """Full nodes with ten DaemonSets, five pending pods for each node, and one that no node would hold."""
    yield from full(n)
    for d in range(10):
        each = pod(f"d{d}", 10, on=0, owner=f"d{d}")
        each["metadata"]["ownerReferences"][0]["kind"] = "DaemonSet"
        yield each
    yield pod("giant", 64000)
    yield from (pod(f"p{k}", 1000) for k in range(5 * n))


def frontier(n: int) -> Objects:
    """Pending pods trade cpu for memory, so none is smaller than another in both. The nodes are full."""
    yield from full(n)
    yield from (pod(f"p{k}", 1000 + k, 50000 - k) for k in range(n))


def crowded(n: int) -> Objects:
    """Every node has a pod that the pending one must avoid, and every running pod has anti-affinity."""
    yield from guarded(n)
    yield from (
        pod(f"e{i}", labels={"app": "e"}, on=i, owner="e", affinity=repel(term(HOST, app="e"))) for i in range(n)
    )
    yield pod(
        "p0",
        labels={"app": "e"},
        owner="e",
        affinity=repel(term(HOST, app="e")),
        topologySpreadConstraints=[spread(HOST, app="e")],
    )


SWEEP = f"sweep --by {HOST}"
CONFIGS = "--config {configs}/default.yaml --config {configs}/bin-packing.yaml"
variant("sweep-plain", baseline, SWEEP)
variant("sweep-tight", tight, SWEEP)
variant("drain-guarded", guarded, f"drain --selector {ZONE}=z0")
variant("grow-backlog", backlog, "capacity --grow n0")
variant("compare-frontier", frontier, f"compare {CONFIGS}")
variant("compare-resources", resources, f"compare {CONFIGS}")
variant("explain-crowded", crowded, "explain p0")
variant("html-plain", baseline, "place -o html")
variant("capacity-small", baseline, "capacity --pod {sample}")
SAMPLES["capacity-small"] = pod("sample", 10, 16)
variant("capacity-claim", local_disks, "capacity --pod {sample}")
SAMPLES["capacity-claim"] = pod(
    "sample", 10, 16, volumes=[{"name": "data", "ephemeral": {"volumeClaimTemplate": {"spec": claim("")["spec"]}}}]
)
