"""Times admission and simulation. Every answer is checked against the quotas and the nodes, by counting."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lab.api import Object

from . import files, measure, workloads
from .measure import WrongAnswer
from .queue_workloads import GPUS_PER_NODE, QUEUE_LABEL, Job, Tenants, gpu_nodes, month_of_jobs, queued_rollouts

Figures = Iterator[tuple[str, object]]
JOBS_PER_NODE = 100


@dataclass(frozen=True)
class Bench:
    berth: Path
    size: workloads.Size
    repeat: int
    cache: Path

    def store(self, name: str, objects: Iterator[Object] | list[Object]) -> Path:
        folder = self.cache / f"{name}-{self.size.nodes}-{self.size.seed}"
        folder.mkdir(parents=True, exist_ok=True)
        files.write_once(objects, folder, "json")
        return folder / "cluster.json"

    def quickest(self, *words: object) -> measure.Timed:
        runs = [measure.run_timed([str(self.berth), *map(str, words), "-o", "json"]) for _ in range(self.repeat)]
        if len({run.text[run.text.index(b"\n") :] for run in runs}) > 1:
            raise WrongAnswer(f"berth {words[0]} answers differently from run to run")
        return min(runs, key=lambda run: run.seconds)

    def rollouts_solve(self) -> float:
        folder = workloads.prepare("rollouts", self.size, self.cache)
        return min(
            run.seconds["solve"] for run in measure.compare_backends(self.berth, folder, ["cpu"], self.repeat)["cpu"]
        )


def _millicores(text: str) -> int:
    return int(text.removesuffix("m"))


def _check_admissions(objects: list[Object], tenants: Tenants, answer: Object, as_jobs: bool) -> None:
    """No node and no cohort is overdrawn, a Job is whole, and whatever waits for quota has too little."""
    pods = {f"default/{each['metadata']['name']}": each for each in objects if each["kind"] == "Pod"}
    queue_of = {each["metadata"]["name"]: each["metadata"].get("labels", {}).get(QUEUE_LABEL) for each in objects}
    free = Counter(
        {
            each["metadata"]["name"]: _millicores(each["status"]["allocatable"]["cpu"])
            for each in objects
            if "status" in each
        }
    )
    cpu = {
        name: _millicores(each["spec"]["containers"][0]["resources"]["requests"]["cpu"]) for name, each in pods.items()
    }
    for name, each in pods.items():
        free[each["spec"].get("nodeName")] -= cpu[name]
    unused: Counter[int] = Counter()
    for index in range(tenants.queues):
        unused[tenants.cohort_of(f"q{index}")] += int(tenants.quotas["cpu"]) * 1000
    waiting: Counter[tuple[int, str]] = Counter()
    started = set()
    for each in answer["placements"]:
        owner = pods[each["pod"]]["metadata"]["ownerReferences"][0]["name"]
        workload = tenants.cohort_of(queue_of[owner]), owner if as_jobs else each["pod"]
        if each["node"]:
            started.add(workload)
            unused[workload[0]] -= cpu[each["pod"]]
            free[each["node"]] -= cpu[each["pod"]]
            if free[each["node"]] < 0 or unused[workload[0]] < 0:
                raise WrongAnswer(f"{each['pod']} overdraws its node or its cohort")
        else:
            waiting[workload] += cpu[each["pod"]]
    if wrong := [
        name for (cohort, name), wanted in waiting.items() if (cohort, name) in started or wanted <= unused[cohort]
    ]:
        raise WrongAnswer(f"{wrong[0]} waits although it has started, or has the quota")


def admission(bench: Bench) -> Figures:
    count = max(bench.size.nodes // 10, 1)
    ample, tight = (
        Tenants(count, {"cpu": 100_000, "memory": "1Pi"}),
        Tenants(count, {"cpu": 100, "memory": "1Pi"}, True),
    )
    for kind, as_jobs in (("Jobs", True), ("lone pods", False)):
        objects = list(queued_rollouts(bench.size, count, as_jobs))
        cluster = bench.store(f"queued-{kind.split()[0].lower()}", objects)
        measure.compare_backends(bench.berth, cluster.parent, ["cpu"], repeat=1)
        plain = bench.quickest("place", "-f", cluster, "--admit-queues=false")
        yield f"{kind}: plain solve, s", round(plain.answer["seconds"]["solve"], 3)
        for name, tenants in (("ample quota", ample), ("fair shares of too little", tight)):
            answer = bench.quickest(
                "place", "-f", cluster, "-f", bench.store(name.split()[0], tenants.objects())
            ).answer
            _check_admissions(objects, tenants, answer, as_jobs)
            added = answer["seconds"]["solve"] / plain.answer["seconds"]["solve"] - 1
            yield f"{kind}, {name}: plain solves added", round(added, 2)


def _check_month(jobs: list[Job], answer: Object, gpus: int, is_work_conserving: bool) -> None:
    """No GPU is held twice. Under best effort, no job of one GPU waits while any is free."""
    events = []
    for job, run in zip(jobs, answer["jobs"], strict=True):
        if run["started"] is None or run["started"] < job.submit or run["ended"] != run["started"] + job.duration:
            raise WrongAnswer(f"{run['name']} does not run as it should")
        small = int(job.gpus == 1)
        events += [(job.submit, 0, small), (run["started"], job.gpus, -small), (run["ended"], -job.gpus, 0)]
    heapq.heapify(events)
    held = waiting = 0
    while events:
        time, more_held, more_waiting = heapq.heappop(events)
        held, waiting = held + more_held, waiting + more_waiting
        is_settled = not events or events[0][0] > time
        if is_settled and (held > gpus or (is_work_conserving and waiting and held < gpus)):
            raise WrongAnswer(f"at second {time}, {held} GPUs are held and {waiting} jobs of one wait")


def _simulate(bench: Bench, count: int, policies: dict[str, list[object]]) -> Iterator[tuple[str, measure.Timed]]:
    cluster, jobs = bench.store("gpu-nodes", gpu_nodes(bench.size.nodes)), month_of_jobs(bench.size, count, 20)
    trace = cluster.with_name(f"month-{count}.csv")
    rows = (
        f"job-{n},{job.submit},{job.duration},{job.gpus},{8 * job.gpus},{64 * job.gpus}Gi,{job.queue}\n"
        for n, job in enumerate(jobs)
    )
    trace.write_text("name,submit,duration,gpu,cpu,memory,queue\n" + "".join(rows))
    for name, flags in policies.items():
        run = bench.quickest("simulate", "-f", cluster, "--trace", trace, *flags)
        _check_month(jobs, run.answer, bench.size.nodes * GPUS_PER_NODE, not flags)
        yield name, measure.Timed(b"", run.seconds, run.peak_megabytes)


def month(bench: Bench) -> Figures:
    """The times are those of the whole command."""
    solve, count = bench.rollouts_solve(), bench.size.nodes * JOBS_PER_NODE
    quotas: dict[str, int | str] = {
        "cpu": 10**6,
        "memory": "1Pi",
        "nvidia.com/gpu": bench.size.nodes * GPUS_PER_NODE // 20,
    }
    policies: dict[str, list[object]] = {
        "best effort": [],
        "strict": ["--queueing=strict"],
        "backfill": ["--backfill"],
        "20 queues that borrow": ["-f", bench.store("tenants", Tenants(20, quotas).objects())],
    }
    yield "one rollouts solve, s", round(solve, 3)
    tenth = dict(_simulate(bench, count // 10, policies))
    for name, run in _simulate(bench, count, policies):
        yield f"{count:,} jobs, {name}: s", round(run.seconds, 2)
        yield f"{count:,} jobs, {name}: rollouts solves", round(run.seconds / solve)
        yield f"{count:,} jobs, {name}: peak MB", run.peak_megabytes
        yield f"{count:,} jobs, {name}: times a tenth of the jobs", round(run.seconds / tenth[name].seconds, 1)


MEASURES: dict[str, Callable[[Bench], Figures]] = {"admission": admission, "month": month}
