"""A load that oversubscribes its cluster, and a check of the outcome that owes nothing to berth."""

from collections import Counter

from command import node
from lab.cluster import wait_for
from plane import gang, pod, refusal

NODES, SLOTS, GANG_SIZE = 12, 10, 5
CPU = "400m"
APART = {"labelSelector": {"matchLabels": {"app": "apart"}}, "topologyKey": "kubernetes.io/hostname"}


def crowd():
    """Every pod takes a tenth of a node, and there are more than fit."""
    nodes = [node(f"n{index:02}", disk="ssd" if index % 2 else "hdd") for index in range(NODES)]
    tainted = {**node("tainted"), "spec": {"taints": [{"key": "reserved", "effect": "NoSchedule"}]}}
    apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [APART]}}
    return [
        *nodes,
        tainted,
        *(each for index in range(6) for each in gang(f"a-gang{index}", GANG_SIZE, CPU)),
        *(pod(f"b-apart-{index}", CPU, {"app": "apart"}, affinity=apart) for index in range(NODES + 2)),
        *(pod(f"c-ssd-{index}", CPU, nodeSelector={"disk": "ssd"}) for index in range(20)),
        *(pod(f"d-plain-{index}", CPU) for index in range(80)),
    ]


def audit(plane, objects):
    def is_settled():
        pods = plane.pods().values()
        bound = sum("nodeName" in each["spec"] for each in pods)
        return bound >= NODES * SLOTS and all(
            "nodeName" in each["spec"] or "nodes are" in refusal(each) for each in pods
        )

    wait_for("a full cluster, and a reason for every pod left over", is_settled)
    bound = plane.bound()
    assert set(plane.pods()) == {each["metadata"]["name"] for each in objects if each["kind"] == "Pod"}
    assert Counter(bound.values()) == {f"n{index:02}": SLOTS for index in range(NODES)}
    assert all(int(place[1:]) % 2 for name, place in bound.items() if "ssd" in name)
    assert set(Counter(place for name, place in bound.items() if "apart" in name).values()) == {1}
    assert set(Counter(name.split("-")[1] for name in bound if "gang" in name).values()) == {GANG_SIZE}
