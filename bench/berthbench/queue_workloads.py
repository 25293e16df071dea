"""Synthetic tenants and traces."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

from lab.api import Object

from .workloads import PENDING_PER_NODE, Size

QUEUE_LABEL = "kueue.x-k8s.io/queue-name"
GPUS_PER_NODE = 8
MONTH = 30 * 86_400
# The sizes of the jobs in Microsoft's ITP traces, and how many have each.
JOB_SIZES = {1: 57_682, 2: 1_483, 4: 2_371, 8: 7_009, 16: 381, 32: 354, 64: 71}


def _kueue(kind: str, name: str, **spec: object) -> Object:
    return {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": kind, "metadata": {"name": name}, "spec": spec}


@dataclass(frozen=True)
class Tenants:
    """One queue for every ten nodes, and twenty to a cohort."""

    queues: int
    quotas: dict[str, int | str]
    is_fair: bool = False

    @staticmethod
    def cohort_of(queue: str) -> int:
        return int(queue.removeprefix("q")) // 20

    def objects(self) -> Iterator[Object]:
        yield _kueue("ResourceFlavor", "any")
        if self.is_fair:
            yield {"apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration", "fairSharing": {}}
        quotas = [{"name": name, "nominalQuota": amount} for name, amount in self.quotas.items()]
        groups = [{"coveredResources": list(self.quotas), "flavors": [{"name": "any", "resources": quotas}]}]
        for name in (f"q{index}" for index in range(self.queues)):
            policies = {"preemption": {"reclaimWithinCohort": "Any"}} if self.is_fair else {}
            cohort = f"c{self.cohort_of(name)}"
            yield _kueue(
                "ClusterQueue", name, cohortName=cohort, namespaceSelector={}, resourceGroups=groups, **policies
            )
            yield _kueue("LocalQueue", name, clusterQueue=name)


def queued_rollouts(size: Size, queues: int, as_jobs: bool) -> Iterator[Object]:
    """`rollouts`, with each new ReplicaSet in a queue. Its pods are admitted one by one, unless it becomes a Job."""
    rng = random.Random(size.seed)
    for each in size.standard("rollouts", size.nodes * PENDING_PER_NODE):
        metadata = each["metadata"]
        if each["kind"] == "ReplicaSet" and metadata["name"].startswith("new"):
            metadata["labels"] = {QUEUE_LABEL: f"q{rng.randrange(queues)}"}
            if as_jobs:
                each.update(
                    apiVersion="batch/v1", kind="Job", spec={"parallelism": 0, "template": each["spec"]["template"]}
                )
        elif as_jobs and metadata["name"].startswith("new"):
            metadata["ownerReferences"] = [{**metadata["ownerReferences"][0], "apiVersion": "batch/v1", "kind": "Job"}]
        yield each


def gpu_nodes(count: int) -> Iterator[Object]:
    allocatable = {"cpu": "96", "memory": "768Gi", "pods": "110", "nvidia.com/gpu": str(GPUS_PER_NODE)}
    for index in range(count):
        yield {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": f"node-{index:06}"},
            "status": {"allocatable": allocatable},
        }


@dataclass(frozen=True)
class Job:
    submit: int
    duration: int
    gpus: int
    queue: str


def month_of_jobs(size: Size, count: int, queues: int) -> list[Job]:
    """They ask for all of the GPUs on average, and for a third more or less in the course of each week."""
    rng = random.Random(size.seed)
    sizes = rng.choices(list(JOB_SIZES), list(JOB_SIZES.values()), k=count)
    mean = size.nodes * GPUS_PER_NODE * MONTH / sum(sizes)
    times: list[int] = []
    while len(times) < count:
        time = rng.randrange(MONTH)
        if rng.random() * 4 / 3 < 1 + math.sin(time / (7 * 86_400) * math.tau) / 3:
            times.append(time)
    return [
        Job(time, 1 + int(rng.expovariate(1 / mean)), gpus, f"q{rng.randrange(queues)}")
        for time, gpus in zip(sorted(times), sizes, strict=True)
    ]
