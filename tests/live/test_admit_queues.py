"""`run --admit-queues` with Kueue's CRDs, the real Job controller and no Kueue."""

import json

import pytest

import command
from lab.cluster import wait_for
from plane import DEPLOY, JOBS, PODS, pod, refusal, thing
from queues import (
    GPU,
    QUEUE_LABEL,
    RECLAIM,
    STRICT,
    VERSION,
    at,
    fair_sharing,
    gpu_node,
    job,
    kueue,
    pod_spec,
    priority_class,
    queue,
    resource_groups,
)

KINDS = {
    "ResourceFlavor": "resourceflavors",
    "ClusterQueue": "clusterqueues",
    "Cohort": "cohorts",
    "WorkloadPriorityClass": "workloadpriorityclasses",
    "LocalQueue": "namespaces/default/localqueues",
}


@pytest.fixture(scope="session")
def definitions(cluster):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    for kind, path in KINDS.items():
        plural = path.split("/")[-1]
        spec = {
            "group": "kueue.x-k8s.io",
            "scope": "Namespaced" if "/" in path else "Cluster",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1beta2", "served": True, "storage": True, "schema": schema}],
        }
        cluster.api.create(
            thing("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.kueue.x-k8s.io", spec=spec)
        )
        wait_for(plural, lambda path=path: cluster.api.raw("GET", f"/apis/{VERSION}/{path}"))


@pytest.fixture
def define(plane, definitions):
    def create(*objects):
        for each in {(each["kind"], each["metadata"]["name"]): each for each in objects}.values():
            plane.api.call("POST", f"/apis/{VERSION}/{KINDS[each['kind']]}", each)

    yield create
    for path in KINDS.values():
        plane.api.raw("DELETE", f"/apis/{VERSION}/{path}")


def submit(plane, name, queue_name, gpus, pods=1, **options):
    made = job(name, queue_name, gpus, pods, schedulerName="berth", terminationGracePeriodSeconds=0, **options)
    made["spec"].update(completions=pods, backoffLimit=0)
    plane.add(made)
    wait_for(f"the pods of {name}", lambda: len(pods_of(plane, name)) == pods)


def pods_of(plane, name):
    return [each for each in plane.pods().values() if each["metadata"].get("labels", {}).get("job-name") == name]


def nodes_of(plane, name):
    return sorted(each["spec"]["nodeName"] for each in pods_of(plane, name) if "nodeName" in each["spec"])


def await_start(plane, name, pods=1):
    wait_for(f"{name} to start", lambda: len(nodes_of(plane, name)) == pods, 60)
    return nodes_of(plane, name)


def await_wait(plane, name, text):
    wait_for(f"{text!r} for {name}", lambda: {text in refusal(each) for each in pods_of(plane, name)} == {True}, 60)


def set_status(plane, name, **status):
    for each in pods_of(plane, name):
        plane.api.call("PATCH", f"{PODS}/{each['metadata']['name']}/status", {"status": status})


def test_a_job_waits_whole_until_its_quota_is_free(plane, define):
    define(*queue("q", 6))
    plane.add(gpu_node("n1"), gpu_node("n2"), pod("unqueued"))
    berth = plane.start("--admit-queues")
    submit(plane, "first", "q", 2, pods=2)
    await_start(plane, "first", 2)
    submit(plane, "second", "q", 2, pods=2)
    await_wait(plane, "second", "exceeded quota of ClusterQueue q")
    assert (nodes_of(plane, "second"), "unqueued" in plane.bound()) == ([], True)
    wait_for("the metrics", lambda: berth.metric('berth_queue_workloads{cluster_queue="q",state="waiting"}') == 1)
    assert (berth.metric("berth_queue_usage"), berth.metric("berth_queue_nominal_quota")) == (4, 6)

    offline = command.run("explain", "job/second", f"--kubeconfig={plane.cluster.kubeconfig}", "-o", "json")
    assert json.loads(offline.stdout)["queue"]["shortages"][0]["holders"][0]["workload"] == "default/first"
    set_status(plane, "first", phase="Succeeded")
    await_start(plane, "second", 2)
    assert berth.metric("berth_queue_wait_seconds_count") == 2


def test_by_default_no_quota_is_counted_and_what_kueue_admitted_is_spared(plane, define):
    define(*queue("q", 0))
    admitted = pod("admitted", "64", nodeName="n1")
    admitted["metadata"]["annotations"] = {"kueue.x-k8s.io/workload": "job-admitted"}
    plane.add(gpu_node("n1"), admitted, pod("urgent", priorityClassName="high"))
    berth = plane.start()
    submit(plane, "over", "q", 1)
    await_start(plane, "over")
    plane.await_refusal("urgent", "No preemption victims found")
    berth.stop()
    plane.start("--preempt-admitted")
    plane.await_node("urgent")


def test_a_borrower_is_evicted_whole_and_its_job_does_not_fail(plane, define, tmp_path):
    define(*queue("a", 8, "all", **RECLAIM), *queue("b", 8, "all"))
    plane.add(gpu_node("n1"), gpu_node("n2"))
    (tmp_path / "kueue.json").write_text(json.dumps(fair_sharing()))
    plane.start("--admit-queues", f"--queue-config={tmp_path / 'kueue.json'}")
    submit(plane, "wide", "b", 4, pods=4)
    await_start(plane, "wide", 4)
    submit(plane, "own", "a", 8)
    await_start(plane, "own")
    wait_for("the victim's new pods", lambda: len(pods_of(plane, "wide")) == 4, 60)
    await_wait(plane, "wide", "exceeded quota")
    assert not plane.list(JOBS)["wide"]["status"].get("failed")
    set_status(plane, "own", phase="Succeeded")
    await_start(plane, "wide", 4)


def test_room_is_kept_for_a_preemptor_while_its_victims_terminate(plane, define):
    define(*queue("a", 8, "all", **RECLAIM), *queue("b", 0, "all"), *queue("apart", 1))
    plane.add(gpu_node("n1"), gpu_node("n2", 1))
    plane.start("--admit-queues")
    submit(plane, "slow", "b", 4, pods=2)
    await_start(plane, "slow", 2)
    old = [each["metadata"]["name"] for each in pods_of(plane, "slow")]
    for name in old:
        plane.api.call("PATCH", f"{PODS}/{name}", {"metadata": {"finalizers": ["example.com/hold"]}})
    submit(plane, "own", "a", 8)
    wait_for("the evictions", lambda: all("deletionTimestamp" in plane.pods()[name]["metadata"] for name in old))
    plane.api.call("PATCH", f"{PODS}/{old[0]}", {"metadata": {"finalizers": None}})
    submit(plane, "small", "apart", 1)
    assert (await_start(plane, "small"), nodes_of(plane, "own")) == (["n2"], [])
    plane.api.call("PATCH", f"{PODS}/{old[1]}", {"metadata": {"finalizers": None}})
    assert await_start(plane, "own") == ["n1"]


def test_a_new_leader_rebuilds_the_usage_of_flavors_that_share_their_nodes(plane, define):
    define(kueue("ResourceFlavor", "small"), kueue("ResourceFlavor", "large"), *queue("q", {"small": 2, "large": 4}))
    plane.add(gpu_node("n1"))
    first = plane.start("--admit-queues")
    submit(plane, "wide", "q", 4)
    await_start(plane, "wide")
    first.stop()
    plane.start("--admit-queues")
    submit(plane, "again", "q", 4)
    submit(plane, "narrow", "q", 2)
    await_start(plane, "narrow")
    await_wait(plane, "again", "exceeded quota")
    assert pods_of(plane, "narrow")[0]["metadata"]["annotations"]["berth/flavors"] == "small"


def test_backfill_promises_a_start_and_a_job_past_its_limit_is_suspended(plane, define):
    define(*queue("q", 8, **STRICT))
    plane.add(gpu_node("n1"))
    rendered = plane.cluster.kubectl("kustomize", DEPLOY / "queues")
    assert "--admit-queues" in rendered
    role = next(each for each in rendered.split("\n---\n") if "\nkind: ClusterRole\n" in each)
    (plane.folder / "role.yaml").write_text(role)
    plane.cluster.kubectl("apply", "-f", plane.folder / "role.yaml")
    plane.start("--admit-queues", "--backfill")
    submit(plane, "a-old", "q", 4, limit=3600)
    await_start(plane, "a-old")
    submit(plane, "b-head", "q", 8)
    await_wait(plane, "b-head", "promised a start by 2")
    submit(plane, "c-long", "q", 2)
    submit(plane, "d-short", "q", 2, limit=60)
    await_start(plane, "d-short")
    await_wait(plane, "c-long", "could delay the start")
    for name in ("a-old", "d-short"):
        set_status(plane, name, phase="Running", startTime=at(0))
    await_start(plane, "b-head")
    assert plane.list(JOBS)["a-old"]["spec"]["suspend"]


def test_a_promise_that_can_no_longer_be_kept_holds_nobody_back(plane, define):
    define(*queue("q", 8), *queue("other", 8))
    plane.add(gpu_node("n1"), gpu_node("n2"))
    plane.start("--admit-queues", "--backfill")
    submit(plane, "a-old", "q", 4)
    await_start(plane, "a-old")
    submit(plane, "b-head", "q", 8)
    await_wait(plane, "b-head", "promised")
    lowered = {"spec": {"resourceGroups": resource_groups([{"any": {GPU: 6}}])}}
    plane.api.call("PATCH", f"/apis/{VERSION}/clusterqueues/q", lowered)
    submit(plane, "c-elsewhere", "other", 1)
    await_start(plane, "c-elsewhere")
    wait_for("the promise to go", lambda: "promised" not in refusal(pods_of(plane, "b-head")[0]))


def test_promises_keep_their_order_from_pass_to_pass(plane, define):
    """Made afresh, the later one would go first for its priority."""
    define(*queue("a", 8), *queue("b", 8), *queue("c", 8), priority_class(5))
    plane.add(gpu_node("n1"))
    plane.start("--admit-queues", "--backfill")
    submit(plane, "old", "c", 8, limit=3600)
    await_start(plane, "old")
    submit(plane, "first", "a", 8)
    await_wait(plane, "first", "promised a start by")
    submit(plane, "second", "b", 8, priority=5)
    await_wait(plane, "second", "promised a start once")
    set_status(plane, "old", phase="Succeeded")
    await_start(plane, "first")
    set_status(plane, "first", phase="Succeeded")
    await_start(plane, "second")


def test_an_ordered_stateful_set_is_admitted_pod_by_pod(plane, define):
    define(*queue("q", 1))
    made = command.workload("StatefulSet", "set", 2, schedulerName="berth")
    made["spec"]["template"]["spec"]["containers"] = pod_spec({GPU: 1})["containers"]
    made["metadata"]["labels"] = {QUEUE_LABEL: "q"}
    plane.add(gpu_node("n1"), made)
    plane.start("--admit-queues")
    plane.await_node("set-0")
    ready = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    plane.api.call("PATCH", f"{PODS}/set-0/status", {"status": ready})
    wait_for("the next pod", lambda: "set-1" in plane.pods())
    plane.await_refusal("set-1", "exceeded quota")


def test_a_limit_counts_from_the_admission_although_the_first_pods_have_ended(plane, define):
    define(*queue("q", 8))
    plane.add(gpu_node("n1"))
    berth = plane.start("--admit-queues", "--backfill")
    submit(plane, "a-old", "q", 4, pods=2, limit=2_000_000_000)
    await_start(plane, "a-old", 2)
    first = f"{PODS}/{pods_of(plane, 'a-old')[0]['metadata']['name']}/status"
    plane.api.call("PATCH", first, {"status": {"phase": "Running", "startTime": "2001-01-01T00:00:00Z"}})
    submit(plane, "b-head", "q", 8)
    await_wait(plane, "b-head", "promised a start by 2064")
    plane.api.call("PATCH", first, {"status": {"phase": "Succeeded"}})
    wait_for("the pod's end", lambda: berth.metric("berth_queue_usage") == 4)
    submit(plane, "c-later", "q", 8)
    plane.api.call("DELETE", f"{JOBS}/b-head?propagationPolicy=Background")
    for each in pods_of(plane, "b-head"):
        plane.api.raw("DELETE", f"{PODS}/{each['metadata']['name']}")
    await_wait(plane, "c-later", "promised a start by 2064")
