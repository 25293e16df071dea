"""kubelab's workloads, and others that each lean on one rule."""

from __future__ import annotations

import copy
import random
import shutil
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lab import workloads as standard
from lab.api import Object
from lab.cli import RECORDED_WORKLOADS
from lab.random_case import HOST, REQUIRED, ZONE

from . import files

PENDING_PER_NODE = 10
TOLERATE_ALL = {"tolerations": [{"operator": "Exists"}]}
CONFIGS = Path(__file__).resolve().parents[2] / "configs"


@dataclass(frozen=True)
class Size:
    nodes: int
    seed: int

    def standard(self, name: str, pending: int) -> Iterator[Object]:
        return standard.generate(name, self.nodes, pending, self.seed)

    def cluster(self) -> Iterator[Object]:
        """The nodes and their running pods, with nothing pending."""
        return self.standard("rollouts", 0)

    def node_names(self) -> list[str]:
        return [f"node-{index:06}" for index in range(self.nodes)]


def _spec(cpu: str = "250m", memory: str = "512Mi", **container: object) -> Object:
    resources = {"requests": {"cpu": cpu, "memory": memory}}
    return {"containers": [{"name": "main", "image": "example.com/app:1", "resources": resources, **container}]}


def _pod(name: str, spec: Object, **metadata: object) -> Object:
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, **metadata}, "spec": spec}


def _controller(kind: str, app: str, replicas: int, spec: Object, namespace: str = "default") -> Object:
    labels = {"app": app}
    template = {"metadata": {"labels": labels}, "spec": spec}
    return {
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": app, "namespace": namespace},
        "spec": {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template},
    }


def _full(size: Size) -> Iterator[Object]:
    """Every node's cpu is taken, and the pending pods all differ, so each needs its own message."""
    yield from size.standard("distinct", size.nodes * 5)
    for node in size.node_names():
        yield _pod(f"filler-{node}", {**_spec(cpu="96"), "nodeName": node})


def _pinned(size: Size) -> Iterator[Object]:
    """Pods as a DaemonSet makes them, each with a host port."""
    yield from size.cluster()
    for node in size.node_names():
        term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
        affinity = {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [term]}}}
        spec = _spec(ports=[{"containerPort": 9100, "hostPort": 9100}])
        yield _pod(f"agent-{node}", {**spec, **TOLERATE_ALL, "affinity": affinity}, labels={"app": "agent"})


def _stateful(size: Size) -> Iterator[Object]:
    yield from size.cluster()
    yield _controller("StatefulSet", "db", size.nodes, _spec())


def _one_per_node(size: Size) -> Iterator[Object]:
    yield from size.cluster()
    apart = {"labelSelector": {"matchLabels": {"app": "edge"}}, "topologyKey": HOST}
    affinity = {"podAntiAffinity": {REQUIRED: [apart]}}
    yield _controller("Deployment", "edge", size.nodes, {**_spec(), **TOLERATE_ALL, "affinity": affinity})


def _host_spread(size: Size) -> Iterator[Object]:
    yield from size.cluster()
    constraint = {
        "labelSelector": {"matchLabels": {"app": "web"}},
        "topologyKey": HOST,
        "maxSkew": 1,
        "whenUnsatisfiable": "DoNotSchedule",
    }
    # With requests, one node that is already full would hold every other node to one pod.
    spec = {**_spec("0", "0"), **TOLERATE_ALL, "topologySpreadConstraints": [constraint]}
    yield _controller("Deployment", "web", size.nodes * 2, spec)


def _selectors(size: Size) -> Iterator[Object]:
    """One-pod ReplicaSets, so that no selector's cost is shared. App names recur across namespaces."""
    yield from size.cluster()
    rng, namespaces = random.Random(size.seed), max(1, size.nodes // 20)
    for index in range(size.nodes * 2):
        spec = _spec(f"{rng.choice([100, 250, 500, 1000, 2000])}m", f"{rng.choice([256, 512, 1024, 2048, 4096])}Mi")
        yield _controller("ReplicaSet", f"app-{index // namespaces}", 1, spec, f"team-{index % namespaces}")


def _preemption(size: Size) -> Iterator[Object]:
    """Pods of mixed sizes, priorities and ages take every core, and no two of the pending pods are alike."""
    rng = random.Random(size.seed)
    for app in range(100):
        spec: Object = {"selector": {"matchLabels": {"app": f"app-{app}"}}}
        budget = {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": f"app-{app}"}}
        yield {**budget, "spec": spec, "status": {"disruptionsAllowed": rng.randrange(20)}}
    for node in (obj for obj in size.cluster() if obj["kind"] == "Node"):
        yield node
        name, free = node["metadata"]["name"], int(node["status"]["allocatable"]["cpu"].removesuffix("m"))
        while free > 0:
            millicores = min(free, rng.choice([1000, 2000, 4000, 8000]))
            spec = {**_spec(f"{millicores}m"), "nodeName": name, "priority": rng.choice([0, 10, 20])}
            started = f"2025-01-{rng.randint(1, 28):02}T{rng.randrange(24):02}:{rng.randrange(60):02}:00Z"
            running = _pod(f"{name}-{free}", spec, labels={"app": f"app-{rng.randrange(500)}"})
            yield {**running, "status": {"startTime": started}}
            free -= millicores
    for index in range(size.nodes):
        spec = _spec(f"{rng.randint(8000, 16000)}m", f"{rng.randint(64, 8192)}Mi")
        yield _pod(f"urgent-{index}", {**spec, **TOLERATE_ALL, "priority": 1000})


def _storage(kind: str, name: str, **fields: object) -> Object:
    version = "v1" if kind.startswith("Persistent") else "storage.k8s.io/v1"
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **fields}


def _volumes(size: Size) -> Iterator[Object]:
    """A StatefulSet on zonal disks: a third of its claims are bound, a third find a volume, and a third get one."""
    yield from size.cluster()
    driver, rng = "disk.example.com", random.Random(size.seed)
    for node in size.node_names():
        yield _storage(
            "CSINode", node, spec={"drivers": [{"name": driver, "nodeID": node, "allocatable": {"count": 16}}]}
        )
    zones = [{"matchLabelExpressions": [{"key": ZONE, "values": standard.ZONES}]}]
    yield _storage(
        "StorageClass", "zonal", provisioner=driver, volumeBindingMode="WaitForFirstConsumer", allowedTopologies=zones
    )
    common = {"storageClassName": "zonal", "accessModes": ["ReadWriteOnce"]}
    claim = {**common, "resources": {"requests": {"storage": "100Gi"}}}
    for index in range(size.nodes * 2 // 3):
        name, term = f"data-db-{index}", {"key": ZONE, "operator": "In", "values": [rng.choice(standard.ZONES)]}
        volume = {
            **common,
            "capacity": {"storage": "100Gi"},
            "csi": {"driver": driver, "volumeHandle": name},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [term]}]}},
        }
        if index < size.nodes // 3:
            volume["claimRef"] = {"namespace": "default", "name": name}
            bound = _storage("PersistentVolumeClaim", name, spec={**claim, "volumeName": name})
            bound["metadata"]["annotations"] = {"pv.kubernetes.io/bind-completed": "yes"}
            yield bound
        yield _storage("PersistentVolume", name, spec=volume)
    stateful_set = _controller("StatefulSet", "db", size.nodes, _spec())
    stateful_set["spec"]["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": claim}]
    yield stateful_set


def _rolling(size: Size) -> Iterator[Object]:
    """Every running pod belongs to a Deployment, and each of those gets a new image."""
    objects = list(size.cluster())
    replicas = Counter(obj["metadata"]["labels"]["app"] for obj in objects if obj["kind"] == "Pod")
    changed = []
    for obj in objects:
        if obj["kind"] == "ReplicaSet":
            name = obj["metadata"]["name"]
            spec = {**obj["spec"], "replicas": replicas[name]}
            deployment = {**obj, "kind": "Deployment", "spec": spec}
            yield {**deployment, "metadata": {**obj["metadata"], "uid": name}}
            owner = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name, "controller": True}
            obj["metadata"] = {**obj["metadata"], "uid": name, "ownerReferences": [owner]}
            changed.append(copy.deepcopy({**deployment, "metadata": {"name": name}}))
            changed[-1]["spec"]["template"]["spec"]["containers"][0]["image"] = "example.com/app:2"
        yield obj
    yield from changed


def _namespaced(size: Size) -> Iterator[Object]:
    """`rollouts` with its apps in 500 namespaces, which lets kube-scheduler pass over most pods unread."""
    for obj in size.standard("rollouts", size.nodes * PENDING_PER_NODE):
        if obj["kind"] in ("Pod", "ReplicaSet"):
            app = obj["metadata"]["labels"]["app"] if obj["kind"] == "Pod" else obj["metadata"]["name"]
            obj = {**obj, "metadata": {**obj["metadata"], "namespace": f"team-{zlib.crc32(app.encode()) % 500}"}}
        yield obj


def _standard(name: str) -> Callable[[Size], Iterator[Object]]:
    return lambda size: size.standard(name, size.nodes * PENDING_PER_NODE)


STANDARD = {**{name: _standard(name) for name in standard.WORKLOADS if name != "devices"}, "namespaced": _namespaced}
VARIED: dict[str, Callable[[Size], Iterator[Object]]] = {
    "full": _full,
    "bin-packing": _standard("distinct"),
    "pinned": _pinned,
    "stateful": _stateful,
    "one-per-node": _one_per_node,
    "host-spread": _host_spread,
    "selectors": _selectors,
    "volumes": _volumes,
    "preemption": _preemption,
    "rolling": _rolling,
    "devices": lambda size: size.standard("devices", size.nodes * 3),
}
# The same objects in larger files, for the reader's memory.
FORMS = {"dump": _standard("constrained"), "yaml": _standard("rollouts")}
ALL = {**STANDARD, **VARIED, **FORMS}


def prepare(name: str, size: Size, cache: Path) -> Path:
    """The folder of a kubelab case, generated unless the cache has it."""
    folder = cache / f"{name}-{size.nodes}-{size.seed}"
    folder.mkdir(parents=True, exist_ok=True)
    files.write_once(ALL[name](size), folder, name if name in FORMS else "compact")
    if name == "bin-packing":
        shutil.copyfile(CONFIGS / "bin-packing.yaml", folder / "config.yaml")
    recorded = RECORDED_WORKLOADS / f"{name}-{size.nodes}-{size.nodes * PENDING_PER_NODE}-{size.seed}.json"
    if recorded.exists():
        shutil.copyfile(recorded, folder / "expected.json")
    return folder
