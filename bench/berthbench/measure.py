"""Runs berth on a case. A time is given only for an answer that has been checked."""

from __future__ import annotations

import hashlib
import itertools
import json
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lab import case
from lab.api import Object

VERIFIED_DECISIONS = 200


class WrongAnswer(Exception):
    pass


@dataclass(frozen=True)
class Run:
    backend: str
    pods: int
    seconds: dict[str, float]
    peak_megabytes: int
    input_megabytes: float
    digest: str

    @property
    def microseconds_per_pod(self) -> float:
        return self.seconds["solve"] / max(self.pods, 1) * 1e6

    @property
    def outside_solve(self) -> float:
        return self.seconds["process"] - self.seconds["solve"]


def available_backends(berth: Path) -> list[str]:
    """Those that may be timed, which a test build's stand-in for a GPU may not."""
    version = json.loads(subprocess.run([berth, "version", "-o", "json"], capture_output=True, check=True).stdout)
    backends = version["backends"].items()
    return [name for name, backend in backends if backend["available"] and "not a GPU" not in backend["detail"]]


def _command(berth: Path, each: case.Case, backend: str) -> list[str]:
    inputs = [argument for path in each.inputs for argument in ("-f", str(path))]
    config = ["--config", str(each.config)] if each.config else []
    return [str(berth), "place", "-o", "json", "--backend", backend, *inputs, *config]


@dataclass(frozen=True)
class Timed:
    text: bytes
    seconds: float
    peak_megabytes: int

    @cached_property
    def answer(self) -> Object:
        answer: Object = json.loads(self.text)
        return answer


def run_timed(command: list[str]) -> Timed:
    """The caller must check the answer."""
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile("r") as usage:
        # A child of this process would report this process's memory as its own peak.
        measured = ["time", "--quiet", "--format=%M", f"--output={usage.name}", *command]
        started = time.monotonic()
        done = subprocess.run(measured, stdout=output, stderr=subprocess.PIPE, text=True)
        elapsed = time.monotonic() - started
        if done.returncode not in (0, 1):
            raise WrongAnswer(f"{shlex.join(command)} exited with {done.returncode}: {done.stderr}")
        output.seek(0)
        text = output.read()
        return Timed(text, elapsed, int(usage.read()) * 1024 // 10**6)


def _run_once(berth: Path, each: case.Case, backend: str, threads: int | None) -> tuple[Run, Object]:
    timed = run_timed([*_command(berth, each, backend), *([f"--threads={threads}"] if threads else [])])
    answer = timed.answer
    digest = hashlib.sha256(timed.text[timed.text.index(b'"placements"') :]).hexdigest()
    size = sum(path.stat().st_size for path in each.inputs) / 1e6
    seconds = {**answer["seconds"], "process": timed.seconds}
    return Run(answer["backend"], len(answer["placements"]), seconds, timed.peak_megabytes, size, digest), answer


def _check(berth: Path, each: case.Case, answer: Object) -> None:
    """Against the plain evaluator all through the queue, and against kube-scheduler's recording where there is one."""
    verified = run_timed([*_command(berth, each, "cpu"), f"--verify={VERIFIED_DECISIONS}"]).answer
    if verified["placements"] != answer["placements"]:
        raise WrongAnswer(f"{each.folder.name}: the answer differs from the one that was verified")
    if any(each.folder.glob("expected.json*")) and (
        difference := next(case.differences(each.expected(), answer, with_scores=False), None)
    ):
        raise WrongAnswer(f"{each.folder.name}: {difference}")


def compare_backends(
    berth: Path, folder: Path, backends: list[str], repeat: int, threads: int | None = None
) -> dict[str, list[Run]]:
    """Each backend's runs, all of which gave the same, checked answer."""
    each = case.Case(folder)
    runs: dict[str, list[Run]] = {backend: [] for backend in backends}
    checked = None
    for _, backend in itertools.product(range(repeat), backends):
        run, answer = _run_once(berth, each, backend, threads)
        if checked is None:
            _check(berth, each, answer)
            checked = run
        if run.digest != checked.digest:
            raise WrongAnswer(f"{folder.name}: the {backend} backend's answer differs from the first")
        runs[backend].append(run)
    return runs


def time_sweep(berth: Path, folder: Path, repeat: int) -> float:
    """Seconds to lose each node in turn. A few of the scenarios are checked against a drain."""

    def ask(*words: str) -> Object:
        done = subprocess.run([berth, *words, "-f", folder / "cluster.json", "-o", "json"], capture_output=True)
        answer: Object = json.loads(done.stdout)
        return answer

    runs = [ask("sweep", "--by=kubernetes.io/hostname") for _ in range(repeat)]
    scenarios = runs[0]["scenarios"]
    if any(run["scenarios"] != scenarios for run in runs):
        raise WrongAnswer(f"{folder.name}: sweeps differ")
    for scenario in scenarios[:: max(1, len(scenarios) // 4)]:
        # Like a sweep, and unlike place, a drain leaves pending pods alone.
        moved = ask("drain", scenario["domain"])["placements"]
        if (len(moved), sum(not each["node"] for each in moved)) != (scenario["displaced"], scenario["stranded"]):
            raise WrongAnswer(f"{folder.name}: the loss of {scenario['domain']} differs")
    return float(min(run["seconds"]["solve"] for run in runs))
