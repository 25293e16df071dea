"""Measures how the cost of each awkward workload grows, on one thread."""

from __future__ import annotations

import json
import resource
from collections.abc import Iterator
from pathlib import Path

from lab.api import Object

from . import files, measure
from .cliff_workloads import SAMPLES, WORKLOADS
from .workloads import CONFIGS

# The plain evaluator takes hours over a large cluster's gangs.
UNVERIFIED = ("gangs", "gangs-preempt", "big-gang")
# It answers with 99 pods for each node, where the baseline has one.
LARGE_ANSWER = "capacity-small"


def _command(berth: Path, name: str, nodes: int, cache: Path) -> list[str]:
    folder = cache / f"cliff-{name}-{nodes}"
    folder.mkdir(parents=True, exist_ok=True)
    files.write_once(WORKLOADS[name].objects(nodes), folder, "compact")
    sample = folder / "sample"
    sample.write_text(json.dumps(SAMPLES.get(name)))
    words = [word.format(configs=CONFIGS, sample=sample) for word in WORKLOADS[name].args.split()]
    return [str(berth), *words, "-f", str(folder / "cluster.json"), "--backend=cpu"]


def _measure(berth: Path, name: str, nodes: int, cache: Path) -> tuple[float, int]:
    """CPU seconds and peak megabytes."""
    command = _command(berth, name, nodes, cache)
    is_page = "html" in command
    as_json = [*(command[:2] + command[4:] if is_page else command), "--output=json"]
    verifies = command[1] == "place" and name not in UNVERIFIED
    checked = measure.run_timed([*as_json, *([f"--verify={measure.VERIFIED_DECISIONS}"] if verifies else [])])
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    timed = measure.run_timed([*(command if is_page else as_json), "--threads=1"])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if not is_page and {**timed.answer, "seconds": None} != {**checked.answer, "seconds": None}:
        raise measure.WrongAnswer(f"{name}: one thread gives another answer than all")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, timed.peak_megabytes


def rows(berth: Path, names: list[str], nodes: int, cache: Path) -> Iterator[Object]:
    baseline = 0.0
    for name in dict.fromkeys(["baseline", *names]):
        (small, small_peak), (large, peak) = (_measure(berth, name, size, cache) for size in (nodes // 10, nodes))
        baseline = baseline or large
        is_cliff = (
            (large > 20 * small and large >= 3 * baseline)
            or peak > 12 * small_peak
            or (large > 10 * baseline and name != LARGE_ANSWER)
        )
        yield {
            "cliff": name,
            "cpu_seconds": round(large, 2),
            "growth": round(large / small),
            "times_baseline": round(large / baseline, 1),
            "peak_megabytes": peak,
            "result": "CLIFF" if is_cliff else "holds",
        }
