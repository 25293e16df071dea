"""berth run allocates devices on the real API server, and never gives one to two claims."""

import itertools
import threading

import pytest

from command import node
from devices import CLASS, FROM_TEMPLATE, gpus
from lab import device_objects as make
from lab.cluster import wait_for
from plane import CLAIMS, PODS, pod
from proxy import LOSE_REPLY


def claiming(name, claim=None, cpu="10m", **spec):
    return pod(name, cpu, resourceClaims=[{"name": "gpu", "resourceClaimName": claim or name}], **spec)


def crowd(prefix, count, **spec):
    names = [f"{prefix}-{index}" for index in range(count)]
    return [*(make.claim(each, make.gpus(1)) for each in names), *(claiming(each, **spec) for each in names)]


def devices_of(claim):
    results = claim["status"].get("allocation", {}).get("devices", {}).get("results", [])
    return [(each["pool"], each["device"]) for each in results]


def audit(plane):
    """Each bound pod has a device on its node, reserved for it, which no other claim has."""
    bound, claims = plane.bound(), plane.list(CLAIMS)
    held = [device for each in claims.values() for device in devices_of(each)]
    for name, host in bound.items():
        [device] = devices_of(claims[name])
        assert (device[0], held.count(device)) == (host, 1), name
        assert [each["name"] for each in claims[name]["status"]["reservedFor"]] == [name]


def test_claims_are_written_as_kube_scheduler_writes_them(plane):
    def config(word):
        # They are stored as they are spelt, here with a space that no patch would keep.
        return {"opaque": {"driver": make.GPU_DRIVER, "parameters": {"from": word}}}

    configured = {**CLASS, "spec": {**CLASS["spec"], "config": [config("class")]}}
    wanted = {**make.gpus(1), "config": [config("claim")]}
    plane.add(node("n1"), gpus("n1", 2), configured, make.claim("ours", wanted), make.claim("theirs", wanted))
    berth = plane.start()
    plane.add(claiming("ours"))
    plane.await_node("ours")
    plane.start_kube_scheduler()
    plane.add(claiming("theirs", schedulerName="default-scheduler"))
    plane.await_node("theirs")
    audit(plane)
    ours, theirs = (plane.list(CLAIMS)[each] for each in ("ours", "theirs"))
    theirs["status"]["allocation"]["devices"]["results"][0]["device"] = "gpu-0"
    assert ours["status"]["allocation"] == theirs["status"]["allocation"]
    assert ours["metadata"]["finalizers"] == theirs["metadata"]["finalizers"]
    assert "using the rules of Kubernetes 1.34" in berth.log()


def test_a_pod_waits_for_its_claim_and_takes_the_device_that_another_leaves(plane):
    plane.add(node("n1"), gpus("n1", 1), CLASS, pod("first", **FROM_TEMPLATE))
    plane.start()
    plane.await_refusal("first", "not created yet")
    plane.add(make.template("gpus", make.gpus(1)))
    plane.await_node("first")
    plane.add(pod("second", **FROM_TEMPLATE))
    plane.await_refusal("second", "cannot allocate all claims")
    plane.api.raw("DELETE", f"{PODS}/first?gracePeriodSeconds=0")
    assert plane.await_node("second") == "n1"


def test_pods_that_share_a_claim_follow_it_and_it_is_freed_if_it_is_in_the_way(plane):
    plane.add(node("n1", "1"), gpus("n1", 1), node("n2"), gpus("n2", 1), CLASS)
    plane.add(make.allocated_gpus("shared", "n1", ["gpu-0"], None))
    plane.add(*(claiming(f"p{index}", "shared", "1100m") for index in range(3)))
    plane.start()
    assert set(plane.await_bound(3).values()) == {"n2"}
    claim = plane.list(CLAIMS)["shared"]
    assert (devices_of(claim), len(claim["status"]["reservedFor"])) == ([("n2", "gpu-0")], 3)


@pytest.mark.parametrize("writes", [3, 30, 45])
def test_a_kill_between_any_two_writes_gives_no_device_twice(plane, proxy, writes):
    plane.add(CLASS, *(each for name in "abcd" for each in (node(name), gpus(name, 5))), *crowd("p", 24))
    seen, reached = itertools.count(), threading.Event()

    def fault(method, path):
        if method == "GET" or "/leases" in path or next(seen) < writes:
            return None
        reached.set()
        return LOSE_REPLY if next(seen) % 3 == 0 else 503

    proxy.fault = fault
    first = plane.start("--leader-elect=false", proxy=proxy)
    assert reached.wait(60)
    first.process.kill()
    plane.start("--leader-elect=false")
    assert len(plane.await_bound(20)) == 20
    audit(plane)


def test_a_device_that_two_claims_came_to_have_is_given_up_before_the_bind(plane):
    plane.add(node("n1"), gpus("n1", 2), CLASS)
    plane.add(*(make.allocated_gpus(name, "n1", ["gpu-0"], None) for name in ("rivals", "p")))
    plane.add(claiming("p"))
    plane.start()
    plane.await_node("p")
    audit(plane)


def test_a_race_with_kube_scheduler_gives_no_device_twice(plane):
    plane.add(CLASS, *(each for name in "abcd" for each in (node(name), gpus(name, 8))))
    plane.start_kube_scheduler()
    plane.start().await_log("scheduling")
    plane.add(*crowd("warm", 1, schedulerName="default-scheduler"))
    plane.await_bound(1)
    ours, theirs = crowd("ours", 20), crowd("theirs", 20, schedulerName="default-scheduler")
    plane.add(*itertools.chain.from_iterable(zip(ours, theirs, strict=True)))
    wait_for("every device to be used", lambda: len(plane.bound()) >= 32, 90)
    assert len(plane.bound()) == 32
    audit(plane)
