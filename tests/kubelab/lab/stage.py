"""Plays many scenarios at once on the real kube-controller-manager and kube-scheduler."""

from __future__ import annotations

import random
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from . import snapshot
from .api import ApiError, Object, namespace_of, object_path
from .cluster import Cluster, wait_for
from .kubelet import Kubelet, Pace, is_ready, workload_of
from .scenario import Scenario, Template, Workload, namespaced, node_manifest, priority_classes, resources

# No dump says how long a pod takes to start or stop, so each play takes another guess. An outcome that hangs on the
# guess then shows as plays that disagree.
PACES = (Pace(1.0, 0.0), Pace(0.3, 1.0), Pace(0.7, 0.5))

_CONTROLLERS = ("deployment", "replicaset", "statefulset", "daemonset", "job", "disruption", "resourcequota")
_EXTRA_FLAGS = {
    # Events would be a third of all writes, and nothing reads them.
    "kube-apiserver": ["--runtime-config=/v1/events=false,events.k8s.io/v1=false"],
    # Admission can count a pod that is then not made. By default that stands for five minutes.
    "kube-controller-manager": ["--resource-quota-sync-period=5s"],
}
_TICK_SECONDS = 1.5  # longer than the scheduler's backoff, and than the second for which the Job controller batches
_SECONDS_BETWEEN_SCENARIOS = 0.25
_JOB_BACKOFF_SECONDS = 10  # after a Job's first failure; it doubles with each further one
_SETTLING_SECONDS = 900

# The canary is rolled whenever the scenarios look quiet. Its rollout queues behind whatever the controllers and the
# scheduler have left to do, so a slow machine delays the verdict and does not change it.
_CANARY = "canary"
_CANARY_WORKLOADS = (
    Workload("Deployment", "web", 1, Template(0), {"strategy": {"type": "Recreate"}, "revisionHistoryLimit": 0}),
    Workload("StatefulSet", "db", 1, Template(0), {"revisionHistoryLimit": 0}),
    Workload("DaemonSet", "agent", 1, Template(0), {"revisionHistoryLimit": 0}),
)


def _canary() -> Scenario:
    return Scenario(
        _CANARY,
        surroundings=[node_manifest(_CANARY, _CANARY, {}, resources("cpu", 1000))],
        workloads=[each.manifest(_CANARY) for each in _CANARY_WORKLOADS],
        policies=[namespaced("v1", "ResourceQuota", _CANARY, "share", {"hard": {"pods": len(_CANARY_WORKLOADS)}})],
        seats={each.name: [_CANARY] for each in _CANARY_WORKLOADS},
    )


class Stage(Cluster):
    """A control plane for one play of each scenario. Use it in a `with` block."""

    def __init__(self, scenarios: Sequence[Scenario], play_number: int) -> None:
        super().__init__()
        self._scenarios = scenarios
        self._play_number = play_number
        self._canary_version = 1
        self._to_evict: list[Object] = []

    def spawn(self, name: str, command: Sequence[str | Path]) -> subprocess.Popen[bytes]:
        # Go's collector runs less often, which saves time for a little memory.
        return super().spawn(name, ["env", "GOGC=400", *command, *_EXTRA_FLAGS.get(name, [])])

    def play(self) -> list[tuple[list[Object], Object]]:
        """For each scenario, the dump of its settled cluster and the outcome of its change or drain."""
        self._set_up()
        before = snapshot.take(self.api)
        for scenario in self._scenarios:
            self._replace(self._in_this_plays_order(scenario.change))
            self._drain(scenario.drained, before[scenario.name])
            time.sleep(_SECONDS_BETWEEN_SCENARIOS)
        self._settle(quiet_rounds=3, nudge=self._wake_refused_controllers)
        after = snapshot.take(self.api)
        blocked = Counter(map(namespace_of, self._to_evict))
        return [
            (before[each.name].objects, snapshot.outcome(each, before[each.name], after[each.name], blocked[each.name]))
            for each in self._scenarios
        ]

    def _set_up(self) -> None:
        """The real controllers make the pods. The scheduler starts only once they all have their seats."""
        scenarios = [*self._scenarios, _canary()]
        workloads = [obj for each in scenarios for obj in each.workloads]
        self.create_namespaces(workloads)
        self.load([*priority_classes(), *(obj for each in scenarios for obj in each.surroundings)])
        self._kubelet = Kubelet(self.api, scenarios)
        self.start_controllers(*_CONTROLLERS)
        self.load(workloads)
        self._settle(quiet_rounds=1)

        self._kubelet.left_pending = {(each.name, name) for each in scenarios for name in each.stuck_earlier}
        self._replace(obj for each in scenarios for obj in each.earlier_change)
        self._settle(quiet_rounds=1)

        for each in scenarios:
            for workload, seat in each.unready_seats.items():
                self._kubelet.fail_readiness(each.name, workload, seat)
        self.load([obj for each in scenarios for obj in each.policies])
        self._kubelet.pace = PACES[self._play_number % len(PACES)]
        self.start_scheduler({"percentageOfNodesToScore": 100, "podMaxBackoffSeconds": 1})
        self._settle(quiet_rounds=1)

    def _in_this_plays_order(self, objects: Sequence[Object]) -> list[Object]:
        """kubectl evicts all at once, and controllers race. The plays go forwards, backwards, and then at random."""
        if self._play_number < 2:
            return list(objects[:: -1 if self._play_number else 1])
        return random.Random(self._play_number).sample(objects, len(objects))

    def _replace(self, objects: Iterable[Object]) -> None:
        for obj in objects:
            try:
                self.api.raw("PUT", object_path(obj), obj)
            except ApiError as error:
                if error.status != 404:
                    raise
                self.api.create(obj)

    def _drain(self, nodes: Sequence[str], before: snapshot.Snapshot) -> None:
        for node in nodes:
            self.api.raw("PATCH", f"/api/v1/nodes/{node}", {"spec": {"unschedulable": True}})
        if nodes:
            time.sleep(_SECONDS_BETWEEN_SCENARIOS)  # the scheduler sees nodes and pods through separate watches
        pods = [
            pod
            for pod in before.of_kind("Pod")
            if pod["spec"].get("nodeName") in nodes and pod["metadata"]["ownerReferences"][0]["kind"] != "DaemonSet"
        ]
        self._to_evict += [pod for pod in self._in_this_plays_order(pods) if not self._evict(pod)]

    def _evict(self, pod: Object) -> bool:
        """Whether the pod is evicted or already gone. A budget's refusal is a 429."""
        eviction = {
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"name": pod["metadata"]["name"]},
            "deleteOptions": {"preconditions": {"uid": pod["metadata"]["uid"]}},
        }
        try:
            self.api.raw("POST", object_path(pod) + "/eviction", eviction)
        except ApiError as error:
            if error.status not in (404, 409, 429):
                raise
            return all(each["metadata"]["uid"] != pod["metadata"]["uid"] for each in self._kubelet.pods())
        return True

    def _settle(self, quiet_rounds: int, nudge: Callable[[], None] = lambda: None) -> None:
        """Returns once no pod has changed during that many rollouts of the canary."""
        deadline, rounds = time.monotonic() + _SETTLING_SECONDS, 0
        while rounds < quiet_rounds:
            if time.monotonic() > deadline:
                moving = sorted({namespace_of(pod) for pod in self._kubelet.pods() if self._kubelet.is_in_motion(pod)})
                raise TimeoutError(f"the scenarios did not settle; pods are still in motion in {moving}")
            changes = self._changes()
            self._to_evict = [pod for pod in self._to_evict if not self._evict(pod)]
            time.sleep(_TICK_SECONDS)
            if self._is_still_since(changes) and self._controllers_are_done():
                nudge()
                self._roll_canary()
                rounds = rounds + 1 if self._is_still_since(changes) else 0
            else:
                rounds = 0

    def _changes(self) -> int:
        return sum(self._kubelet.changes(each.name) for each in self._scenarios)

    def _is_still_since(self, changes: int) -> bool:
        pods = (pod for pod in self._kubelet.pods() if namespace_of(pod) != _CANARY)
        return not any(map(self._kubelet.is_in_motion, pods)) and changes == self._changes()

    def _controllers_are_done(self) -> bool:
        """Whether every budget and quota is counted, and no Job is only waiting out its backoff."""
        pods = self._kubelet.pods()
        existing = Counter((namespace_of(pod), workload_of(pod)) for pod in pods)
        ready = Counter((namespace_of(pod), workload_of(pod)) for pod in pods if is_ready(pod))
        for job in snapshot.every(self.api, "Job"):
            key = namespace_of(job), job["metadata"]["name"]
            failures = self._kubelet.stop_times(*key)
            resumes = failures[-1] + _JOB_BACKOFF_SECONDS * 2 ** (len(failures) - 1) if failures else 0
            is_short = existing[key] < snapshot.desired_pods(job) and not snapshot.has_failed(job)
            if is_short and time.monotonic() < resumes:
                return False
        for budget in snapshot.every(self.api, "PodDisruptionBudget"):
            key, status = (namespace_of(budget), budget["metadata"]["name"]), budget["status"]
            if "observedGeneration" not in status or status["currentHealthy"] != ready[key]:
                return False
        return all("used" in quota["status"] for quota in snapshot.every(self.api, "ResourceQuota"))

    def _wake_refused_controllers(self) -> None:
        """A controller whose pod a quota refused backs off for up to minutes, unless its object changes."""
        limited = {each.name for each in self._scenarios for obj in each.policies if obj["kind"] == "ResourceQuota"}
        for kind in ("ReplicaSet", "StatefulSet", "DaemonSet", "Job"):
            for obj in snapshot.every(self.api, kind):
                if namespace_of(obj) in limited:
                    patch = {"metadata": {"annotations": {"example.com/woken": str(time.time())}}}
                    self.api.raw("PATCH", object_path(obj), patch)

    def _roll_canary(self) -> None:
        self._canary_version += 1
        template = Template(0, version=self._canary_version)
        self._replace(replace(each, template=template).manifest(_CANARY) for each in _CANARY_WORKLOADS)

        def has_rolled() -> bool:
            pods = [pod for pod in self._kubelet.pods() if namespace_of(pod) == _CANARY and is_ready(pod)]
            versions = [int(pod["spec"]["containers"][0]["image"].rpartition(":")[2]) for pod in pods]
            return versions == [self._canary_version] * len(_CANARY_WORKLOADS)

        wait_for("the canary's rollout", has_rolled, _SETTLING_SECONDS)
