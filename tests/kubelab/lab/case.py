"""A case is a folder: cluster.* and other manifests, an optional config.yaml, and expected.json."""

from __future__ import annotations

import gzip
import json
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import manifests, oracle
from .api import Object
from .claims import DEVICE_FIELDS
from .cluster import DEFAULT_MINOR, VERSION

MANIFEST_ENDINGS = (".yaml", ".yml", ".json", ".json.gz", ".yaml.gz")


@dataclass(frozen=True)
class Case:
    folder: Path

    @property
    def inputs(self) -> list[Path]:
        return sorted(
            path
            for path in self.folder.iterdir()
            if path.name.endswith(MANIFEST_ENDINGS) and not path.name.startswith(("config.", "expected."))
        )

    @property
    def config(self) -> Path | None:
        path = self.folder / "config.yaml"
        return path if path.exists() else None

    def read_config(self) -> Object:
        return manifests.read_documents(self.config)[0] if self.config else {}

    def expected(self) -> Object:
        return manifests.read_documents(next(self.folder.glob("expected.json*")))[0]

    def rules_flags(self) -> list[str]:
        """What makes berth follow the release that the case was recorded with."""
        if not any(self.folder.glob("expected.json*")):
            return []
        minor = ".".join(self.expected().get("kubeScheduler", VERSION).split(".")[:2])
        return [] if minor == DEFAULT_MINOR else ["--rules", minor]

    def record(self, with_scores: bool, limit: int | None = None, version: str = VERSION) -> None:
        for old in self.folder.glob("expected.json*"):
            old.unlink()
        result = oracle.record(manifests.read(self.inputs), self.read_config(), with_scores, limit, version)
        lines = ",\n".join(json.dumps(placement, separators=(",", ":")) for placement in result["placements"])
        pending = f'"pending":{result["pending"]},' if limit else ""
        text = f'{{"kubeScheduler":"{result["kubeScheduler"]}",{pending}"placements":[\n{lines}\n]}}\n'
        if len(text) < 200_000:
            (self.folder / "expected.json").write_text(text)
        else:
            (self.folder / "expected.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))

    def place(self, berth: Path, backend: str, *flags: str) -> Object:
        """Runs `berth place` on a copy of the inputs. Adds the whole process's time to `seconds`."""
        with tempfile.TemporaryDirectory() as scratch:
            command = [str(berth.resolve()), "place", "-o", "json", "--backend", backend, *self.rules_flags(), *flags]
            for path in [*self.inputs, *([self.config] if self.config else [])]:
                copy = Path(scratch, path.name.removesuffix(".gz"))
                copy.write_bytes(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
                command += ["--config" if path == self.config else "-f", str(copy)]
            started = time.monotonic()
            done = subprocess.run(command, capture_output=True, timeout=600)
            elapsed = time.monotonic() - started
        if done.returncode not in (0, 1):
            raise ValueError(f"berth exited with {done.returncode}: {done.stderr.decode()[-300:].strip()}")
        result: Object = json.loads(done.stdout)
        if backend not in ("auto", result["backend"]):
            raise ValueError(f"asked for the {backend} backend and got {result['backend']}")
        unplaced = any(placement["node"] is None for placement in result["placements"])
        stranded = any(placement["node"] is None for placement in result["replacements"])
        if done.returncode != unplaced and not (done.returncode and stranded):
            raise ValueError(f"exit status {done.returncode} does not match the placements")
        result["seconds"]["process"] = elapsed
        return result

    def check(self, berth: Path, backend: str) -> str | None:
        """The first difference from kube-scheduler, with score tables and then without; None if none."""
        expected = self.expected()
        scored = any("scores" in placement for placement in expected["placements"])
        for flags in [["--scores"], []] if scored else [[]]:
            try:
                actual = self.place(berth, backend, *flags)
            except (ValueError, KeyError, subprocess.TimeoutExpired) as error:
                return f"{type(error).__name__}: {error}"
            if difference := next(differences(expected, actual, with_scores=bool(flags)), None):
                return difference
        return None


def find(roots: Sequence[Path]) -> list[Case]:
    """Every folder below the roots that holds a cluster; one with no recording is an error."""
    cases = [Case(folder) for root in roots for folder in sorted({path.parent for path in root.rglob("cluster.*")})]
    if unrecorded := [str(each.folder) for each in cases if not any(each.folder.glob("expected.json*"))]:
        raise ValueError(f"not recorded: {', '.join(unrecorded)}")
    return cases


def differences(expected: Object, actual: Object, with_scores: bool) -> Iterator[str]:
    """Compares the decisions that were recorded; a large case records only its first ones."""
    if len(actual["placements"]) != (count := expected.get("pending", len(expected["placements"]))):
        yield f"{len(actual['placements'])} placements, expected {count}"
    for want, got in zip(expected["placements"], actual["placements"], strict=False):
        if want["pod"] != got["pod"]:
            yield f"queue order: {got['pod']}, expected {want['pod']}"
        if with_scores and "scores" in want:
            yield from (f"{want['pod']}: {text}" for text in _score_differences(want["scores"], got.get("scores", {})))
        if "held" in want and want["held"] not in (got.get("message") or ""):
            yield f"{want['pod']}: message {got.get('message')!r}, expected one that names {want['held']!r}"
        for field in ("node", "victims") if "held" in want else ("node", "victims", "message"):
            if (want.get(field) or None) != (got.get(field) or None):
                yield f"{want['pod']}: {field} {got.get(field)!r}, expected {want.get(field)!r}"
        if (wanted := _devices(want)) != (given := _devices(got)):
            yield f"{want['pod']}: devices {sorted(given - wanted)}, expected {sorted(wanted - given)}"


def _devices(placement: Object) -> Counter[str]:
    """Their order does not matter, nor do added fields."""
    devices = placement.get("devices") or []
    return Counter(" ".join(str(device.get(field)) for field in DEVICE_FIELDS) for device in devices)


def _score_differences(want: Object, got: Object) -> Iterator[str]:
    """A plugin that is left out scores zero everywhere."""
    if want["nodes"] != got.get("nodes"):
        yield f"feasible nodes differ in {sorted(set(want['nodes']) ^ set(got.get('nodes', [])))[:5] or 'order'}"
        return
    zeros = [0] * len(want["nodes"])
    for plugin in sorted({*want["plugins"], *got["plugins"]}):
        rows = zip(want["nodes"], want["plugins"].get(plugin, zeros), got["plugins"].get(plugin, zeros), strict=True)
        yield from (f"{plugin} on {node} is {b}, expected {a}" for node, a, b in rows if a != b)
