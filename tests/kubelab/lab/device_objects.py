"""Builds the objects of device claims, for generated cases and workloads."""

from __future__ import annotations

from collections.abc import Iterable

from .api import Object
from .claims import FINALIZER, VERSION

GPU_DRIVER = "gpu.example.com"


def _object(kind: str, name: str, spec: Object) -> Object:
    return {"apiVersion": VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec}


def selectors(expressions: Iterable[str]) -> Object:
    """The `selectors` field of a class or a request; nothing if there are no expressions."""
    listed = [{"cel": {"expression": expression}} for expression in expressions]
    return {"selectors": listed} if listed else {}


def device_class(name: str, driver: str, *expressions: str) -> Object:
    return _object("DeviceClass", name, selectors([f"device.driver == '{driver}'", *expressions]))


def resource_slice(name: str, driver: str, reach: Object, pool: Object, devices: list[Object]) -> Object:
    """`reach` holds one of nodeName, nodeSelector and allNodes."""
    return _object("ResourceSlice", name, {"driver": driver, **reach, "pool": pool, "devices": devices})


def template(name: str, devices: Object) -> Object:
    return _object("ResourceClaimTemplate", name, {"spec": {"devices": devices}})


def claim(name: str, devices: Object) -> Object:
    return _object("ResourceClaim", name, {"devices": devices})


def gpus(count: int, *expressions: str, class_name: str = "gpu") -> Object:
    """The `devices` of a claim with one request, named gpu."""
    exactly = {"deviceClassName": class_name, "count": count, **selectors(expressions)}
    return {"requests": [{"name": "gpu", "exactly": exactly}]}


def allocated_gpus(name: str, node: str, devices: list[str], user: str | None, admin: bool = False) -> Object:
    """A claim that holds GPUs of a node's pool, and is reserved for the pod `user` if there is one."""
    access = {"adminAccess": True} if admin else {}
    held = claim(name, gpus(len(devices)))
    held["spec"]["devices"]["requests"][0]["exactly"].update(access)
    held["metadata"]["finalizers"] = [FINALIZER]
    results = [{"request": "gpu", "driver": GPU_DRIVER, "pool": node, "device": each, **access} for each in devices]
    term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
    held["status"] = {"allocation": {"devices": {"results": results}, "nodeSelector": {"nodeSelectorTerms": [term]}}}
    if user:
        held["status"]["reservedFor"] = [{"resource": "pods", "name": user, "uid": user}]
    return held


def pod_spec(cpu: str, memory: str, entries: list[Object]) -> Object:
    """A pod whose one container uses every entry of its resourceClaims."""
    resources: Object = {"requests": {"cpu": cpu, "memory": memory}}
    spec: Object = {"containers": [{"name": "main", "image": "example.com/app:1", "resources": resources}]}
    if entries:
        resources["claims"] = [{"name": entry["name"]} for entry in entries]
        spec["resourceClaims"] = entries
    return spec


def controller(kind: str, name: str, replicas: int, spec: Object) -> Object:
    """A Job, ReplicaSet or Deployment that has no pods yet."""
    pods = {"metadata": {"labels": {"app": name}}, "spec": spec}
    if kind == "Job":
        version, own = (
            "batch/v1",
            {"parallelism": replicas, "template": {**pods, "spec": {**spec, "restartPolicy": "Never"}}},
        )
    else:
        version, own = "apps/v1", {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": pods}
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": own}
