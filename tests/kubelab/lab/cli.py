"""The kubelab command."""

from __future__ import annotations

import argparse
import dataclasses
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import yaml

from . import case, manifests, race, random_case, random_devices, random_scenario, recording, recording_check, workloads
from .cluster import DEFAULT_MINOR, RELEASES, Cluster, binaries

RECORDED_WORKLOADS = Path(__file__).parent.parent / "recorded"
# The scheduler tries every pending pod again whenever any pod leaves, so a batch costs more than its parts.
SCENARIOS_AT_ONCE = 48


def up(arguments: argparse.Namespace) -> int:
    with Cluster(RELEASES[arguments.kubernetes]) as cluster:
        cluster.load(manifests.read(arguments.filename))
        environment = {
            **os.environ,
            "KUBECONFIG": str(cluster.kubeconfig),
            "PATH": f"{binaries(cluster.version)}{os.pathsep}{os.environ['PATH']}",
        }
        return subprocess.run(arguments.command, env=environment).returncode


def record(arguments: argparse.Namespace) -> int:
    for folder in arguments.cases:
        case.Case(folder).record(not arguments.no_scores, arguments.first, RELEASES[arguments.kubernetes])
        print(f"recorded {folder}")
    return 0


def check(arguments: argparse.Namespace) -> int:
    cases = case.find(arguments.cases)
    failed = 0
    for each in cases:
        if difference := each.check(arguments.berth, arguments.backend):
            failed += 1
            print(f"{each.folder}: {difference}")
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed or not cases else 0


class _Plain(yaml.SafeDumper):
    def ignore_aliases(self, _: object) -> bool:
        return True


def random(arguments: argparse.Namespace) -> int:
    with_devices = arguments.theme == random_devices.THEME
    if with_devices and arguments.kubernetes in random_devices.TOO_OLD:
        sys.exit(f"kubelab: Kubernetes {arguments.kubernetes} does not serve device claims by default")
    for seed in arguments.seeds:
        folder = arguments.into / f"{arguments.theme}-{seed}"
        folder.mkdir(parents=True, exist_ok=True)
        objects, config = (
            (random_devices.generate(seed), {}) if with_devices else random_case.generate(arguments.theme, seed)
        )
        for name, documents in (("cluster.yaml", objects), ("config.yaml", [config] if config else [])):
            if documents:
                (folder / name).write_text(
                    yaml.dump_all(documents, Dumper=_Plain, sort_keys=False, default_flow_style=None)
                )
        case.Case(folder).record(with_scores=True, version=RELEASES[arguments.kubernetes])
        print(f"recorded {folder}")
    return 0


def workload(arguments: argparse.Namespace) -> int:
    arguments.into.mkdir(parents=True, exist_ok=True)
    objects = workloads.generate(arguments.name, arguments.nodes, arguments.pending, arguments.seed)
    with open(arguments.into / "cluster.json", "w") as out:
        out.write('{"apiVersion":"v1","kind":"List","items":[\n')
        out.writelines(
            (",\n" if index else "") + json.dumps(obj, separators=(",", ":")) for index, obj in enumerate(objects)
        )
        out.write("\n]}\n")
    recorded = RECORDED_WORKLOADS / f"{arguments.name}-{arguments.nodes}-{arguments.pending}-{arguments.seed}.json"
    (arguments.into / "expected.json").unlink(missing_ok=True)
    if recorded.exists():
        shutil.copyfile(recorded, arguments.into / "expected.json")
    return 0


def time_both(arguments: argparse.Namespace) -> int:
    timed = case.Case(arguments.case)
    result = race.time_kube_scheduler(manifests.read(timed.inputs), timed.read_config(), arguments.first)
    if arguments.berth:
        ours = timed.place(arguments.berth, arguments.backend)
        if difference := next(case.differences(timed.expected(), ours, with_scores=False), None):
            raise ValueError(f"no time is given for a wrong answer: {difference}")
        microseconds = ours["seconds"]["solve"] / len(ours["placements"]) * 1e6
        result["berth"] = {
            "algorithmMicrosecondsPerPod": round(microseconds, 2),
            "seconds": ours["seconds"],
            "timesFaster": round(result["allNodes"]["algorithmMicrosecondsPerPod"] / microseconds),
        }
    print(json.dumps(result))
    return 0


def print_scenario(arguments: argparse.Namespace) -> int:
    print(yaml.dump(dataclasses.asdict(random_scenario.generate(arguments.seed)), Dumper=_Plain, sort_keys=False))
    return 0


def play(arguments: argparse.Namespace) -> int:
    scenarios = [random_scenario.generate(seed) for seed in dict.fromkeys(arguments.seeds)]
    for first in range(0, len(scenarios), SCENARIOS_AT_ONCE):
        for each in recording.record(scenarios[first : first + SCENARIOS_AT_ONCE], arguments.into, arguments.plays):
            print(f"recorded {each.path}{'' if each.plays_agree else '; its plays disagree'}", flush=True)
    return 0


def check_plays(arguments: argparse.Namespace) -> int:
    recordings = recording.find(arguments.recordings)
    agreed = [each for each in recordings if each.plays_agree]
    failed = 0
    for each in agreed:
        if differences := recording_check.check(each, arguments.berth):
            failed += 1
            print(each.name, *differences, sep="\n  ")
    print(f"{len(agreed) - failed} passed, {failed} failed, {len(recordings) - len(agreed)} skipped")
    return 1 if failed or not agreed else 0


def unpack(arguments: argparse.Namespace) -> int:
    unpacked = recording.Recording(arguments.recording)
    arguments.into.mkdir(parents=True, exist_ok=True)
    print(shlex.join(["berth", *unpacked.unpack(arguments.into)]))
    for number, each in enumerate(unpacked.plays, 1):
        print(f"play {number}")
        print("  start:", ", ".join(each["start"]))
        print("  end:  ", ", ".join(each["end"]))
        print("  facts:", json.dumps(recording.facts(each)))
    return 0


def _add_release_flag(verb: argparse.ArgumentParser) -> None:
    verb.add_argument("--kubernetes", choices=RELEASES, default=DEFAULT_MINOR, help="to run (default: %(default)s)")


def main() -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # unwind, so that the servers stop too
    parser = argparse.ArgumentParser(prog="kubelab")
    verbs = parser.add_subparsers(required=True)

    verb = verbs.add_parser("up", help="run a command against a fresh control plane, with KUBECONFIG and kubectl set")
    verb.add_argument("-f", "--filename", type=Path, action="append", default=[], help="manifests to load first")
    verb.add_argument("command", nargs="+")
    _add_release_flag(verb)
    verb.set_defaults(run=up)

    verb = verbs.add_parser("record", help="write kube-scheduler's decisions into each case's expected.json")
    verb.add_argument("cases", type=Path, nargs="+")
    verb.add_argument("--no-scores", action="store_true", help="leave out the score tables (for large clusters)")
    verb.add_argument("--first", type=int, help="record only this many pods")
    _add_release_flag(verb)
    verb.set_defaults(run=record)

    verb = verbs.add_parser("check", help="compare berth with every recorded case under the given folders")
    verb.add_argument("berth", type=Path)
    verb.add_argument("cases", type=Path, nargs="+")
    verb.add_argument("--backend", default="cpu")
    verb.set_defaults(run=check)

    verb = verbs.add_parser("random", help="generate and record new small cases")
    verb.add_argument("theme", choices=[*random_case.THEMES, random_devices.THEME])
    verb.add_argument("into", type=Path)
    verb.add_argument("seeds", type=int, nargs="+")
    _add_release_flag(verb)
    verb.set_defaults(run=random)

    verb = verbs.add_parser("workload", help="write a large benchmark case")
    verb.add_argument("name", choices=workloads.WORKLOADS)
    verb.add_argument("into", type=Path)
    verb.add_argument("--nodes", type=int, default=10000)
    verb.add_argument("--pending", type=int, default=100000)
    verb.add_argument("--seed", type=int, default=1)
    verb.set_defaults(run=workload)

    verb = verbs.add_parser("race", help="time kube-scheduler on a case, and berth beside it")
    verb.add_argument("case", type=Path)
    verb.add_argument("--berth", type=Path)
    verb.add_argument("--backend", default="cpu")
    verb.add_argument("--first", type=int, default=500, help="pods that kube-scheduler is timed on")
    verb.set_defaults(run=time_both)

    verb = verbs.add_parser("scenario", help="print the change or drain that a seed generates")
    verb.add_argument("seed", type=int)
    verb.set_defaults(run=print_scenario)

    verb = verbs.add_parser("play", help="generate changes and drains, and record what the real controllers do")
    verb.add_argument("into", type=Path)
    verb.add_argument("seeds", type=int, nargs="+")
    verb.add_argument("--plays", type=int, choices=range(1, 31), default=3, metavar="N", help="of each (default: 3)")
    verb.set_defaults(run=play)

    verb = verbs.add_parser("check-plays", help="compare berth with recorded changes and drains whose plays agree")
    verb.add_argument("berth", type=Path)
    verb.add_argument("recordings", type=Path, nargs="+", help="files, or folders of them")
    verb.set_defaults(run=check_plays)

    verb = verbs.add_parser("unpack", help="write a recorded change or drain as berth's input, and print its plays")
    verb.add_argument("recording", type=Path)
    verb.add_argument("into", type=Path)
    verb.set_defaults(run=unpack)

    arguments = parser.parse_args()
    return int(arguments.run(arguments))
