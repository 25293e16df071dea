"""The commands in bench/."""

from __future__ import annotations

import argparse
import itertools
import json
import os
import platform
import sys
from collections.abc import Iterator
from pathlib import Path

from lab import case, manifests, race
from lab.api import Object

from . import chart, cliff_workloads, cliffs, consolidation, live, measure, queues, replays, workloads

BUILD = Path(__file__).resolve().parents[2] / "build"

HEADINGS = {
    "workload": "WORKLOAD    ",
    "nodes": " NODES",
    "pods": "   PODS",
    "threads": "THREADS",
    "backend": "BACKEND",
    "pods_per_second": " PODS/S",
    "microseconds_per_pod": "µs/POD",
    "encode": "ENCODE",
    "match": "MATCH",
    "reserve": "RESERVE",
    "solve_seconds": "SOLVE s",
    "process_seconds": "PROCESS s",
    "outside_megabytes_per_second": "OUTSIDE MB/s",
    "peak_megabytes": "PEAK MB",
    "times_cpu": "× CPU",
    "kube_all_nodes": "KUBE ALL µs",
    "kube_sampled": "KUBE SAMPLED µs",
    "times_faster": "× ALL NODES",
    "times_sampled": "× SAMPLED",
    "sweep_seconds": "SWEEP s",
    "times_place": "× PLACE",
    "question": "QUESTION".ljust(17),
    "variants": "VARIANTS",
    "milliseconds_per_variant": "ms/VARIANT",
    "place_milliseconds": "PLACE ms",
    "handed_back": "HANDED BACK",
    "cliff": "WORKLOAD".ljust(17),
    "cpu_seconds": "CPU s",
    "growth": "GROWTH",
    "times_baseline": "× BASELINE",
    "result": "RESULT",
    "figure": "FIGURE".ljust(60),
    "value": "VALUE",
}


def _best(runs: list[measure.Run]) -> measure.Run:
    return min(runs, key=lambda run: run.microseconds_per_pod)


def _cases(arguments: argparse.Namespace) -> Iterator[tuple[Object, Path]]:
    for nodes in arguments.nodes:
        for name in arguments.workloads:
            folder = workloads.prepare(name, workloads.Size(nodes, arguments.seed), arguments.cache)
            yield {"workload": name, "nodes": nodes}, folder


def _run(arguments: argparse.Namespace) -> Iterator[Object]:
    backends = measure.available_backends(arguments.berth)
    for (row, folder), threads in ((each, threads) for each in _cases(arguments) for threads in arguments.threads):
        runs_of = measure.compare_backends(arguments.berth, folder, backends, arguments.repeat, threads)
        for runs in runs_of.values():
            best = _best(runs)
            stages = ("encode", "match", "reserve")
            yield {
                **row,
                "pods": best.pods,
                "threads": threads,
                "backend": best.backend,
                "pods_per_second": round(1e6 / best.microseconds_per_pod),
                "microseconds_per_pod": round(best.microseconds_per_pod, 2),
                **{stage: round(best.seconds[stage] / max(best.pods, 1) * 1e6, 2) for stage in stages},
                "solve_seconds": round(best.seconds["solve"], 3),
                "process_seconds": round(min(run.seconds["process"] for run in runs), 2),
                "outside_megabytes_per_second": round(best.input_megabytes / min(run.outside_solve for run in runs)),
                "peak_megabytes": max(run.peak_megabytes for run in runs),
                "times_cpu": round(_best(runs_of["cpu"]).microseconds_per_pod / best.microseconds_per_pod, 2),
            }


def _race(arguments: argparse.Namespace) -> Iterator[Object]:
    for row, folder in _cases(arguments):
        ours = _best(measure.compare_backends(arguments.berth, folder, ["cpu"], arguments.repeat)["cpu"])
        each = case.Case(folder)
        theirs = race.time_kube_scheduler(manifests.read(each.inputs), each.read_config(), arguments.first)
        all_nodes = theirs["allNodes"]["algorithmMicrosecondsPerPod"]
        yield {
            **row,
            "kube_all_nodes": all_nodes,
            "kube_sampled": theirs["sampled"]["algorithmMicrosecondsPerPod"],
            "microseconds_per_pod": round(ours.microseconds_per_pod, 2),
            "times_faster": round(all_nodes / ours.microseconds_per_pod),
            "times_sampled": round(theirs["sampled"]["algorithmMicrosecondsPerPod"] / ours.microseconds_per_pod),
        }


def _sweep(arguments: argparse.Namespace) -> Iterator[Object]:
    for row, folder in _cases(arguments):
        place = _best(measure.compare_backends(arguments.berth, folder, ["cpu"], arguments.repeat)["cpu"])
        seconds = measure.time_sweep(arguments.berth, folder, arguments.repeat)
        yield {**row, "sweep_seconds": round(seconds, 3), "times_place": round(seconds / place.seconds["solve"], 1)}


def _replay(arguments: argparse.Namespace) -> Iterator[Object]:
    asked = [(each.name, "orders", each, replays.orders_of(each)) for each in arguments.cases]
    for row, folder in [] if asked else _cases(arguments):
        asked += [(row["workload"], name, folder, replays.QUESTIONS[name]) for name in arguments.questions]
    for (workload, name, folder, question), threads in itertools.product(asked, arguments.threads):
        rows = replays.time_question(arguments.berth, folder, question, arguments.variants, threads, arguments.repeat)
        yield from ({"workload": workload, "question": name, **each} for each in rows)


def _cliffs(arguments: argparse.Namespace) -> Iterator[Object]:
    for nodes in arguments.nodes:
        yield from cliffs.rows(arguments.berth, arguments.workloads, nodes, arguments.cache)


def _live(arguments: argparse.Namespace) -> Iterator[Object]:
    for nodes in arguments.nodes:
        for figure, value in live.measure(arguments.berth, nodes, arguments.seed, arguments.burst, arguments.minutes):
            yield {"nodes": nodes, "figure": figure, "value": str(value)}


def _consolidate(arguments: argparse.Namespace) -> Iterator[Object]:
    berth, seed = arguments.berth, arguments.seed
    measures = {
        "cost": consolidation.cost(berth, arguments.nodes, seed, arguments.repeat, arguments.cache),
        "small": consolidation.against_exhaustive_search(berth, range(seed, seed + arguments.clusters)),
    }
    figures = [measures[name] for name in arguments.measures]
    if arguments.openb:
        figures.append(consolidation.on_openb(berth, arguments.openb, seed))
    return ({"figure": figure, "value": str(value)} for figure, value in itertools.chain(*figures))


def _queues(arguments: argparse.Namespace) -> Iterator[Object]:
    for nodes, name in itertools.product(arguments.nodes, arguments.measures):
        bench = queues.Bench(arguments.berth, workloads.Size(nodes, arguments.seed), arguments.repeat, arguments.cache)
        yield from ({"figure": figure, "value": str(value)} for figure, value in queues.MEASURES[name](bench))


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench")
    verbs = parser.add_subparsers(required=True)
    run, race_verb = verbs.add_parser("run", prog="bench/run"), verbs.add_parser("race", prog="bench/race")
    for verb, rows, default in (
        (run, _run, [*workloads.STANDARD, *workloads.VARIED]),
        (race_verb, _race, [*workloads.STANDARD, "devices"]),
    ):
        verb.set_defaults(rows=rows, chart=None)
        verb.add_argument("--workloads", nargs="+", choices=workloads.ALL, default=default)
    run.add_argument("--chart", type=Path, help="write an SVG of the CPU's time against the number of nodes")
    cores = len(os.sched_getaffinity(0))
    replay = verbs.add_parser("replay", prog="bench/replay")
    replay.set_defaults(rows=_replay, chart=None, workloads=["rollouts"])
    replay.add_argument("--questions", nargs="+", choices=replays.QUESTIONS, default=list(replays.QUESTIONS))
    replay.add_argument("--variants", type=int, default=500, help="a multiple of 10")
    replay.add_argument("--cases", type=Path, nargs="+", default=[], help="shuffle these recorded cases instead")
    for verb in (run, replay):
        verb.add_argument("--threads", type=int, nargs="+", default=[cores], help="by default, one for each core")
    race_verb.add_argument("--first", type=int, default=500, help="pods that kube-scheduler is timed on")
    live_verb = verbs.add_parser("live", prog="bench/live")
    live_verb.set_defaults(rows=_live, chart=None, repeat=1)
    live_verb.add_argument("--burst", type=int, default=10000, help="pods that berth and the bare client each bind")
    live_verb.add_argument("--minutes", type=float, default=10, help="of churn")
    sweep = verbs.add_parser("sweep", prog="bench/sweep")
    sweep.set_defaults(rows=_sweep, chart=None, workloads=["rollouts"])
    cliffs_verb = verbs.add_parser("cliffs", prog="bench/cliffs")
    cliffs_verb.set_defaults(rows=_cliffs, chart=None, repeat=1)
    cliffs_verb.add_argument(
        "--workloads", nargs="+", choices=cliff_workloads.WORKLOADS, default=list(cliff_workloads.WORKLOADS)
    )
    consolidate = verbs.add_parser("consolidate", prog="bench/consolidate")
    consolidate.add_argument("--measures", nargs="*", choices=["cost", "small"], default=["cost", "small"])
    consolidate.add_argument("--clusters", type=int, default=100, help="small ones, with seeds from --seed on")
    consolidate.add_argument("--openb", type=Path, help="also measure on the trace whose CSV files are in this folder")
    queues_verb = verbs.add_parser("queues", prog="bench/queues")
    queues_verb.set_defaults(rows=_queues, chart=None)
    queues_verb.add_argument("--measures", nargs="+", choices=queues.MEASURES, default=list(queues.MEASURES))
    for verb in (run, race_verb, sweep, replay, consolidate, queues_verb):
        verb.add_argument("--repeat", type=int, default=5, help="runs of berth, of which the quickest counts")
    for verb in (run, race_verb, sweep, replay, cliffs_verb, consolidate, queues_verb):
        verb.add_argument("--cache", type=Path, default=BUILD / "workloads", help="where generated files are kept")
    for verb in (run, race_verb, sweep, replay, cliffs_verb, live_verb, consolidate, queues_verb):
        verb.add_argument("--nodes", type=int, nargs="+", default=[10000], help="sizes; pods grow in proportion")
        verb.add_argument("--seed", type=int, default=1)
        verb.add_argument("--berth", type=Path, default=BUILD / "berth")
        verb.add_argument("--json", type=Path, help="also write the results here")
    consolidate.set_defaults(rows=_consolidate, chart=None, nodes=[1000, 10000])
    arguments = parser.parse_args(argv)
    if not arguments.berth.exists():
        parser.error(f"{arguments.berth} does not exist; run scripts/build")
    if min(arguments.repeat, *arguments.nodes) < 1:
        parser.error("--repeat and --nodes must be at least 1")
    return arguments


def _write_json(arguments: argparse.Namespace, results: list[Object]) -> None:
    machine = {"architecture": platform.machine(), "cores": os.cpu_count()}
    arguments.json.write_text(json.dumps({**machine, "seed": arguments.seed, "results": results}, indent=1) + "\n")


def main(argv: list[str]) -> int:
    arguments = _parse(argv)
    results: list[Object] = []
    try:
        for row in arguments.rows(arguments):
            if not results:
                print(*(HEADINGS[key] for key in row), sep="  ")
            print(*(format(value, str(len(HEADINGS[key]))) for key, value in row.items()), sep="  ", flush=True)
            results.append(row)
            if arguments.json:  # After each row, since a run may be cut short.
                _write_json(arguments, results)
    except measure.WrongAnswer as error:
        print(f"no time is given for a wrong answer: {error}", file=sys.stderr)
        return 1
    if arguments.chart:
        drawn = [row for row in results if (row["backend"], row["threads"]) == ("cpu", max(arguments.threads))]
        arguments.chart.write_text(chart.draw(drawn))
    return int(any(row.get("result") == "CLIFF" for row in results))
