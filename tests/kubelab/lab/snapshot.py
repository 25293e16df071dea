"""Reads one scenario out of a control plane: as a dump for berth, or as the outcome of a play."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import dataclass

from .api import Api, Object, collection_path
from .kubelet import condition, is_ready, workload_of
from .scenario import SCENARIO_LABEL, Scenario

CONTROLLERS = ("Deployment", "StatefulSet", "DaemonSet", "Job")
_VERSIONS = {
    **dict.fromkeys(("Namespace", "Node", "LimitRange", "ResourceQuota"), "v1"),
    "PodDisruptionBudget": "policy/v1",
    **dict.fromkeys(("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "ControllerRevision"), "apps/v1"),
    "Job": "batch/v1",
    "Pod": "v1",
    "PriorityClass": "scheduling.k8s.io/v1",
}
_REVISION_LABEL = "controller-revision-hash"


def every(api: Api, kind: str) -> list[Object]:
    stub = {"apiVersion": _VERSIONS[kind], "kind": kind}
    path = collection_path({**stub, "metadata": {}}).replace("/namespaces/default/", "/")
    return [{**stub, **item} for item in api.call("GET", path)["items"]]


def take(api: Api) -> dict[str, Snapshot]:
    """Every scenario's objects, by its name."""
    objects = defaultdict(list)
    for kind in _VERSIONS:
        for obj in every(api, kind):
            metadata = obj["metadata"]
            del metadata["resourceVersion"]
            metadata.pop("managedFields", None)
            if kind == "Pod":  # the scheduler's message counts the other scenarios' nodes too
                condition(obj, "PodScheduled").pop("message", None)
            home = metadata["name"] if kind == "Namespace" else metadata.get("labels", {}).get(SCENARIO_LABEL)
            objects[metadata.get("namespace", home)].append(obj)
    classes = [obj for obj in objects.pop(None) if not obj["metadata"]["name"].startswith("system-")]
    return {name: Snapshot([*classes, *own]) for name, own in objects.items()}


@dataclass(frozen=True)
class Snapshot:
    objects: list[Object]

    def of_kind(self, *kinds: str) -> list[Object]:
        return [obj for obj in self.objects if obj["kind"] in kinds]

    def owned_by(self, owner: Object, kind: str) -> list[Object]:
        uid = owner["metadata"]["uid"]
        return [obj for obj in self.of_kind(kind) if obj["metadata"]["ownerReferences"][0]["uid"] == uid]

    def pods_of(self, controller: Object) -> list[Object]:
        return [pod for pod in self.of_kind("Pod") if workload_of(pod) == controller["metadata"]["name"]]

    def updated_pods_of(self, controller: Object) -> list[Object]:
        if controller["kind"] == "Deployment":
            # A ReplicaSet's template differs from its Deployment's in a label only, and no scenario changes labels.
            wanted = controller["spec"]["template"]["spec"]
            sets = [
                each for each in self.owned_by(controller, "ReplicaSet") if each["spec"]["template"]["spec"] == wanted
            ]
            return [pod for each in sets for pod in self.owned_by(each, "Pod")]
        if controller["kind"] == "Job":
            return self.pods_of(controller)
        newest = max(self.owned_by(controller, "ControllerRevision"), key=lambda each: each["revision"])["metadata"]
        label = newest["name"] if controller["kind"] == "StatefulSet" else newest["labels"][_REVISION_LABEL]
        return [pod for pod in self.pods_of(controller) if pod["metadata"]["labels"][_REVISION_LABEL] == label]

    def layout(self) -> list[str]:
        """Where the pods are, in words that do not depend on their random names."""
        return sorted(
            f"{workload_of(pod)} {'new' if pod in updated else 'old'}"
            f" {pod['spec'].get('nodeName', 'pending').rpartition('-')[2]}"
            f"{' unready' if 'nodeName' in pod['spec'] and not is_ready(pod) else ''}"
            for controller in self.of_kind(*CONTROLLERS)
            for updated in [self.updated_pods_of(controller)]
            for pod in self.pods_of(controller)
        )

    def state_of(self, controller: Object) -> Object:
        spec, pods = controller["spec"], self.pods_of(controller)
        running = sum("nodeName" in pod["spec"] for pod in pods)
        state = {
            "kind": controller["kind"],
            "desired": desired_pods(controller),
            "updated": len(self.updated_pods_of(controller)),
            "running": running,
            "pending": len(pods) - running,
            "ready": sum(map(is_ready, pods)),
        }
        if controller["kind"] == "Job":
            return {**state, "outcome": "fails" if has_failed(controller) else "goes on"}
        strategy = spec.get("updateStrategy", {})
        is_held = strategy.get("type") == "OnDelete"
        due = 0 if is_held else state["desired"] - strategy.get("rollingUpdate", {}).get("partition", 0)
        completes = state["updated"] >= due and state["ready"] == len(pods) >= state["desired"]
        return {**state, "outcome": "completes" if completes else "stuck"}

    def templates(self) -> dict[str, str]:
        return {each["metadata"]["name"]: json.dumps(each["spec"]["template"]) for each in self.of_kind(*CONTROLLERS)}


def desired_pods(controller: Object) -> int:
    if controller["kind"] == "DaemonSet":
        return int(controller["status"]["desiredNumberScheduled"])
    return int(controller["spec"]["parallelism" if controller["kind"] == "Job" else "replicas"])


def has_failed(job: Object) -> bool:
    return bool(condition(job, "FailureTarget") or condition(job, "Failed"))


def outcome(scenario: Scenario, before: Snapshot, after: Snapshot, blocked: int) -> Object:
    """What a play came to. `start` and `end` are not compared with berth; they show how it came about."""
    states = {each["metadata"]["name"]: after.state_of(each) for each in after.of_kind(*CONTROLLERS)}
    rollouts = [name for name, template in before.templates().items() if template != after.templates()[name]]
    is_well = (
        not blocked
        and all(states[name]["outcome"] == "completes" for name in rollouts)
        and all(state["outcome"] != "fails" for state in states.values())
        and all(not state["pending"] and state["running"] >= state["desired"] for state in states.values())
    )
    return {
        "exit": 0 if is_well else 1,
        **({"blocked": blocked} if scenario.drained else {}),
        "rollouts": sorted(rollouts),
        "controllers": states,
        "start": before.layout(),
        "end": after.layout(),
    }
