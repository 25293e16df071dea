"""Compares berth's answer about a recorded change or drain with what the real controllers did."""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from .api import Object
from .recording import Recording, facts


def check(recording: Recording, berth: Path) -> list[str]:
    """Runs berth on the recording's input, and returns a sentence for each difference."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(berth.resolve()), *recording.unpack(Path(scratch))]
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        except subprocess.TimeoutExpired:
            return ["berth gave no answer in 60 s"]
    if done.returncode == 2 and "LimitRange" in done.stderr and _new_pods_were_refused(recording):
        return []
    if done.returncode not in (0, 1):
        return [f"berth exited with {done.returncode}: {done.stderr[-300:].strip()}"]
    return differences(recording, json.loads(done.stdout), done.returncode)


def _new_pods_were_refused(recording: Recording) -> bool:
    """A manifest whose pods admission refuses is bad input to berth. The real rollout sticks before its first pod."""
    play = recording.content["plays"][0]
    states = [play["controllers"][name] for name in play["rollouts"]]
    return any(state["outcome"] == "stuck" and state["updated"] == 0 for state in states)


def differences(recording: Recording, answer: Object, exit_status: int) -> list[str]:
    claimed = _claims(recording, answer, exit_status)
    return [
        f"{what} is {claimed.get(what, 'not given')}, expected {real}"
        for what, real in facts(recording.content["plays"][0]).items()
        if claimed.get(what) != real
    ]


def _claims(recording: Recording, answer: Object, exit_status: int) -> Object:
    """berth's answer in the terms of `facts`."""
    claimed: Object = {"exit status": exit_status, "blocked pods": len(answer.get("blocked", []))}
    claimed |= {f"{name}: pods with a node": count for name, count in _pods_with_a_node(recording, answer).items()}
    for entry in answer.get("workloads", []):
        name = entry["workload"].removeprefix(f"{recording.name}/")
        claimed |= {f"{name}: {field}": value for field, value in entry.items()}
        claimed[f"{name}: pods with a node"] = entry.get("running")
    return claimed


def _pods_with_a_node(recording: Recording, answer: Object) -> dict[str, int]:
    names = list(recording.content["plays"][0]["controllers"])

    def controller_of(pod: str) -> str | None:
        return next((name for name in names if pod.rpartition("/")[2].startswith(f"{name}-")), None)

    placements = answer["placements"]
    entries = [*placements, *answer.get("replacements", [])]
    dumped = [obj for obj in recording.content["cluster"] if obj["kind"] == "Pod" and "nodeName" in obj["spec"]]
    counts = Counter(controller_of(pod["metadata"]["name"]) for pod in dumped)
    counts.update(controller_of(entry["pod"]) for entry in entries if entry["node"])
    counts.subtract(controller_of(victim) for entry in entries for victim in entry.get("victims", []))
    # A replacement has `from` too, but it was taken away as a victim already.
    counts.subtract(controller_of(entry["pod"]) for entry in placements if entry.get("from"))
    # The answer does not list the pods that a plain scale-down removes.
    before = _replicas(recording.content["cluster"])
    for name, replicas in _replicas(recording.content["change"]).items():
        if replicas < before.get(name, 0):
            counts[name] = min(counts[name], replicas)
    return {name: counts[name] for name in names}


def _replicas(objects: list[Object]) -> dict[str, int]:
    replicated = (obj for obj in objects if obj["kind"] in ("Deployment", "StatefulSet"))
    return {obj["metadata"]["name"]: obj["spec"]["replicas"] for obj in replicated}
