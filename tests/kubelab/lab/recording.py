"""A recording is one gzipped file: a cluster's dump, a change or a drain, and what came of each real play."""

from __future__ import annotations

import gzip
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .api import Object
from .cluster import VERSION
from .scenario import Scenario
from .stage import PACES, Stage

_ENDING = ".json.gz"
_ROLLOUT_FIELDS = ("kind", "outcome", "desired", "updated", "pending")


@dataclass(frozen=True)
class Recording:
    path: Path

    @property
    def name(self) -> str:
        return self.path.name.removesuffix(_ENDING)

    @cached_property
    def content(self) -> Object:
        content: Object = json.loads(gzip.decompress(self.path.read_bytes()))
        return content

    @property
    def plays(self) -> list[Object]:
        """Its own, and those of a later recording in `replayed`, which can show that its own agreed by luck."""
        later = self.path.parent / "replayed" / self.path.name
        return [*self.content["plays"], *(Recording(later).plays if later.exists() else [])]

    @property
    def plays_agree(self) -> bool:
        first, *others = self.plays
        return all(play["start"] == first["start"] and facts(play) == facts(first) for play in others)

    def unpack(self, folder: Path) -> list[str]:
        """Writes berth's input files, and returns the arguments that ask berth about them."""
        drained = self.content["drained"]
        arguments = ["drain", *drained, "--ignore-daemonsets"] if drained else ["place"]
        for part in ("cluster",) if drained else ("cluster", "change"):
            path = folder / f"{part}.json"
            path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": self.content[part]}, indent=1))
            arguments += ["-f", str(path)]
        return [*arguments, "-o", "json"]


def facts(play: Object) -> Object:
    """What is compared, between plays and with berth: nothing that names a node or a pod."""
    compared = {"exit status": play["exit"]}
    if "blocked" in play:
        compared["blocked pods"] = play["blocked"]
    for name, state in play["controllers"].items():
        if name in play["rollouts"]:
            compared |= {f"{name}: {field}": state[field] for field in _ROLLOUT_FIELDS}
        # A Job that fails deletes its other pods too, which berth's answer has no way to say.
        if state["outcome"] != "fails":
            compared[f"{name}: pods with a node"] = state["running"]
    return compared


def find(paths: Sequence[Path]) -> list[Recording]:
    """The files among the paths, and the recordings in the folders."""
    return [
        Recording(file) for path in paths for file in (sorted(path.glob(f"*{_ENDING}")) if path.is_dir() else [path])
    ]


def record(scenarios: Sequence[Scenario], folder: Path, plays: int) -> list[Recording]:
    """Plays the scenarios on a fresh control plane for each play. The dump is the first play's."""
    results = []
    for first in range(0, plays, len(PACES)):
        # Plays mostly wait, so they overlap. On an interrupt the servers stop first, and that ends the threads.
        with ThreadPoolExecutor(len(PACES)) as pool, ExitStack() as stack:
            numbers = range(first, min(first + len(PACES), plays))
            futures = []
            for stage in (Stage(scenarios, number) for number in numbers):
                stack.enter_context(stage)
                futures.append(pool.submit(stage.play))
            results += [future.result() for future in futures]
    folder.mkdir(parents=True, exist_ok=True)
    recordings = []
    for scenario, *played in zip(scenarios, *results, strict=True):
        content = {
            "kubernetes": VERSION,
            "cluster": played[0][0],
            "change": scenario.change,
            "drained": scenario.drained,
            "plays": [outcome for _dump, outcome in played],
        }
        path = folder / f"{scenario.name}{_ENDING}"
        path.write_bytes(gzip.compress(json.dumps(content, separators=(",", ":")).encode(), mtime=0))
        recordings.append(Recording(path))
    return recordings
