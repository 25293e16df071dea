"""Each fault strikes while binds are going out."""

import itertools
import signal
import threading
import time

import pytest

from audit import audit, crowd
from command import node
from lab.cluster import wait_for
from plane import LEASE, PODS, pod, thing
from proxy import LOSE_REPLY, LOSE_REQUEST, NO_RIGHT


class Gate:
    """Lets so many binds through, and holds the rest until it is opened."""

    def __init__(self, proxy, passes):
        self._binds, self._passes = itertools.count(), passes
        self._reached, self._opened = threading.Event(), threading.Event()
        proxy.fault = self._fault

    def _fault(self, method, path):
        if path.endswith("/binding") and next(self._binds) >= self._passes:
            self._reached.set()
            self._opened.wait()
            return self._verdict

    def reached(self):
        assert self._reached.wait(60)

    def open(self, verdict=None):
        self._verdict = verdict
        self._opened.set()


@pytest.fixture
def load(plane):
    """Creates the load, and gives its audit."""
    objects = crowd()
    plane.add(*objects)
    return lambda: audit(plane, objects)


def test_kill_9_in_the_middle_of_a_gang(plane, proxy, load):
    gate = Gate(proxy, 7)
    first = plane.start("--max-writes=1", proxy=proxy)
    gate.reached()
    first.process.kill()
    gate.open()
    assert len(plane.await_bound(8)) == 8
    plane.start()
    load()


def test_a_standby_takes_over_from_a_leader_that_is_cut_off(plane, proxy, load):
    gate = Gate(proxy, 22)
    leader = plane.start("--max-writes=4", proxy=proxy)
    gate.reached()
    standby = plane.start()
    wait_for("a warm standby", lambda: standby.get("/readyz"))
    assert standby.metric("berth_writes_total") == 0
    proxy.fault = lambda method, path: LOSE_REQUEST
    gate.open(LOSE_REQUEST)
    leader.await_log("no longer leading")
    written = len(proxy.writes())
    standby.await_log("leading, as")
    proxy.fault = lambda method, path: None
    load()
    assert len(proxy.writes()) == written
    assert plane.api.call("GET", LEASE)["spec"]["leaseTransitions"] == 1


def test_a_frozen_leader_writes_nothing_when_it_thaws(plane, proxy, load):
    gate = Gate(proxy, 12)
    leader = plane.start("--max-writes=1", proxy=proxy)
    gate.reached()
    leader.process.send_signal(signal.SIGSTOP)
    gate.open()
    plane.start().await_log("leading, as")
    written = len(proxy.writes())
    leader.process.send_signal(signal.SIGCONT)
    leader.await_log("no longer leading")
    load()
    assert len(proxy.writes()) == written


def test_the_api_server_restarts(plane, load):
    berth = plane.start("--max-writes=1")
    berth.await_log("scheduling")
    plane.never_logged.remove("forbidden")  # A new server takes a moment to read its roles.
    plane.cluster.restart("kube-apiserver")
    load()
    plane.add(node("late"))
    wait_for("a bind on the new node", lambda: "late" in plane.bound().values())


def test_a_gangs_member_keeps_its_room_while_a_new_server_reads_its_roles(plane, proxy, load):
    refusals = iter([None, NO_RIGHT])
    proxy.fault = lambda method, path: next(refusals, None) if path.endswith("/binding") else None
    berth = plane.start("--max-writes=1", proxy=proxy)
    load()
    assert berth.metric("berth_recalled_decisions_total") == 0


def test_etcd_freezes_for_longer_than_the_lease(plane, proxy, load):
    gate = Gate(proxy, 22)
    berth = plane.start(proxy=proxy)
    gate.reached()
    etcd = plane.cluster.process("etcd")
    etcd.send_signal(signal.SIGSTOP)
    try:
        gate.open()
        berth.await_log("no longer leading")
    finally:
        etcd.send_signal(signal.SIGCONT)
    load()


@pytest.mark.parametrize("status", [None, 410], ids=["resumed", "expired"])
def test_watches_drop(plane, proxy, load, status):
    gate = Gate(proxy, 22)
    plane.start(proxy=proxy)
    gate.reached()
    refused = set()

    def refuse_each_watch_once(method, path):
        kind = path.split("?")[0]
        if "watch=1" in path and kind not in refused:
            refused.add(kind)
            return status

    proxy.fault = refuse_each_watch_once
    proxy.drop_watches()
    gate.open()
    load()
    wait_for("the next watch", lambda: "/api/v1/pods" in refused)
    wait_for(
        "a list only after a 410",
        lambda: sum(path.startswith("/api/v1/pods?limit") for _, path in proxy.requests) == 1 + bool(status),
    )


@pytest.mark.parametrize("loss", [LOSE_REPLY, LOSE_REQUEST, 500])
def test_binds_are_lost(plane, proxy, load, loss):
    binds = itertools.count()
    proxy.fault = lambda method, path: loss if path.endswith("/binding") and next(binds) in range(0, 60, 4) else None
    plane.start(proxy=proxy)
    load()


def test_a_flood_of_429s_slows_berth_down(plane, proxy, load):
    refused = []

    def flood(method, path):
        if path.endswith("/binding") and (not refused or time.monotonic() < refused[0] + 3):
            refused.append(time.monotonic())
            return 429

    proxy.fault = flood
    plane.start("--max-writes=16", proxy=proxy)
    load()
    assert 0 < len(refused) <= 16 + 8 + 4 + 2


def patch_node(spec):
    return lambda plane: plane.api.call("PATCH", "/api/v1/nodes/best", {"spec": spec})


def recreate(plane):
    plane.api.raw("DELETE", f"{PODS}/p")
    plane.add(pod("p", "3", nodeSelector={"kubernetes.io/hostname": "spare"}))


def bind_a_rival(plane):
    plane.add(pod("rival", "7", schedulerName="other"))
    plane.api.call("POST", f"{PODS}/rival/binding", thing("v1", "Binding", "rival", target={"name": "best"}))


@pytest.mark.parametrize(
    "change",
    [
        lambda plane: plane.api.raw("DELETE", "/api/v1/nodes/best"),
        patch_node({"taints": [{"key": "k", "effect": "NoSchedule"}]}),
        patch_node({"unschedulable": True}),
        bind_a_rival,
    ],
    ids=["removed", "tainted", "cordoned", "taken by another scheduler"],
)
def test_a_node_changes_between_decision_and_bind(plane, proxy, change):
    plane.add(node("best", "8"), node("spare"), pod("p", "3"))
    plane.add(pod("ahead", "0", priorityClassName="high", nodeSelector={"kubernetes.io/hostname": "spare"}))
    gate = Gate(proxy, 0)
    berth = plane.start("--max-writes=1", proxy=proxy)
    gate.reached()
    change(plane)
    wait_for("a recall", lambda: berth.metric("berth_recalled_decisions_total"), 60)
    gate.open()
    assert plane.await_node("p") == "spare"


def test_binds_go_out_in_the_order_of_their_decisions(plane, proxy):
    plane.add(node("n1"), pod("old"))
    time.sleep(1.1)  # Creation times are in whole seconds.
    plane.add(pod("urgent", priorityClassName="high"))
    plane.start("--max-writes=1", proxy=proxy)
    plane.await_bound(2)
    assert [path.split("/")[-2] for _, path in proxy.writes() if path.endswith("/binding")] == ["urgent", "old"]


def test_a_pod_is_recreated_while_its_bind_is_in_flight(plane, proxy):
    plane.add(node("best", "8"), node("spare"), pod("p", "3"))
    gate = Gate(proxy, 0)
    plane.start("--max-writes=1", proxy=proxy)
    gate.reached()
    recreate(plane)
    gate.open()
    assert plane.await_node("p") == "spare"


def test_a_pod_is_deleted_while_its_bind_is_in_flight(plane, proxy):
    plane.add(node("n1"), pod("p", "3"))
    gate = Gate(proxy, 0)
    plane.start(proxy=proxy)
    gate.reached()
    plane.api.raw("DELETE", f"{PODS}/p")
    plane.add(pod("next", "3"))
    gate.open()
    assert plane.await_bound(1) == {"next": "n1"}


def test_berth_fills_only_the_room_that_kube_scheduler_has_left(plane):
    plane.add(*(node(f"n{index}") for index in range(4)))
    plane.start_kube_scheduler()
    berth = plane.start("-v", "2")
    berth.await_log("scheduling")
    plane.add(*(pod(f"theirs-{index}", schedulerName="default-scheduler") for index in range(10)))
    plane.await_bound(10)
    # Pods come through one watch, so berth sees those binds before these pods.
    plane.add(*(pod(f"ours-{index}") for index in range(10)))
    berth.await_log("Insufficient cpu", 4)
    assert sorted(plane.await_bound(16).values()) == sorted([f"n{index}" for index in range(4)] * 4)
