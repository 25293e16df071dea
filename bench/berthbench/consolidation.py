"""What consolidate costs, and how good its plans are. Each plan is first replayed as an ordinary drain."""

from __future__ import annotations

import csv
import itertools
import random
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from lab.api import Object

from . import files, measure, workloads
from .small_clusters import SmallCluster

Figures = Iterator[tuple[str, object]]
GPU = "nvidia.com/gpu"
AUTOSCALER_THRESHOLD = 0.5


def _ask(berth: Path, folder: Path, *words: str) -> measure.Timed:
    return measure.run_timed([str(berth), *words, "-f", str(folder / "cluster.json"), "-o", "json", "--backend=cpu"])


def _drain(berth: Path, folder: Path, nodes: Iterable[str]) -> list[Object] | None:
    """The moves, unless the drain is blocked or strands a pod."""
    answer = _ask(berth, folder, "drain", "--ignore-daemonsets", *nodes).answer
    moves: list[Object] = answer["placements"]
    return None if answer["blocked"] or not all(each["node"] for each in moves) else moves


def _consolidate(berth: Path, folder: Path, *flags: str) -> measure.Timed:
    timed = _ask(berth, folder, "consolidate", *flags)
    answer, removable = timed.answer, set(timed.answer["removable"])
    moves = [each for each in answer["placements"] if "from" in each]
    replayed = _drain(berth, folder, answer["removable"]) if removable else []
    if replayed is None or any(not each["node"] or each["node"] in removable for each in answer["placements"]):
        raise measure.WrongAnswer(f"{folder.name}: the plan strands a pod")
    if replayed != moves and answer["robustness"] != "podByPod":
        raise measure.WrongAnswer(f"{folder.name}: a drain of the same nodes moves pods elsewhere")
    return timed


def cost(berth: Path, sizes: list[int], seed: int, repeat: int, cache: Path) -> Figures:
    """On `rollouts`. With no effort it stops at the first plan that works, which shows what grows with the cluster."""
    earlier: dict[str, tuple[int, float]] = {}
    for nodes in sorted(sizes):
        folder = workloads.prepare("rollouts", workloads.Size(nodes, seed), cache)
        places = measure.compare_backends(berth, folder, ["cpu"], repeat)["cpu"]
        solve, megabytes = min(run.seconds["solve"] for run in places), max(run.peak_megabytes for run in places)
        for effort in ("--effort=1", "--effort=0"):
            runs = [_consolidate(berth, folder, effort) for _ in range(repeat)]
            seconds, peak = min(run.answer["seconds"]["solve"] for run in runs), max(run.peak_megabytes for run in runs)
            name = f"{nodes} nodes, {effort}"
            yield f"{name}: nodes removed", len(runs[0].answer["removable"])
            yield f"{name}: seconds, and × place", f"{seconds:.2f}, {seconds / solve:.1f}"
            yield f"{name}: peak MB, and × place", f"{peak}, {peak / megabytes:.2f}"
            if effort in earlier:
                yield f"{name}: growth from {earlier[effort][0]} nodes", f"{seconds / earlier[effort][1]:.1f}"
            earlier[effort] = nodes, seconds


def against_exhaustive_search(berth: Path, seeds: range) -> Figures:
    """The search drains every set of nodes that could be packed at all, by name and in reverse."""
    short_of_drains: Counter[int] = Counter()
    short_of_packings: Counter[int] = Counter()
    robustness: Counter[str] = Counter()
    for seed in seeds:
        cluster = SmallCluster(seed)
        with tempfile.TemporaryDirectory(suffix=f"-small-{seed}") as name:
            folder = Path(name)
            files.write_once(cluster.manifests(), folder, "compact")
            answer = _consolidate(berth, folder).answer
            removed = len(answer["removable"])
            larger = [[node.name for node in gone] for gone in cluster.packable_removals(removed + 1)]
            drained = (each for each in larger for way in (1, -1) if _drain(berth, folder, each[::way]) is not None)
            short_of_drains[len(next(drained, answer["removable"])) - removed] += 1
        short_of_packings[len(larger[0]) - removed if larger else 0] += 1
        robustness[answer["robustness"]] += 1
    for rival, short in (("the best drain", short_of_drains), ("the best packing", short_of_packings)):
        yield f"small clusters: as many nodes as {rival}", f"{short[0]} of {len(seeds)}"
        yield f"small clusters: most nodes short of {rival}", max(short)
    for verdict, count in sorted(robustness.items()):
        yield f"small clusters: robustness {verdict}", count


def _read_amounts(path: Path, name: str, gpus: str) -> dict[str, tuple[int, ...]]:
    with path.open() as rows:
        return {
            row[name]: tuple(int(row[key]) for key in ("cpu_milli", "memory_mib", gpus)) for row in csv.DictReader(rows)
        }


def _resources(amounts: tuple[int, ...]) -> Object:
    millicores, mebibytes, gpus = amounts
    return {"cpu": f"{millicores}m", "memory": f"{mebibytes}Mi", **({GPU: str(gpus)} if gpus else {})}


def _trace_objects(
    nodes: dict[str, tuple[int, ...]], pods: dict[str, tuple[int, ...]], hosts: dict[str, str]
) -> Iterator[Object]:
    """The trace has no controllers, so each pod is given one of its own."""
    for name, amounts in nodes.items():
        status = {"allocatable": {**_resources(amounts), "pods": "110"}}
        yield {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": status}
    for name, amounts in pods.items():
        owners = [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": name, "controller": True}]
        container = {"name": "main", "image": "app:1", "resources": {"limits": _resources(amounts)}}
        spec = {"containers": [container], "nodeName": hosts.get(name, "")}
        yield {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "ownerReferences": owners}, "spec": spec}


def _fewest_nodes(nodes: dict[str, tuple[int, ...]], pods: Iterable[tuple[int, ...]]) -> int:
    """That have enough of each resource, taken by itself, if pods could be cut up."""
    return max(
        next(
            count
            for count, total in enumerate(itertools.accumulate(sorted(offers, reverse=True)), 1)
            if total >= sum(asks)
        )
        for offers, asks in zip(zip(*nodes.values(), strict=True), zip(*pods, strict=True), strict=True)
    )


def on_openb(berth: Path, trace: Path, seed: int) -> Figures:
    """Pods are drawn at random until they ask for half of the GPUs, and the default profile places them."""
    nodes = _read_amounts(trace / "openb_node_list_all_node.csv", "sn", "gpu")
    listed = list(_read_amounts(trace / "openb_pod_list_default.csv", "name", "num_gpu").items())
    random.Random(seed).shuffle(listed)
    half = sum(gpus for _, _, gpus in nodes.values()) / 2
    totals = itertools.accumulate(gpus for _, (_, _, gpus) in listed)
    pods = dict(each for each, total in zip(listed, totals, strict=True) if total <= half)
    with tempfile.TemporaryDirectory(suffix="-openb") as name:
        folder = Path(name)
        files.write_once(_trace_objects(nodes, pods, {}), folder, "compact")
        placed = _ask(berth, folder, "place").answer["placements"]
        hosts = {each["pod"].removeprefix("default/"): each["node"] for each in placed if each["node"]}
        (folder / "cluster.json").unlink()
        files.write_once(_trace_objects(nodes, {pod: pods[pod] for pod in hosts}, hosts), folder, "compact")
        answer = _consolidate(berth, folder).answer

    used = {node: [0, 0, 0] for node in nodes}
    for pod, host in hosts.items():
        used[host] = [before + more for before, more in zip(used[host], pods[pod], strict=True)]
    # cluster-autoscaler judges a node with GPUs by those alone.
    utilisation = [
        used[node][2] / gpus if gpus else max(used[node][0] / millicores, used[node][1] / mebibytes)
        for node, (millicores, mebibytes, gpus) in nodes.items()
    ]
    yield "openb: nodes, and running pods", f"{len(nodes)}, {len(hosts)}"
    yield "openb: nodes removed, and pods moved", f"{len(answer['removable'])}, {len(answer['placements'])}"
    yield "openb: seconds", f"{answer['seconds']['solve']:.2f}"
    yield "openb: most that total resources allow", len(nodes) - _fewest_nodes(nodes, (pods[pod] for pod in hosts))
    yield (
        "openb: nodes under 50%, of which the autoscaler picks",
        sum(each < AUTOSCALER_THRESHOLD for each in utilisation),
    )
