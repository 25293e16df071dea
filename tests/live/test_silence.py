"""A leader that cannot see or bind recovers, or steps down. All the faults strike at once, since each takes long."""

import urllib.error
from contextlib import ExitStack

import pytest

from balancer import Balancer
from command import node
from lab.cluster import wait_for
from plane import LEASE, pod
from proxy import Proxy

FAULTS = ["stalled", "stalled-but-lease", "blind", "mute"]


def passes(berth, probe):
    try:
        return bool(berth.get(probe))
    except urllib.error.HTTPError:
        return False


@pytest.mark.xdist_group("silence")
def test_no_leader_stays_silent(plane):
    def holder(name):
        return plane.api.call("GET", LEASE.removesuffix("berth") + name)["spec"]["holderIdentity"]

    plane.add(node("n1", "16"))
    with ExitStack() as stack:
        ways = {name: stack.enter_context(Balancer(plane.cluster.port)) for name in FAULTS[:2]}
        ways |= {name: stack.enter_context(Proxy(plane.cluster)) for name in FAULTS[2:]}
        replicas = {}
        for name, way in ways.items():
            admin = plane.kubeconfig({"token": plane.cluster.token}, way.server_port)
            replicas[name] = plane.start(f"--scheduler-name={name}", kubeconfig=admin, leaderElection={})
        plane.add(*(pod(f"before-{name}", schedulerName=name) for name in FAULTS))
        plane.await_bound(len(FAULTS))

        ways["stalled"].stall()
        ways["stalled-but-lease"].stall(spared=1)
        ways["blind"].fault = lambda method, path: 503 if path.startswith("/api/v1/pods?") else None
        ways["blind"].drop_watches()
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

        ways["blind"].fault = lambda method, path: None
        plane.start("--scheduler-name=mute", kubeconfig=plane.kubeconfig({"token": plane.cluster.token}))
        plane.await_bound(2 * len(FAULTS))
        assert passes(replicas["blind"], "/readyz")
