"""A stand-in for every node's kubelet: it starts bound pods and removes terminating ones, after set delays."""

from __future__ import annotations

import sched
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from .api import Api, ApiError, Object, namespace_of, object_path
from .scenario import Scenario

# The disruption controller knows an evicted pod by name. If a StatefulSet reuses the name before that controller has
# seen the old pod terminate, the budget counts the new pod as disrupted for two minutes.
_LEAST_SECONDS_TO_STOP_EVICTED = 0.5
# A ReplicaSet sheds its youngest pod first, but compares ages by their base-2 logarithm in nanoseconds and breaks ties
# by uid. So each seat is twice as old as the one before, and in the middle of its range.
_FIRST_SEAT_AGE_SECONDS = 1.4 * 2**42 / 1e9


@dataclass(frozen=True)
class Pace:
    seconds_to_start: float
    seconds_to_stop: float


def condition(obj: Object, kind: str) -> Object:
    return next((each for each in obj.get("status", {}).get("conditions", []) if each["type"] == kind), {})


def is_ready(pod: Object) -> bool:
    return bool(condition(pod, "Ready").get("status") == "True")


def workload_of(pod: Object) -> str:
    return str(pod["metadata"]["labels"]["app"])


def _timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def _readiness(ready: bool, since: float) -> list[Object]:
    return [
        {"type": "PodScheduled", "status": "True"},
        {"type": "Ready", "status": str(ready), "lastTransitionTime": _timestamp(since)},
    ]


def _progress(pod: Object) -> tuple[object, ...]:
    return pod["spec"].get("nodeName"), pod["status"]["phase"], is_ready(pod), "deletionTimestamp" in pod["metadata"]


class Kubelet:
    """Until `pace` is set it also stands in for the scheduler, and binds each pod to its scenario's seat for it."""

    def __init__(self, api: Api, scenarios: Sequence[Scenario]) -> None:
        self.pace: Pace | None = None
        self.left_pending: set[tuple[str, str]] = set()  # namespace and workload
        self._api = api
        self._scenarios = {scenario.name: scenario for scenario in scenarios}
        self._began = time.time()
        self._lock = threading.Lock()
        self._pods: dict[str, Object] = {}  # by uid, as are the next two
        self._seats: dict[str, tuple[str, str, int]] = {}
        self._stopping: set[str] = set()
        self._changes = dict.fromkeys(self._scenarios, 0)
        self._stop_times: dict[tuple[str, str], list[float]] = {}
        self._agenda = sched.scheduler()
        self._failure: Exception | None = None
        events = api.watch("/api/v1/pods")
        for work in (lambda: self._follow(events), self._work, self._work, self._work):
            threading.Thread(target=self._keep_failure, args=[work], daemon=True).start()

    def pods(self) -> list[Object]:
        with self._lock:
            if self._failure:
                raise RuntimeError("the kubelet's stand-in failed") from self._failure
            return list(self._pods.values())

    def changes(self, namespace: str) -> int:
        """How many times a pod there has come, gone, or made progress."""
        return self._changes[namespace]

    def stop_times(self, namespace: str, workload: str) -> list[float]:
        return self._stop_times.get((namespace, workload), [])

    def is_in_motion(self, pod: Object) -> bool:
        """Whether the scheduler or a kubelet is still to act on the pod."""
        if "deletionTimestamp" in pod["metadata"]:
            return True
        if pod["spec"].get("nodeName"):
            return bool(pod["status"]["phase"] == "Pending")
        if self.pace is None:
            return pod["metadata"]["uid"] in self._seats
        return not condition(pod, "PodScheduled") or "nominatedNodeName" in pod["status"]

    def fail_readiness(self, namespace: str, workload: str, seat: int) -> None:
        with self._lock:
            pod = next(self._pods[uid] for uid, held in self._seats.items() if held == (namespace, workload, seat))
        self._set_status(pod, {"conditions": _readiness(False, time.time())})

    def _keep_failure(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:  # also how the threads end when the API server stops
            self._failure = self._failure or error

    def _work(self) -> None:
        while not self._failure:
            self._agenda.run(blocking=False)
            time.sleep(0.02)

    def _follow(self, events: Iterator[Object]) -> None:
        for event in events:
            with self._lock:
                self._notice(event["object"], is_gone=event["type"] == "DELETED")
        raise ConnectionError("the watch on pods ended")

    def _notice(self, pod: Object, is_gone: bool) -> None:
        uid = pod["metadata"]["uid"]
        before = self._pods.pop(uid, None)
        if is_gone or not before or _progress(before) != _progress(pod):
            self._changes[namespace_of(pod)] += 1
        if is_gone:
            self._seats.pop(uid, None)
            return
        self._pods[uid] = pod
        if "deletionTimestamp" in pod["metadata"]:
            if uid not in self._stopping:
                self._stopping.add(uid)
                self._agenda.enter(self._seconds_to_stop(pod), 0, self._stop, (pod,))
        elif not before and not self.pace:
            self._take_seat(pod)
        elif pod["spec"].get("nodeName") and not (before and before["spec"].get("nodeName")):
            self._agenda.enter(self.pace.seconds_to_start if self.pace else 0, 0, self._start, (pod,))

    def _seconds_to_stop(self, pod: Object) -> float:
        is_evicted = condition(pod, "DisruptionTarget").get("reason") == "EvictionByEvictionAPI"
        return max(self.pace.seconds_to_stop if self.pace else 0, _LEAST_SECONDS_TO_STOP_EVICTED * is_evicted)

    def _take_seat(self, pod: Object) -> None:
        namespace, workload = namespace_of(pod), workload_of(pod)
        seats = self._scenarios[namespace].seats[workload]
        kind = pod["metadata"]["ownerReferences"][0]["kind"]
        if kind == "StatefulSet":
            seat = int(pod["metadata"]["name"].rpartition("-")[2])
        elif kind == "DaemonSet":
            (required,) = pod["spec"]["affinity"]["nodeAffinity"].values()
            seat = seats.index(required["nodeSelectorTerms"][0]["matchFields"][0]["values"][0])
        else:
            held = set(self._seats.values())
            seat = next(index for index in range(len(seats) + 1) if (namespace, workload, index) not in held)
        if seat < len(seats) and (namespace, workload) not in self.left_pending:
            self._seats[pod["metadata"]["uid"]] = namespace, workload, seat
            binding = {"metadata": {"name": pod["metadata"]["name"]}, "target": {"name": seats[seat]}}
            self._agenda.enter(0, 0, self._write, ("POST", object_path(pod) + "/binding", binding))

    def _start(self, pod: Object) -> None:
        since = time.time()
        if held := self._seats.get(pod["metadata"]["uid"]):
            namespace, workload, seat = held
            # Preemption spares the older of two equal pods, so no two start in the same second.
            offset = list(self._scenarios[namespace].seats).index(workload)
            since = self._began - _FIRST_SEAT_AGE_SECONDS * 2**seat - offset
        if pod["metadata"]["uid"] not in self._stopping:
            conditions = _readiness(True, since)
            self._set_status(pod, {"phase": "Running", "startTime": _timestamp(since), "conditions": conditions})

    def _stop(self, pod: Object) -> None:
        if pod["metadata"].get("finalizers"):  # a Job's pod, which stays until the Job has counted its failure
            conditions = [*_readiness(False, time.time()), *filter(None, [condition(pod, "DisruptionTarget")])]
            self._set_status(pod, {"phase": "Failed", "conditions": conditions})
        self._stop_times.setdefault((namespace_of(pod), workload_of(pod)), []).append(time.monotonic())
        options = {"gracePeriodSeconds": 0, "preconditions": {"uid": pod["metadata"]["uid"]}}
        self._write("DELETE", object_path(pod), options)

    def _set_status(self, pod: Object, status: Object) -> None:
        patch = {"metadata": {"uid": pod["metadata"]["uid"]}, "status": status}
        self._write("PATCH", object_path(pod) + "/status", patch)

    def _write(self, method: str, path: str, body: Object) -> None:
        """The pod may have gone meanwhile, and another may have taken its name."""
        try:
            self._api.raw(method, path, body)
        except ApiError as error:
            if error.status not in (404, 409) and "metadata.uid" not in str(error):
                raise
