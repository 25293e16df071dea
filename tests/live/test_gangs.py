"""Gangs as their owners define them, and what berth may delete."""

import pytest

from command import node
from lab.cluster import wait_for
from plane import GANG_LABEL, JOBS, PODS, VOLCANO_GROUPS, gang, pod, thing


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
    group, *members = gang("train", 2, "4")
    for member, host in zip(members, ["n1", "n2"], strict=True):
        member["spec"]["nodeName"] = host
    plane.add(node("n1"), node("n2"), group, *members, pod("urgent", "4", priorityClassName="high"))
    plane.start(proxy=proxy)
    plane.await_node("urgent")
    wait_for("the gang to go", lambda: list(plane.pods()) == ["urgent"], 60)
    assert [path.split("/")[-1] for method, path in proxy.writes() if method == "DELETE"] == ["train-1", "train-0"]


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
