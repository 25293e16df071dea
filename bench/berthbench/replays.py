"""Times `compare`. berth holds some variants to its ordinary solver, and the backends are held to each other."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lab import case
from lab.api import Object

from . import measure
from .workloads import CONFIGS

SPREADING, PACKING = CONFIGS / "default.yaml", CONFIGS / "bin-packing.yaml"


@dataclass(frozen=True)
class Question:
    configs: tuple[Path, ...]
    flags: str

    def words(self, variants: int) -> list[str]:
        configs = [f"--config={each}" for each in self.configs]
        return [*configs, *self.flags.format(all=variants, tenth=variants // 10).split()]


ORDERS = "--shuffles={all}"
# These keep the input's order, in which many workloads arrive side by side.
WEIGHTS = "--weight=NodeResourcesFit=1..10 --weight=TaintToleration=1..{tenth}"
QUESTIONS = {
    "spreading-orders": Question((SPREADING,), ORDERS),
    "spreading-weights": Question((SPREADING,), WEIGHTS),
    "packing-orders": Question((PACKING,), ORDERS),
    "packing-weights": Question((PACKING,), WEIGHTS),
    "half-packing": Question((SPREADING, PACKING), "--weight=NodeResourcesFit=1..5 --shuffles={tenth}"),
}


def orders_of(folder: Path) -> Question:
    """For a recorded case, under its own configuration."""
    return Question((case.Case(folder).config or SPREADING,), ORDERS)


def time_question(
    berth: Path, folder: Path, question: Question, variants: int, threads: int, repeat: int
) -> Iterator[Object]:
    """A row for each backend, and for `auto` where it has a choice.

    The solve beside it is the mean over the question's configurations.
    """
    inputs = [f"--filename={path}" for path in case.Case(folder).inputs]
    common = [*inputs, "--output=json", f"--threads={threads}"]
    measure.compare_backends(berth, folder, ["cpu"], repeat=1)

    def quickest_solve(config: Path) -> float:
        command = [str(berth), "place", *common, "--backend=cpu", f"--config={config}"]
        return float(min(measure.run_timed(command).answer["seconds"]["solve"] for _ in range(repeat)))

    solve = sum(map(quickest_solve, question.configs)) / len(question.configs)
    on_cpu = None
    backends = measure.available_backends(berth)
    for backend in [*backends, "auto"] if len(backends) > 1 else backends:
        run = measure.run_timed([str(berth), "compare", *common, f"--backend={backend}", *question.words(variants)])
        on_cpu = on_cpu or run
        if run.answer["variants"] != on_cpu.answer["variants"]:
            raise measure.WrongAnswer(f"{folder.name}: the {backend} backend's variants differ from the CPU's")
        seconds, count = run.answer["seconds"]["solve"], len(run.answer["variants"])
        yield {
            "variants": count,
            "threads": threads,
            "backend": f"auto: {run.answer['backend']}" if backend == "auto" else run.answer["backend"],
            "solve_seconds": round(seconds, 2),
            "process_seconds": round(run.seconds, 2),
            "milliseconds_per_variant": round(seconds / count * 1e3, 2),
            "place_milliseconds": round(solve * 1e3, 1),
            "times_place": round(seconds / count / solve, 2),
            "handed_back": run.answer["handedBack"],
            "peak_megabytes": run.peak_megabytes,
            "times_cpu": round(on_cpu.answer["seconds"]["solve"] / seconds, 2),
        }
