"""`run --admit-queues` with Kueue's CRDs, the real Job controller and no Kueue."""

import json

import pytest

import command
from lab.cluster import wait_for
from plane import DEPLOY, JOBS, PODS, pod, refusal, thing
from queues import RECLAIM, STRICT, VERSION, at, fair_sharing, gpu_node, job, kueue, queue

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
