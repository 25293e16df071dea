"""Records what the real kube-scheduler decides, pod by pod.

kube-scheduler breaks ties at random. Here every plugin weight is multiplied by SCALE and an
extender adds less than SCALE, so it orders equal scores by berth's rule and changes nothing else.
"""

from __future__ import annotations

import json
import queue
import re
import subprocess
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from . import claims, manifests
from .api import Object, key_of, namespace_of, object_path
from .cluster import VERSION, Cluster, binaries

SCALE = 1_000_000  # an extender's point counts 10, so this ranks up to 99,999 nodes
GATE = "kubelab.example.com/claims"
SCORE_LINE = re.compile(r'"Plugin scored node for pod".* pod="([^"]+)" plugin="(\w+)" node="([^"]+)" score=(-?\d+)')


class TieBreaker(ThreadingHTTPServer):
    """The extender: fewest pods first under LeastAllocated, then the node's name."""

    daemon_threads = True

    def __init__(self, by_name_only: set[str]) -> None:
        super().__init__(("127.0.0.1", 0), _TieBreakHandler)
        self.by_name_only = by_name_only
        self.pods_on: Counter[str] = Counter()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def rank(self, pod: Object, nodes: list[str]) -> list[Object]:
        if pod["spec"]["schedulerName"] in self.by_name_only:
            ordered = sorted(nodes)
        else:
            ordered = sorted(nodes, key=lambda node: (self.pods_on[node], node))
        return [{"Host": node, "Score": len(ordered) - place} for place, node in enumerate(ordered)]

    def handle_error(self, *_: object) -> None:
        """The scheduler is killed with its connection open."""


class _TieBreakHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: TieBreaker

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps(self.server.rank(request["Pod"], request["NodeNames"])).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def _with_defaults(cluster: Cluster, config: Object) -> Object:
    given, full = cluster.folder / "given.json", cluster.folder / "full.yaml"
    given.write_text(
        json.dumps(
            {
                **config,
                "apiVersion": "kubescheduler.config.k8s.io/v1",
                "kind": "KubeSchedulerConfiguration",
                "clientConnection": {"kubeconfig": str(cluster.kubeconfig)},
            }
        )
    )
    done = subprocess.run(
        [
            binaries(cluster.version) / "kube-scheduler",
            f"--config={given}",
            f"--write-config-to={full}",
            "--secure-port=0",
        ],
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise ValueError(f"kube-scheduler refuses the configuration: {done.stderr.strip().splitlines()[-1]}")
    return manifests.read_documents(full)[0]


def _make_deterministic(config: Object) -> TieBreaker:
    """Rewrites a defaulted configuration to look at every node and leave ties to the extender."""
    by_name_only = set()
    config["percentageOfNodesToScore"] = 100
    for profile in config["profiles"]:
        profile.pop("percentageOfNodesToScore", None)
        for point in ("multiPoint", "score"):
            for plugin in profile["plugins"][point].get("enabled", []):
                plugin["weight"] = (plugin.get("weight") or 1) * SCALE
        arguments = {entry["name"]: entry["args"] for entry in profile["pluginConfig"]}
        arguments.get("DefaultPreemption", {})["minCandidateNodesPercentage"] = 100
        if (
            arguments.get("NodeResourcesFit", {}).get("scoringStrategy", {}).get("type", "LeastAllocated")
            != "LeastAllocated"
        ):
            by_name_only.add(profile["schedulerName"])
    extender = TieBreaker(by_name_only)
    config["extenders"] = [
        {
            "urlPrefix": f"http://127.0.0.1:{extender.server_port}",
            "prioritizeVerb": "rank",
            "weight": 1,
            "nodeCacheCapable": True,
            "httpTimeout": "60s",
        }
    ]
    return extender


def _buffered(events: Iterator[Object]) -> queue.Queue[Object]:
    buffer: queue.Queue[Object] = queue.Queue()

    def pump() -> None:
        try:
            for event in events:
                buffer.put(event)
        except Exception:  # the API server stops before its watch does
            pass

    threading.Thread(target=pump, daemon=True).start()
    return buffer


def _await_decision(
    key: str, events: queue.Queue[Object], seconds: float = 90, ungated: bool = False
) -> tuple[Object, list[Object]]:
    """Waits until the pod is bound, or refused with no preemption or deallocation under way."""
    victims = []
    while True:
        event = events.get(timeout=seconds)
        pod, status = event["object"], event["object"].get("status", {})
        if key_of(pod) != key:
            if event["type"] == "DELETED" and pod["spec"].get("nodeName"):
                victims.append(pod)
        elif pod["spec"].get("nodeName"):
            return {"pod": key, "node": pod["spec"]["nodeName"]}, victims
        elif not status.get("nominatedNodeName"):
            for condition in status.get("conditions", []):
                if condition["type"] != "PodScheduled" or condition["status"] != "False":
                    continue
                stale = ungated and condition["reason"] == "SchedulingGated"
                if not stale and "deallocation of ResourceClaim completed" not in condition["message"]:
                    return {"pod": key, "node": None, "message": condition["message"]}, victims


def _offer(cluster: Cluster, pod: Object, events: queue.Queue[Object]) -> tuple[Object, list[Object]]:
    """Creates the pod and waits for the decision. One with claims waits behind a gate until they are ready."""
    if not pod["spec"].get("resourceClaims") or pod["spec"].get("schedulingGates"):
        cluster.api.create({**pod, "status": {}})
        return _await_decision(key_of(pod), events)
    status = {field: value for field, value in pod.get("status", {}).items() if field == "resourceClaimStatuses"}
    created = cluster.api.create(
        {**pod, "spec": {**pod["spec"], "schedulingGates": [{"name": GATE}]}, "status": status}
    )
    lacking = claims.provide(cluster.api, created)
    cluster.api.call("PATCH", object_path(pod), {"spec": {"schedulingGates": None}})
    try:
        placement, victims = _await_decision(key_of(pod), events, 2 if lacking else 90, ungated=True)
    except queue.Empty:
        if not lacking:
            raise
        return {"pod": key_of(pod), "node": None, "held": lacking}, []  # the scheduler says nothing of such a pod
    if placement["node"] and (devices := claims.devices_of(cluster.api, pod)):
        placement["devices"] = devices
    return placement, victims


def _spend_budgets(cluster: Cluster, budgets: list[Object], victims: list[Object]) -> None:
    """Does the disruption controller's part: a victim uses up one disruption of each budget."""
    for budget in budgets:
        selector = budget["spec"]["selector"]["matchLabels"].items()
        spent = sum(
            namespace_of(pod) == namespace_of(budget) and selector <= pod["metadata"].get("labels", {}).items()
            for pod in victims
        )
        if spent:
            budget["status"]["disruptionsAllowed"] = max(0, budget["status"]["disruptionsAllowed"] - spent)
            cluster.api.call("PATCH", object_path(budget) + "/status", {"status": budget["status"]})
            time.sleep(0.2)  # the scheduler sees budgets through a watch of its own


def _attach_scores(log: str, placements: list[Object]) -> None:
    scores: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    for pod, plugin, node, score in SCORE_LINE.findall(log):
        scores[pod][plugin][node] = int(score) // SCALE
    for placement in placements:
        if plugins := scores.get(placement["pod"]):
            nodes = sorted(next(iter(plugins.values())))
            placement["scores"] = {
                "nodes": nodes,
                "plugins": {plugin: [by_node[node] for node in nodes] for plugin, by_node in sorted(plugins.items())},
            }


def record(
    objects: list[Object], config: Object, with_scores: bool = True, limit: int | None = None, version: str = VERSION
) -> Object:
    """Offers kube-scheduler the pending pods one at a time, each once, in queue order."""
    if config.get("extenders") or any(
        pod.get("status", {}).get("nominatedNodeName") for pod in manifests.queue(objects)
    ):
        raise ValueError("extenders and nominated pods cannot be recorded")
    placements = []
    budgets = [obj for obj in objects if obj["kind"] == "PodDisruptionBudget" and obj.get("status")]
    with Cluster(version) as cluster:
        cluster.create_namespaces(objects)
        cluster.load([obj for obj in objects if not manifests.is_pending(obj)])
        config = _with_defaults(cluster, config)
        extender = _make_deterministic(config)
        extender.pods_on.update(
            obj["spec"]["nodeName"]
            for obj in objects
            if obj["kind"] == "Pod"
            and obj["spec"].get("nodeName")
            and obj.get("status", {}).get("phase") not in ("Succeeded", "Failed")
        )
        # Asynchronous preemption decides the same, but a recording with it once stalled for good.
        cluster.start_scheduler(
            config,
            "--secure-port=0",
            "--feature-gates=SchedulerAsyncPreemption=false",
            *(["--vmodule=schedule_one=10"] if with_scores else []),
        )
        events = _buffered(cluster.api.watch("/api/v1/pods"))
        profiles = [profile["schedulerName"] for profile in config["profiles"]]
        for pod in manifests.queue(objects)[:limit]:
            wanted = pod["spec"].get("schedulerName", "default-scheduler")
            spec = {**pod["spec"], "schedulerName": wanted if wanted in profiles else profiles[0]}
            placement, victims = _offer(cluster, {**pod, "spec": spec}, events)
            if placement["node"]:
                extender.pods_on[placement["node"]] += 1
            else:
                cluster.api.delete(pod)
            if any(victim["spec"]["nodeName"] != placement["node"] for victim in victims):
                raise RuntimeError(f"{key_of(pod)} was retried before its victims had gone: record again")
            if victims:
                placement["victims"] = sorted(map(key_of, victims))
                extender.pods_on.subtract(victim["spec"]["nodeName"] for victim in victims)
                _spend_budgets(cluster, budgets, victims)
                claims.release(cluster.api, victims)
            placements.append(placement)
        _attach_scores((cluster.folder / "kube-scheduler.log").read_text(), placements)
        extender.shutdown()
    return {"kubeScheduler": version, "pending": len(manifests.queue(objects)), "placements": placements}
