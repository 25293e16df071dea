"""Changes to a cluster whose queues are in use: what Kueue has admitted, and what runs already."""

import pytest

from command import ask, by_name, dumped, resource, with_spec, workload
from queues import (
    GPU,
    QUEUE_LABEL,
    STRICT,
    admitted_workload,
    at,
    gpu_node,
    job,
    kueue,
    pod_spec,
    pods_of,
    queue,
    running_job,
    started,
    victims,
)

NODES = [gpu_node("n1"), gpu_node("n2")]
URGENT = resource("PriorityClass", "urgent", "scheduling.k8s.io/v1", value=1000)
TEMPLATE = {"spec": pod_spec({GPU: 2})}


def reasons(answer):
    return {each.get("reason") for each in answer["placements"]}


def record_of(name, gpus, kind="Job", version="batch/v1"):
    made = admitted_workload(name, "q", {GPU: gpus}, {GPU: "any"})
    made["metadata"]["ownerReferences"] = [{"apiVersion": version, "kind": kind, "name": name}]
    return made


def queued(made):
    made["metadata"]["labels"] = {QUEUE_LABEL: "q"}
    return made


def replicas(kind, name, gpus, count, **spec):
    made = queued(workload(kind, name, count))
    made["spec"]["template"]["spec"] = {"containers": pod_spec({GPU: gpus})["containers"]}
    return with_spec(made, **spec)


def running(made, kind, version="apps/v1"):
    pods = pods_of(made, ["n1", "n1"])
    for each in pods:
        each["metadata"]["ownerReferences"][0].update(apiVersion=version, kind=kind)
        each["metadata"]["labels"] = {"app": made["metadata"]["name"]}
        each["status"]["conditions"] = [{"type": "Ready", "status": "True"}]
    return pods


def training(name, workers):
    sets = {"Master": {"template": TEMPLATE}, "Worker": {"replicas": workers, "template": TEMPLATE}}
    return queued(resource("PyTorchJob", name, "kubeflow.org/v1", spec={"pytorchReplicaSpecs": sets}))


@pytest.mark.parametrize(("quota", "expected"), [(11, {"QuotaExceeded"}), (12, {None})])
def test_an_admitted_job_grows_only_within_its_quota(quota, expected):
    dump = [*NODES, *queue("q", quota), *running_job("j", "q", 2, ["n1", "n1"]), record_of("j", 4)]
    assert reasons(ask("place", dump, "--scale=job/j=6")) == expected


@pytest.mark.parametrize("has_resource", [True, False])
def test_an_operators_resource_grows_only_within_its_quota(has_resource):
    dump = [*NODES, *queue("q", 4), record_of("t", 4, "PyTorchJob", "kubeflow.org/v1")]
    dump += running(job("t", "q", 2), "PyTorchJob", "kubeflow.org/v1") + [dumped(training("t", 1))] * has_resource
    assert reasons(ask("place", [*dump, training("t", 5)])) == {"QuotaExceeded"}


@pytest.mark.parametrize(("quota", "outcome"), [(5, "stuck"), (6, "completes")])
def test_a_rollout_to_larger_pods_counts_each_against_the_quota(quota, outcome):
    group = {QUEUE_LABEL: "q", "kueue.x-k8s.io/pod-group-name": "job-s"}
    old, new = (replicas("StatefulSet", "s", gpus, 2) for gpus in (2, 3))
    pods = running(old, "StatefulSet")
    for each in [old["spec"]["template"], new["spec"]["template"], *pods]:
        each["metadata"]["labels"].update(group)
    record = record_of("s", 4)
    record["metadata"]["annotations"] = {"kueue.x-k8s.io/is-group-workload": "true"}
    answer = ask("place", [*NODES, *queue("q", quota), dumped(old), *pods, record, new])
    assert answer["workloads"][0]["outcome"] == outcome


def test_a_pod_that_kueue_has_admitted_needs_no_more_quota():
    made, pod = running_job("j", "q", 4, ["n1"])
    del pod["spec"]["nodeName"]
    pod["status"] = {"phase": "Pending"}
    rest = [made, pod, record_of("j", 4), job("next", "q", 2), job("last", "q", 1)]
    assert list(started(ask("place", [*NODES, *queue("q", 6), *rest]))) == ["j", "next"]
    assert list(started(ask("place", [*NODES, *queue("q", 0), *rest]))) == ["j"]


def test_a_stopped_queue_lets_a_workload_go_on_but_not_grow():
    dump = [*NODES, *queue("q", 16, stopPolicy="Hold"), *running_job("j", "q", 2, ["n1", "n1"])]
    assert reasons(ask("place", dump, "--scale=job/j=3")) == {"Waiting"}
    assert reasons(ask("place", dump[:-1])) == {None}


def test_the_record_of_a_deleted_pod_holds_no_quota():
    web = dumped(replicas("Deployment", "web", 2, 2))
    pods = running(web, "ReplicaSet")
    for each in pods:
        each["metadata"]["labels"][QUEUE_LABEL] = "q"
    records = [record_of(each["metadata"]["name"], 2, "Pod", "v1") for each in pods]
    objects = [*NODES, *queue("q", 4), web, *pods, *records, job("next", "q", 2)]
    assert started(ask("place", objects)) == {}
    assert list(started(ask("place", objects, "--scale=deployment/web=1"))) == ["next"]


@pytest.mark.parametrize(("kind", "version"), [("TrainJob", "trainer.kubeflow.org/v1alpha1"), ("Job", "batch/v1")])
def test_a_waiting_workload_stands_for_an_owner_that_the_dump_lacks(kind, version):
    record = dumped(kueue("Workload", "w", "default", queueName="q", podSets=[{"count": 2, "template": TEMPLATE}]))
    owner = {"apiVersion": version, "kind": kind, "name": "older"}
    record["metadata"].update(ownerReferences=[owner], creationTimestamp=at(0))
    objects = [*NODES, *queue("q", 4, **STRICT), record]
    assert list(started(ask("place", [*objects, job("new", "q", 4)]))) == ["older-main"]
    assert ask("place", [*objects, *queue("q", 1)], "--only-new")["exit"] == 0


def test_a_waiting_workload_adds_no_pods_to_its_jobs():
    record = dumped(kueue("Workload", "w", "default", queueName="q", podSets=[{"count": 2, "template": TEMPLATE}]))
    record["metadata"]["ownerReferences"] = [{"apiVersion": "batch/v1", "kind": "Job", "name": "j"}]
    suspended = with_spec(dumped(job("j", "q", 2, pods=2)), suspend=True)
    assert list(by_name(ask("place", [*NODES, *queue("q", 16), record, suspended]))) == ["j-0", "j-1"]


@pytest.mark.parametrize("is_evicted", [False, True])
def test_a_suspended_job_with_a_reservation_is_pending(is_evicted):
    record = admitted_workload("j", "q", {GPU: 4}, {GPU: "any"}, evicted=is_evicted)
    answer = ask("place", [*NODES, *queue("q", 4), with_spec(dumped(job("j", "q", 2, pods=2)), suspend=True), record])
    assert reasons(answer) == {"QuotaExceeded" if is_evicted else None}


def test_resources_of_two_kinds_with_one_name_keep_their_own_queues():
    ray = resource("RayCluster", "x", "ray.io/v1", spec={"headGroupSpec": {"template": TEMPLATE}})
    assert list(started(ask("place", [*NODES, *queue("q", 4), training("x", 2), ray]))) == ["raycluster-x-head"]


@pytest.mark.parametrize("other", ["small", None])
def test_a_gang_across_queues_is_not_modelled(other):
    jobs = [job("one", other, 8), job("two", "q", 2)]
    for each in jobs:
        each["spec"]["template"]["metadata"] = {"labels": {"scheduling.x-k8s.io/pod-group": "both"}}
    group = resource("PodGroup", "both", "scheduling.x-k8s.io/v1alpha1", spec={"minMember": 2})
    for order in (jobs, jobs[::-1]):
        assert reasons(ask("place", [*NODES, *queue("q", 99), *queue("small", 1), group, *order])) == {"NotModelled"}


def test_a_displaced_pod_evicts_pods_outside_the_queues_and_none_inside():
    urgent = running_job("urgent", "a", 8, ["n1"], priorityClassName="urgent")
    urgent[1]["spec"]["priority"] = 1000
    objects = [*NODES, URGENT, *queue("a", 8), *queue("b", 8), *urgent]
    assert victims(ask("drain", [*objects, *running_job("low", None, 8, ["n2"])], "n1")) == {"urgent": ["low"]}
    assert victims(ask("drain", [*objects, *running_job("low", "b", 8, ["n2"])], "n1")) == {}


def test_a_displaced_pod_that_finds_no_node_keeps_its_quota():
    objects = [gpu_node("n1"), gpu_node("n2", 4), *queue("q", 8), *running_job("j", "q", 8, ["n1"]), job("k", "q", 4)]
    assert by_name(ask("place", objects, "--remove-nodes=n1"))["k-0"]["reason"] == "QuotaExceeded"


@pytest.mark.parametrize(("second", "node"), [(4, None), (8, "n2")])
def test_a_pod_that_was_only_just_placed_is_tried_again_and_not_evicted(second, node):
    pinned = job("queued", "q", 8, priorityClassName="urgent", nodeSelector={"kubernetes.io/hostname": "n1"})
    answer = ask(
        "place", [gpu_node("n1"), gpu_node("n2", second), URGENT, *queue("q", 8), job("plain", None, 8), pinned]
    )
    assert {name: each["node"] for name, each in by_name(answer).items()} == {"queued-0": "n1", "plain-0": node}
    assert (victims(answer), answer["replacements"]) == ({}, [])


def test_a_deadline_counts_from_the_jobs_start():
    made, pod = running_job("old", "q", 8, ["n1"], started=3000)
    made = with_spec(made, activeDeadlineSeconds=3600, completions=10)
    made["status"] = {"startTime": at(0), "succeeded": 5}
    answer = ask("explain", [*NODES, *queue("q", 8), made, pod, job("next", "q", 8, created=3000)], "job/next")
    assert answer["queue"]["startsInSeconds"] == 600


def test_a_queue_with_the_api_servers_defaults_is_modelled():
    defaults = {
        "flavorFungibility": {"whenCanBorrow": "MayStopSearch", "whenCanPreempt": "TryNextFlavor"},
        "preemption": {
            "borrowWithinCohort": {"policy": "Never"},
            "reclaimWithinCohort": "Never",
            "withinClusterQueue": "Never",
        },
        "queueingStrategy": "BestEffortFIFO",
        "stopPolicy": "None",
        "fairSharing": {"weight": "1"},
    }
    assert reasons(ask("place", [*NODES, *map(dumped, queue("q", 8, **defaults)), job("j", "q", 8)])) == {None}
