"""Reads manifests and turns workloads into the pods that their controllers would create."""

from __future__ import annotations

import copy
import gzip
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml

from .api import Object, key_of, namespace_of

# Everything else in a manifest has no bearing on placement.
KINDS = {
    "Namespace",
    "Node",
    "Pod",
    "Service",
    "PriorityClass",
    "RuntimeClass",
    "LimitRange",
    "PodDisruptionBudget",
    "Deployment",
    "ReplicaSet",
    "StatefulSet",
    "Job",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "StorageClass",
    "CSINode",
    "CSIDriver",
    "CSIStorageCapacity",
    "VolumeAttachment",
    "DeviceClass",
    "ResourceSlice",
    "ResourceClaim",
    "ResourceClaimTemplate",
    "DaemonSet",
    "ReplicationController",
}
SYSTEM_PRIORITIES = {"system-cluster-critical": 2000000000, "system-node-critical": 2000001000}


class _Loader(yaml.CSafeLoader):
    """Keeps timestamps and a bare `=` as the strings that the API takes."""


for _tag in ("timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def read_documents(path: Path) -> list[Object]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    documents = [json.loads(data)] if ".json" in path.suffixes else yaml.load_all(data, _Loader)
    return [document for document in documents if document]


def read(paths: Iterable[Path]) -> list[Object]:
    documents = [document for path in paths for document in read_documents(path)]
    objects = [obj for document in documents for obj in document.get("items", [document]) or []]
    objects = [obj for obj in objects if obj["kind"] in KINDS and not _is_inert(obj)]
    owners = {
        (namespace_of(obj), reference["kind"], reference["name"])
        for obj in objects
        for reference in obj["metadata"].get("ownerReferences") or []
        if obj["kind"] not in ("ResourceClaim", "ResourceSlice")
    }
    for obj in objects:
        if obj["kind"] in ("DaemonSet", "ReplicationController") or obj.get("spec", {}).get("volumeClaimTemplates"):
            raise ValueError(f"kubelab cannot make the pods of {obj['kind']} {key_of(obj)}: list them instead")
        if (namespace_of(obj), obj["kind"], obj["metadata"]["name"]) in owners and obj["spec"].get("replicas", 1):
            raise ValueError(
                f"{obj['kind']} {key_of(obj)} already has pods, and kubelab expands workloads only in "
                "full: set its replicas to 0 and list its pending pods"
            )
    return [made for obj in objects for made in _expand(obj)]


def _is_inert(obj: Object) -> bool:
    if obj["kind"] == "PriorityClass":
        return obj["metadata"]["name"] in SYSTEM_PRIORITIES
    if obj["kind"] == "Job":
        return bool(obj["spec"].get("suspend"))
    return is_pending(obj) and obj.get("status", {}).get("phase") in ("Succeeded", "Failed")


def _expand(obj: Object) -> Iterator[Object]:
    """A workload becomes its controller and pods NAME-0, NAME-1, ...; anything else stays."""
    if obj["kind"] not in ("Deployment", "ReplicaSet", "StatefulSet", "Job"):
        yield obj
        return
    owner = copy.deepcopy(obj)
    name, spec = owner["metadata"]["name"], owner["spec"]
    labels = spec["template"].setdefault("metadata", {}).setdefault("labels", {})
    count = spec.get("replicas", 1)
    if owner["kind"] == "Deployment":
        owner["kind"] = "ReplicaSet"
        labels["pod-template-hash"] = spec["selector"].setdefault("matchLabels", {})["pod-template-hash"] = name[:63]
        owner["spec"] = {key: spec[key] for key in ("replicas", "selector", "template") if key in spec}
    if owner["kind"] == "Job":
        labels["job-name"] = labels["batch.kubernetes.io/job-name"] = name
        count = min(spec.get("parallelism", 1), spec.get("completions", spec.get("parallelism", 1)))
    else:
        yield owner
    reference = {
        "apiVersion": owner["apiVersion"],
        "kind": owner["kind"],
        "name": name,
        "uid": name,
        "controller": True,
    }
    for index in range(count):
        metadata = {
            **spec["template"]["metadata"],
            "name": f"{name}-{index}",
            "namespace": namespace_of(obj),
            "ownerReferences": [reference],
        }
        yield {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec["template"]["spec"]}


def is_pending(obj: Object) -> bool:
    return obj["kind"] == "Pod" and not obj["spec"].get("nodeName")


def queue(objects: list[Object]) -> list[Object]:
    """The pending pods by priority, then creation time, then input order."""
    classes = [obj for obj in objects if obj["kind"] == "PriorityClass"]
    values = {**SYSTEM_PRIORITIES, **{obj["metadata"]["name"]: obj["value"] for obj in classes}}
    default = min((obj["value"] for obj in classes if obj.get("globalDefault")), default=0)

    def order(pod: Object) -> tuple[int, str]:
        return -values.get(pod["spec"].get("priorityClassName"), default), pod["metadata"].get(
            "creationTimestamp"
        ) or "~"

    return sorted(filter(is_pending, objects), key=order)
