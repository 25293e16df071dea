"""Gangs as their owners define them, and what berth may delete."""

import threading

import pytest

from command import node
from lab.cluster import wait_for
from plane import GANG_LABEL, GANGS, JOBS, PODS, VOLCANO_GROUPS, gang, pod, thing


def test_a_gang_that_is_stuck_half_bound_is_released(plane):
    group, early, late = gang("train", 2, "3")
    early["spec"]["nodeName"] = "n1"
    owner = {"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "train", "uid": "u", "controller": True}
    early["metadata"]["ownerReferences"] = [owner]
    plane.add(node("n1"), group, early, late)
    plane.start("--gang-timeout=1")
    assert "has 1 of the 2 pods" in plane.await_event("train-0", "Preempted")
    assert plane.bound() == {}


@pytest.mark.parametrize("is_ignored", [False, True], ids=["counted", "ignored"])
def test_a_stuck_job_is_released_only_if_that_cannot_fail_it(plane, is_ignored):
    template = {"metadata": {"labels": {GANG_LABEL: "train"}}, "spec": pod("", "3", restartPolicy="Never")["spec"]}
    spec = {"parallelism": 2, "completions": 2, "backoffLimit": 0, "template": template}
    if is_ignored:
        spec["podFailurePolicy"] = {"rules": [{"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]}]}
    plane.add(node("n1"), gang("train", 2)[0], thing("batch/v1", "Job", "train", spec=spec))
    wait_for("the Job's pods", lambda: len(plane.pods()) == 2)
    early, late = plane.pods()
    plane.api.call("POST", f"{PODS}/{early}/binding", thing("v1", "Binding", early, target={"name": "n1"}))
    berth = plane.start("--gang-timeout=1")
    if is_ignored:
        plane.await_event(early, "Preempted")
        plane.api.call("PATCH", f"{PODS}/{early}/status", {"status": {"phase": "Failed"}})  # As its kubelet would.
        wait_for("the Job to let the pod go", lambda: early not in plane.pods())
    else:
        assert "has 1 of the 2 pods" in plane.await_event(late, "GangStuck")
        wait_for("the metric", lambda: berth.metric("berth_stuck_gangs") == 1)
        assert "deletionTimestamp" not in plane.pods()[early]["metadata"]
    assert not plane.list(JOBS)["train"]["status"].get("conditions")


def test_preemption_takes_a_gang_whole_and_its_other_nodes_first(plane, proxy):
    plane.add(*running_gang(2, 2), pod("urgent", "4", priorityClassName="high"))
    plane.start(proxy=proxy)
    plane.await_node("urgent")
    wait_for("the gang to go", lambda: list(plane.pods()) == ["urgent"], 60)
    assert [path.split("/")[-1] for method, path in proxy.writes() if method == "DELETE"] == ["train-1", "train-0"]


def running_gang(size, least):
    """Each member fills a node."""
    group, *members = gang("train", size, "4")
    group["spec"]["minMember"] = least
    for index, member in enumerate(members):
        member["spec"]["nodeName"] = f"n{index}"
    return [*(node(f"n{index}") for index in range(size)), group, *members]


def test_a_gangs_spare_member_is_spent_only_once(plane, proxy):
    may_delete = threading.Event()
    proxy.fault = lambda method, path: may_delete.wait(60) and None if method == "DELETE" else None
    plane.add(*running_gang(4, 3), pod("first", "4", priorityClassName="high"))
    berth = plane.start(proxy=proxy)
    wait_for("a deletion", lambda: any(method == "DELETE" for method, _ in proxy.writes()), 60)
    plane.add(pod("second", "4", priorityClassName="high"))
    wait_for("a batch for it", lambda: berth.metric("berth_batch_pods_sum") >= 2, 60)
    may_delete.set()
    wait_for("the gang to go whole", lambda: set(plane.pods()) == set(plane.bound()) == {"first", "second"}, 60)


def test_a_member_whose_binding_lands_late_goes_with_its_gang(plane, proxy):
    may_bind = threading.Event()
    proxy.fault = lambda method, path: may_bind.wait(60) and None if path.endswith("/binding") else None
    plane.add(node("n1"), node("n2"), *gang("train", 2, "4"))
    plane.start(proxy=proxy)
    wait_for("both bindings", lambda: len(proxy.writes()) == 2, 60)
    plane.add(pod("urgent", "4", priorityClassName="high"))
    wait_for("a nomination", lambda: "nominatedNodeName" in plane.pods()["urgent"]["status"], 60)
    may_bind.set()
    wait_for("the gang to go whole", lambda: list(plane.pods()) == list(plane.bound()) == ["urgent"], 60)


def test_a_pod_that_a_gang_keeps_out_is_tried_when_the_gang_changes(plane):
    *rest, protected = running_gang(2, 2)
    protected["spec"]["priorityClassName"] = "high"
    plane.add(*rest, protected, pod("urgent", "4", priorityClassName="high"))
    plane.start()
    plane.await_refusal("urgent", "cannot be evicted whole")
    plane.api.call("PATCH", f"/apis/{GANGS}/v1alpha1/namespaces/default/podgroups/train", {"spec": {"minMember": 1}})
    assert plane.await_node("urgent") == "n0"


def volcano_member(name, **spec):
    made = pod(name, **spec)
    made["metadata"]["annotations"] = {"scheduling.k8s.io/group-name": "g"}
    return made


def volcano_group(name, **fields):
    return thing("scheduling.volcano.sh/v1beta1", "PodGroup", name, spec={"minMember": 2}, **fields)


def test_volcanos_phase_is_written_and_succeeded_members_count(plane):
    def await_phase(phase):
        wait_for(phase, lambda: plane.list(VOLCANO_GROUPS)["g"].get("status", {}).get("phase") == phase, 60)

    def finish(name, phase):
        plane.api.call("PATCH", f"{PODS}/{name}/status", {"status": {"phase": phase}})

    judged = {"phase": "Pending", "conditions": [{"type": "Unschedulable", "status": "True"}]}
    plane.add(node("n1"), volcano_group("g"))
    plane.api.call("POST", VOLCANO_GROUPS, volcano_group("volcanos-own", status=judged))
    plane.start()
    await_phase("Inqueue")
    plane.add(volcano_member("w-0"), volcano_member("w-1"))
    await_phase("Running")
    finish("w-0", "Succeeded")
    finish("w-1", "Failed")
    plane.add(volcano_member("w-1-retry"))
    plane.await_node("w-1-retry")
    finish("w-1-retry", "Succeeded")
    await_phase("Completed")
    assert plane.list(VOLCANO_GROUPS)["volcanos-own"]["status"] == judged
