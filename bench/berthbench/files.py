"""Writes a workload's objects as kubelab does, or as kubectl would give them from a live cluster."""

from __future__ import annotations

import json
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml

from lab.api import Object

WHEN = "2025-01-01T00:00:00Z"
CONDITIONS = ["PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"]


def _owned_fields(value: object) -> Object:
    if isinstance(value, list):
        return {f'k:{{"name":"{index}"}}': _owned_fields(item) for index, item in enumerate(value)}
    if isinstance(value, dict):
        return {".": {}, **{f"f:{key}": _owned_fields(item) for key, item in value.items()}}
    return {}


def _as_served(obj: Object, number: int) -> Object:
    """With what the API server and the kubelet add, none of which changes a decision."""
    uid = str(uuid.UUID(int=number))
    served = {**obj, "metadata": {**obj["metadata"], "uid": uid, "resourceVersion": str(number)}}
    if obj["kind"] == "Pod":
        token = {
            "name": f"kube-api-access-{number:05x}",
            "projected": {"sources": [{"serviceAccountToken": {"path": "token"}}]},
        }
        served["spec"] = {**obj["spec"], "volumes": [token], "restartPolicy": "Always", "dnsPolicy": "ClusterFirst"}
        if "nodeName" in obj["spec"]:
            conditions = [{"type": name, "status": "True", "lastTransitionTime": WHEN} for name in CONDITIONS]
            state = {
                "name": "main",
                "containerID": f"containerd://{uid}",
                "ready": True,
                "state": {"running": {"startedAt": WHEN}},
            }
            served["status"] = {
                "phase": "Running",
                "startTime": WHEN,
                "conditions": conditions,
                "containerStatuses": [state],
            }
    served["metadata"]["managedFields"] = [
        {"manager": part, "operation": "Update", "time": WHEN, "fieldsV1": {f"f:{part}": _owned_fields(served[part])}}
        for part in ("spec", "status")
        if part in served
    ]
    return served


def _pieces(objects: Iterable[Object], form: str) -> Iterator[str]:
    if form == "yaml":
        yield "apiVersion: v1\nitems:\n"
        # Through JSON, so that shared parts do not become aliases.
        yield from (yaml.dump([json.loads(json.dumps(obj))], Dumper=yaml.CSafeDumper) for obj in objects)
        yield "kind: List\n"
        return
    yield '{"apiVersion":"v1","kind":"List","items":['
    for index, obj in enumerate(objects):
        text = (
            json.dumps(_as_served(obj, index), indent=4) if form == "dump" else json.dumps(obj, separators=(",", ":"))
        )
        yield (",\n" if index else "\n") + text
    yield "\n]}\n"


def write_once(objects: Iterable[Object], folder: Path, form: str) -> None:
    """The file appears only when it is whole, and is then kept."""
    path, partial = folder / ("cluster.yaml" if form == "yaml" else "cluster.json"), folder / "partial"
    if not path.exists():
        with partial.open("w") as out:
            out.writelines(_pieces(objects, form))
        partial.rename(path)
