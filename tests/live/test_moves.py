"""Plans are carried out with their own commands, under the real controllers and kube-scheduler.

One of each kind runs always, and BERTH_SOAK_MINUTES brings in the rest.
"""

import dataclasses
import os
import re
import subprocess
import time

import pytest

from berthbench.small_clusters import App, SmallCluster
from command import ask, resource, workload
from lab.cluster import Cluster, binaries, wait_for
from lab.kubelet import Kubelet, Pace, is_ready
from lab.scenario import Scenario

IN_DEFAULT = "/namespaces/default/"
COLLECTIONS = [
    *(f"/apis/apps/v1{IN_DEFAULT}{kind}" for kind in ("replicasets", "statefulsets", "daemonsets")),
    f"/apis/policy/v1{IN_DEFAULT}poddisruptionbudgets",
    f"/api/v1{IN_DEFAULT}pods",
    "/api/v1/nodes",
]
UPGRADE = ["drain", "-l", "topology.kubernetes.io/zone=a", "--replace", "--ignore-daemonsets"]
ROOM = ["consolidate", "--for", "default/big"]
ALWAYS = [(19, ["consolidate"]), (34, ROOM), (33, UPGRADE)]
IN_A_SOAK = [
    *((seed, ["consolidate"]) for seed in (9, 14, 21, 28, 44)),
    *((seed, ROOM) for seed in (12, 28, 43)),
    (23, [*UPGRADE, "--max-surge=2"]),
    (19, [*UPGRADE, "--max-surge=0", "--max-unavailable=1"]),
]


class Lab:
    def __init__(self, cluster):
        self.cluster, self.api = cluster, cluster.api
        self.kubelet = Kubelet(self.api, [Scenario("default")])
        self.kubelet.pace = Pace(0, 0)
        cluster.start_controllers("replicaset", "statefulset", "daemonset", "disruption")
        cluster.start_scheduler({"podMaxBackoffSeconds": 1})

    def items(self, path):
        return self.api.call("GET", path)["items"]

    def clear(self):
        for path in COLLECTIONS:
            url = f"{path}?gracePeriodSeconds=0&propagationPolicy=Background"
            wait_for(
                f"deleting {path}", lambda path=path, url=url: self.api.raw("DELETE", url) and not self.items(path)
            )

    def load(self, small):
        """The pods come first, so that their ReplicaSets adopt them where they are."""
        objects = list(small.manifests())
        for each in objects:
            each["metadata"].pop("ownerReferences", None)
        self.cluster.load([each for each in objects if each["kind"] in ("Node", "Pod")])
        time.sleep(0.3)
        others = [workload("DaemonSet", "agent", cpu="0"), workload("StatefulSet", "db", 2, "0")]
        self.cluster.load([*(each for each in objects if each["kind"] not in ("Node", "Pod")), *others])

    def await_every_pod(self, count):
        def has_them():
            pods = [each for each in self.kubelet.pods() if each["metadata"]["labels"]["app"] != "agent"]
            return len(pods) == count and all(
                is_ready(each) and "deletionTimestamp" not in each["metadata"] for each in pods
            )

        def has_counted_them():
            budgets = self.items(COLLECTIONS[3])
            return all(each["status"]["disruptionsAllowed"] or not each["status"]["expectedPods"] for each in budgets)

        wait_for("every pod running", lambda: has_them() and has_counted_them(), 60)

    def carry_out(self, commands, nodes):
        """Stands in for the cloud where a comment asks for a node."""
        env = {**os.environ, "PATH": f"{binaries()}:{os.environ['PATH']}", "KUBECACHEDIR": str(self.cluster.folder)}
        for command in commands:
            if wanted := re.match(r"# Add a node like (\S+), here called (\S+),", command):
                self.api.create(dataclasses.replace(nodes[wanted[1]], name=wanted[2]).manifest())
            else:
                assert command.startswith(f"kubectl --kubeconfig={self.cluster.kubeconfig} ")
                subprocess.run(command, shell=True, env=env, check=True, timeout=120)


@pytest.fixture(scope="module")
def lab(programs):
    with Cluster() as cluster:
        yield Lab(cluster)


@pytest.mark.parametrize(
    ("seed", "question"),
    ALWAYS + (IN_A_SOAK if "BERTH_SOAK_MINUTES" in os.environ else []),
    ids=lambda value: " ".join(value) if isinstance(value, list) else str(value),
)
def test_a_plan_leaves_no_pod_pending(lab, seed, question):
    small = SmallCluster(seed)
    nodes = {node.name: node for node in small.pods_on}
    pods = sum(map(len, small.pods_on.values())) + 2
    lab.clear()
    lab.load(small)
    lab.await_every_pod(pods)
    if question == ROOM:
        template = App("big", max(node.millicores for node in nodes.values()), 1024).template()
        big = resource("Pod", "big", spec=template["spec"])
        big["metadata"].update(template["metadata"])
        lab.api.create(big)
        pods += 1

    plan = ask(question[0], [], *question[1:], f"--kubeconfig={lab.cluster.kubeconfig}")
    assert plan["exit"] == 0
    assert any("from" in each for each in plan["placements"])
    lab.carry_out(plan["commands"], nodes)

    lab.await_every_pod(pods)
    left = {each["metadata"]["name"]: each for each in lab.items("/api/v1/nodes")}
    gone = {*plan.get("removable", []), *(name for step in plan.get("steps", []) for name in step["nodes"])}
    added = {name for step in plan.get("steps", []) for name in step["added"]}
    assert set(left) == set(nodes) - gone | added
    assert not any(each["spec"].get("unschedulable") for each in left.values())
    hosts = {each["spec"]["nodeName"] for each in lab.kubelet.pods() if each["metadata"]["labels"]["app"] != "agent"}
    assert hosts <= set(left)
