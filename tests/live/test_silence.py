"""A leader that cannot see or bind recovers, or steps down. All the faults strike at once, since each takes long."""

import socket
import time
import urllib.error
from contextlib import ExitStack

import pytest

from balancer import Balancer
from command import node
from lab.cluster import wait_for
from plane import LEASE, gang, pod
from proxy import BROKEN_WEBHOOK, LOSE_REQUEST, Proxy

FAULTS = ["stalled", "stalled-but-lease", "blind", "cut-off", "mute"]


def passes(berth, probe):
    try:
        return bool(berth.get(probe))
    except urllib.error.HTTPError:
        return False


def hang_up_late(method, path):
    """Later than a probing watch would have ended."""
    if path.startswith("/api/v1/pods?"):
        time.sleep(2.5)
        return LOSE_REQUEST


def start_leaders_that_others_hold_up(plane, stack):
    """Neither a broken webhook nor a slow extender is a reason to step down."""
    admin = {"token": plane.cluster.token}
    proxy = stack.enter_context(Proxy(plane.cluster))
    proxy.fault = lambda method, path: BROKEN_WEBHOOK if path.endswith("/binding") else None
    refused = plane.start("--scheduler-name=refused", kubeconfig=plane.kubeconfig(admin, proxy.server_port))
    silent = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    extender = {
        "urlPrefix": f"http://127.0.0.1:{silent.getsockname()[1]}",
        "filterVerb": "filter",
        "ignorable": True,
        "httpTimeout": "5s",
    }
    group, *members = gang("slow", 8)
    for member in members:
        member["spec"]["schedulerName"] = "slow"
    plane.add(group, *members, pod("refused", schedulerName="refused"))
    return refused, plane.start("--scheduler-name=slow", kubeconfig=plane.kubeconfig(admin), extenders=[extender])


@pytest.mark.xdist_group("silence")
def test_no_leader_stays_silent(plane):
    def holder(name):
        return plane.api.call("GET", LEASE.removesuffix("berth") + name)["spec"]["holderIdentity"]

    plane.add(node("n1", "32"))
    with ExitStack() as stack:
        ways = {name: stack.enter_context(Balancer(plane.cluster.port)) for name in FAULTS[:2]}
        ways |= {name: stack.enter_context(Proxy(plane.cluster)) for name in FAULTS[2:]}
        replicas = {}
        for name, way in ways.items():
            admin = plane.kubeconfig({"token": plane.cluster.token}, way.server_port)
            replicas[name] = plane.start(f"--scheduler-name={name}", kubeconfig=admin, leaderElection={})
        plane.add(*(pod(f"before-{name}", schedulerName=name) for name in FAULTS))
        plane.await_bound(len(FAULTS))

        held_up = start_leaders_that_others_hold_up(plane, stack)
        ways["stalled"].stall()
        ways["stalled-but-lease"].stall(spared=1)
        ways["blind"].fault = lambda method, path: 503 if path.startswith("/api/v1/pods?") else None
        ways["blind"].drop_watches()
        ways["cut-off"].fault = hang_up_late
        ways["cut-off"].drop_watches()
        ways["mute"].fault = lambda method, path: 500 if path.endswith("/binding") else None
        plane.add(*(pod(name, schedulerName=name) for name in FAULTS))

        for name in FAULTS[:2]:
            plane.await_node(name)
            assert passes(replicas[name], "/healthz")
        for name in FAULTS[2:]:
            replicas[name].await_log("giving it up")
            assert not passes(replicas[name], "/readyz")
        assert not passes(replicas["blind"], "/healthz")
        for name in FAULTS[2:]:
            wait_for("a free Lease", lambda name=name: holder(name) == "", 30)

        ways["blind"].fault = ways["cut-off"].fault = lambda method, path: None
        plane.start("--scheduler-name=mute", kubeconfig=plane.kubeconfig({"token": plane.cluster.token}))
        plane.await_bound(2 * len(FAULTS) + 8)
        assert passes(replicas["blind"], "/readyz")
        assert not any("giving it up" in each.log() for each in held_up)
