"""Times `berth run` on a real API server, beside a bare client and kube-scheduler."""

from __future__ import annotations

import http.client
import itertools
import json
import os
import re
import subprocess
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from lab import manifests, race, workloads
from lab.api import Object, key_of, object_path
from lab.cluster import Cluster, free_port, wait_for

from .measure import WrongAnswer

IN_FLIGHT = 64
LONE_PODS_A_MINUTE = 600
CHURN_PODS_A_SECOND = 100
UNBOUND = "/api/v1/namespaces/default/pods?fieldSelector=spec.nodeName%3D"
BOUND = 'scheduler_schedule_attempts_total{profile="berth",result="scheduled"}'

Figures = Iterator[tuple[str, object]]


class Running:
    def __init__(self, cluster: Cluster, berth: Path) -> None:
        self._port = free_port()
        flags = [f"--kubeconfig={cluster.kubeconfig}", f"--metrics-address=127.0.0.1:{self._port}"]
        self._process = Path("/proc") / str(cluster.spawn("berth", [berth, "run", *flags]).pid)

    def get(self, path: str) -> str:
        connection = http.client.HTTPConnection("127.0.0.1", self._port)
        connection.request("GET", path)
        return connection.getresponse().read().decode()

    def metrics(self) -> dict[str, float]:
        return {name: float(value) for name, value in re.findall(r"^(\w\S*) (\S+)$", self.get("/metrics"), re.M)}

    def await_metric(self, name: str, least: float) -> None:
        deadline = time.monotonic() + 600
        wait_for("berth's start", self.metrics)
        while (lack := least - self.metrics().get(name, 0)) > 0:
            if time.monotonic() > deadline:
                raise WrongAnswer(f"{name} did not reach {least}")
            time.sleep(min(0.05 + lack / 5000, 1))  # Each scrape costs berth CPU.

    def cpu_seconds(self) -> float:
        user, system = (self._process / "stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, field: str) -> int:
        return int(re.findall(rf"{field}:\s*(\d+)", (self._process / "status").read_text())[0]) * 1024 // 10**6


def _for_berth(pod: Object, name: str = "") -> Object:
    metadata = {**pod["metadata"], "name": name or pod["metadata"]["name"]}
    return {**pod, "metadata": metadata, "spec": {**pod["spec"], "schedulerName": "berth"}}


def _bare_rate(cluster: Cluster, pods: list[Object], nodes: int) -> float:
    """curl over HTTP/2 decides nothing, watches nothing and writes no events."""
    requests = []
    for index, pod in enumerate(pods):
        binding = {"metadata": {"name": pod["metadata"]["name"]}, "target": {"name": f"node-{index % nodes:06}"}}
        options = {
            "url": f"https://127.0.0.1:{cluster.port}{object_path(pod)}/binding",
            "json": json.dumps(binding),
            "oauth2-bearer": cluster.token,
            "cacert": str(cluster.ca_file),
            "noproxy": "*",
        }
        requests.append("".join(f"{name} = {json.dumps(value)}\n" for name, value in options.items()))
    cluster.load(pods)
    command = ["curl", "--no-progress-meter", "--parallel", "--parallel-max", str(IN_FLIGHT), "-K", "-"]
    started = time.monotonic()
    subprocess.run(command, input="next\n".join(requests), stdout=subprocess.DEVNULL, text=True)
    elapsed = time.monotonic() - started
    # curl drops a request now and then, and does not try again.
    unbound = len(json.loads(cluster.api.raw("DELETE", UNBOUND))["items"] or [])
    if unbound > len(pods) / 100:
        raise WrongAnswer(f"the bare client left {unbound} pods unbound")
    return (len(pods) - unbound) / elapsed


def _burst(cluster: Cluster, berth: Path, pods: list[Object]) -> tuple[Running, float, float]:
    """Gives the running scheduler, its binds a second, and its CPU seconds for each pod, with the pod's event."""
    cluster.load([_for_berth(pod) for pod in pods])
    offline = subprocess.run([berth, "place", "-o", "json", f"--kubeconfig={cluster.kubeconfig}"], capture_output=True)
    expected = {each["pod"]: each["node"] for each in json.loads(offline.stdout)["placements"]}

    running = Running(cluster, berth)
    running.await_metric(BOUND, 1)
    started, early, cpu = time.monotonic(), running.metrics()[BOUND], running.cpu_seconds()
    running.await_metric(BOUND, len(pods))
    rate = (len(pods) - early) / (time.monotonic() - started)
    running.await_metric('berth_writes_total{code="201",method="POST"}', 2 * len(pods))
    cpu = running.cpu_seconds() - cpu

    listed = cluster.api.call("GET", "/api/v1/pods?fieldSelector=spec.schedulerName%3Dberth")["items"]
    if {key_of(pod): pod["spec"].get("nodeName") for pod in listed} != expected:
        raise WrongAnswer("the live decisions differ from those of berth place")
    return running, rate, cpu / max(len(pods) - early, 1)


def _lone_pods(cluster: Cluster, running: Running, pods: list[Object], minutes: float) -> Figures:
    before = running.metrics()
    count = max(1, round(LONE_PODS_A_MINUTE * min(minutes, 1)))
    for index, pod in enumerate(itertools.islice(itertools.cycle(pods), count)):
        cluster.api.create(_for_berth(pod, f"lone-{index}"))
        time.sleep(60 / LONE_PODS_A_MINUTE)
    running.await_metric(BOUND, before[BOUND] + count)
    buckets = {
        float(name.split('"')[1]): value - before[name]
        for name, value in running.metrics().items()
        if name.startswith("berth_first_binding_delay_seconds_bucket")
    }
    for percent in (50, 99):
        bound = min(limit for limit, pods_within in buckets.items() if pods_within >= count * percent / 100)
        yield f"a lone pod, p{percent} from event to Binding, at most (ms)", round(bound * 1000, 2)


def _churn(cluster: Cluster, running: Running, pods: list[Object], minutes: float) -> Figures:
    """Each pod has a name of its own, and is deleted five seconds later."""
    alive: deque[Object] = deque()
    samples: list[int] = []
    before, started = running.metrics()[BOUND], time.monotonic()
    count = 0
    while (elapsed := time.monotonic() - started) < minutes * 60:
        if elapsed >= 60 * len(samples):
            samples.append(running.megabytes("VmRSS"))
        time.sleep(max(0, count / CHURN_PODS_A_SECOND - elapsed))
        alive.append(cluster.api.create(_for_berth(pods[count % len(pods)], f"churn-{count}")))
        count += 1
        if len(alive) > 5 * CHURN_PODS_A_SECOND:
            cluster.api.delete(alive.popleft())
    running.await_metric(BOUND, before + count)
    yield f"memory at each minute of churn, through {count} pods (MB)", [*samples, running.megabytes("VmRSS")]


def measure(berth: Path, nodes: int, seed: int, burst: int, minutes: float) -> Figures:
    for_kube = max(burst // 20, 20)
    objects = list(workloads.generate("rollouts", nodes, 2 * burst + for_kube, seed))
    pending = manifests.queue(objects)
    with Cluster() as cluster:
        cluster.load([obj for obj in objects if not manifests.is_pending(obj)])
        cluster.load(pending[:for_kube])
        theirs = race.time_pods(cluster, {}, pending[:for_kube])["podsPerSecond"]
        yield "kube-scheduler, sampling (pods/s)", theirs
        cluster.process("kube-scheduler").wait()
        cluster.api.raw("DELETE", UNBOUND)
        bare = _bare_rate(cluster, pending[for_kube:-burst], nodes)
        yield "a bare client (binds/s)", round(bare)

        running, rate, cpu = _burst(cluster, berth, pending[-burst:])
        yield "berth (binds/s)", round(rate)
        yield "berth's share of the bare client's rate", round(rate / bare, 2)
        yield "berth's CPU for each pod (ms)", round(cpu * 1000, 3)
        yield from _lone_pods(cluster, running, pending, minutes)
        yield from _churn(cluster, running, pending, minutes)
        yield "peak memory (MB)", running.megabytes("VmHWM")
