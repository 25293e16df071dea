"""Times kube-scheduler on a case: its algorithm alone, and pods bound a second."""

from __future__ import annotations

import http.client
import re
import ssl
import time

from . import claims, manifests
from .api import Object, object_path
from .cluster import Cluster, free_port, wait_for


def _algorithm_totals(port: int, ca_file: str) -> tuple[float, int]:
    """Seconds spent filtering and scoring, and the number of attempts, from the scheduler's metrics."""
    connection = http.client.HTTPSConnection("127.0.0.1", port, context=ssl.create_default_context(cafile=ca_file))
    connection.request("GET", "/metrics")
    text = connection.getresponse().read().decode()
    found = dict(re.findall(r"^scheduler_scheduling_algorithm_duration_seconds_(sum|count) (\S+)", text, re.MULTILINE))
    return float(found.get("sum", 0)), int(float(found.get("count", 0)))


def time_pods(cluster: Cluster, config: Object, pods: list[Object]) -> Object:
    port = free_port()
    scheduler = cluster.start_scheduler(
        config,
        f"--secure-port={port}",
        f"--tls-cert-file={cluster.ca_file}",
        f"--tls-private-key-file={cluster.ca_file.with_suffix('.key')}",
        "--authorization-always-allow-paths=/metrics",
    )

    def totals() -> tuple[float, int]:
        return _algorithm_totals(port, str(cluster.ca_file))

    wait_for("the first attempt", lambda: totals()[1], seconds=600)
    started, (_, early) = time.monotonic(), totals()
    while totals()[1] < len(pods):
        time.sleep(0.25)
    elapsed, (seconds, attempts) = time.monotonic() - started, totals()
    scheduler.kill()
    return {
        "algorithmMicrosecondsPerPod": round(seconds / attempts * 1e6),
        "podsPerSecond": round((attempts - early) / elapsed),
    }


def time_kube_scheduler(objects: list[Object], config: Object, count: int) -> Object:
    """Times `count` pods with every node scored, then the next `count` with its default sampling."""
    waiting = manifests.queue(objects)
    results = {}
    with Cluster() as cluster:
        cluster.load([obj for obj in objects if not manifests.is_pending(obj)])
        for turn, (name, percentage) in enumerate((("allNodes", 100), ("sampled", 0))):
            pods = waiting[turn * count : (turn + 1) * count]
            cluster.load(pods)
            for pod in pods:
                if pod["spec"].get("resourceClaims"):
                    claims.provide(cluster.api, cluster.api.call("GET", object_path(pod)))
            results[name] = time_pods(cluster, {**config, "percentageOfNodesToScore": percentage}, pods)
    return results
