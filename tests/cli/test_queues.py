"""Kueue's queues in the offline verbs."""

import json

import pytest

from command import ask, by_name, dumped, pod, resource, run_on, workload
from queues import (
    GPU,
    LOWER,
    QUEUE_LABEL,
    RECLAIM,
    STRICT,
    admitted_workload,
    fair_sharing,
    gpu_node,
    job,
    kueue,
    pod_spec,
    priority_class,
    queue,
    resource_groups,
    running_job,
    started,
    victims,
)

NODES = [gpu_node(f"n{index}") for index in range(1, 5)]
POOLS = [
    gpu_node("old", model="old"),
    gpu_node("new", model="new"),
    kueue("ResourceFlavor", "old", nodeLabels={"model": "old"}),
    kueue("ResourceFlavor", "new", nodeLabels={"model": "new"}),
]


def place(*parts, flags=()):
    return ask("place", flat(parts), *flags)


def flat(parts):
    return [each for part in parts for each in (part if isinstance(part, list) else [part])]


def only(answer):
    (placement,) = answer["placements"]
    return placement


def singles(name, queue_name, hosts, **options):
    return [
        each for i, host in enumerate(hosts) for each in running_job(f"{name}{i}", queue_name, 1, [host], **options)
    ]


def test_a_job_over_its_quota_is_not_placed():
    answer = place(NODES, queue("q", 4), job("train", "q", 8))
    assert (only(answer)["node"], only(answer)["reason"], answer["exit"]) == (None, "QuotaExceeded", 1)
    assert "8 nvidia.com/gpu in flavor any, of which it can never have more than 4" in only(answer)["message"]
    assert place(NODES, queue("q", 4), job("train", "q", 8), flags=["--admit-queues=false"])["exit"] == 0


@pytest.mark.parametrize(("a", "b", "most"), [(9, 12, 21), ([9, 1], 12, 10), (9, [12, None, 1], 10)])
def test_borrowing_and_lending_limits(a, b, most):
    assert (
        len(
            started(
                place(NODES, queue("a", a, "all"), queue("b", b, "all"), *(job(f"j{i}", "a", 1) for i in range(30)))
            )
        )
        == most
    )


def test_the_share_is_that_of_the_dominant_resource():
    """a borrows a tenth of the cpus and a fifth of the GPUs, so its share of 200 lies between these two of b's."""

    def winner(weight):
        def quota(cpus, gpus):
            return {"resourceGroups": resource_groups([{"any": {"cpu": cpus, GPU: gpus}}])}

        queues = [queue("a", 0, "all", **quota(2, 5)), queue("idle", 0, "all", **quota(8, 5))]
        queues.append(queue("b", 0, "all", **quota(0, 0), fairSharing={"weight": weight}))
        running = running_job("old", "a", {"cpu": 3, GPU: 6}, ["n1"])  # The node has room for only one more.
        return list(
            started(place(gpu_node("n1", 7), fair_sharing(), *queues, running, job("a", "a", 1), job("b", "b", 1)))
        )

    assert (winner("0.51"), winner("0.49")) == (["b"], ["a"])


@pytest.mark.parametrize(("in_c", "asked", "expected"), [(1, 1, {"in": ["b0"]}), (0, 2, {})])
def test_fair_preemption(in_c, asked, expected):
    queues = [queue(name, 3, "all", **RECLAIM) for name in "abc"]
    running = [
        singles(name, name, ["n1" if name == "b" else "n2"] * n) for name, n in zip("abc", (3, 5, in_c), strict=True)
    ]
    assert victims(place(NODES, fair_sharing(), *queues, *running, job("in", "a", asked))) == expected


def test_fair_sharing_is_read_from_kueues_config_map():
    text = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\nfairSharing: {preemptionStrategies: []}\n"
    config = resource("ConfigMap", "kueue-manager-config", data={"controller_manager_config.yaml": text})
    rest = [NODES, queue("a", 0, "all"), queue("b", 0, "all"), queue("c", 3, "all"), singles("old", "a", ["n1"] * 2)]
    assert list(started(place(*rest, job("a", "a", 1), job("b", "b", 1)))) == ["a"]
    assert list(started(place(*rest, config, job("a", "a", 1), job("b", "b", 1)))) == ["b"]


def test_a_workload_that_the_nodes_cannot_hold_takes_no_quota():
    answer = place(NODES[:2], queue("q", 24), job("large", "q", 8, pods=3), job("small", "q", 8, pods=2))
    assert started(answer) == {"small": ["n1", "n2"]}
    answer = place(NODES[:2], queue("q", 24), job("large", "q", 8, pods=3))
    assert all("needs all 3 pods placed, and 2 fitted" in each["message"] for each in answer["placements"])


def test_where_the_nodes_hold_all_that_has_quota_the_queues_change_no_pods_node():
    jobs = [job(f"j{index}", "aaab"[index % 4], 1 + index % 2, pods=1 + index % 3) for index in range(8)]
    objects = [NODES, queue("a", 99), queue("b", 99), jobs]
    plain = started(place(*objects, flags=["--admit-queues=false"]))
    assert started(place(*objects)) == started(place(*objects, job("too-large", "a", 9))) == plain


def test_a_strict_queue_stops_at_its_head():
    rest = [NODES, running_job("old", "q", 4, ["n1"]), job("large", "q", 8, created=1), job("small", "q", 1, created=2)]
    assert list(started(place(queue("q", 8), *rest))) == ["small"]
    answer = by_name(place(queue("q", 8, **STRICT), *rest))
    assert (answer["large-0"]["reason"], answer["small-0"]["reason"]) == ("QuotaExceeded", "Waiting")
    assert "behind default/large" in answer["small-0"]["message"]


def test_a_priority_class_goes_before_age():
    jobs = [job("early", "q", 8, created=1), job("urgent", "q", 8, priority=5, created=2)]
    assert list(started(place(NODES, queue("q", 8), priority_class(5), jobs))) == ["urgent"]


def test_a_flavor_brings_its_labels_and_tolerations():
    taint = {"key": "spot", "effect": "NoSchedule"}
    spot = {**gpu_node("spot", kind="spot"), "spec": {"taints": [taint]}}
    flavor = kueue("ResourceFlavor", "spot", nodeLabels={"kind": "spot"}, tolerations=[{**taint, "operator": "Exists"}])
    placed = only(place(NODES, spot, flavor, queue("q", {"spot": 8}), job("j", "q", 1)))
    assert (placed["node"], placed["clusterQueue"], placed["flavors"]) == ("spot", "q", ["spot"])


def test_a_flavor_whose_nodes_are_full_gives_way_to_the_next():
    outsider = pod("outsider", nodeName="old")
    outsider["spec"]["containers"] = pod_spec({GPU: 6})["containers"]
    assert only(place(POOLS, outsider, queue("q", {"old": 8, "new": 8}), job("j", "q", 4)))["flavors"] == ["new"]


def test_victims_are_chosen_by_where_they_run():
    """The eight latest of b's are scattered, and evicting them would end its borrowing and free no node."""
    running = [singles("early", "b", ["n1"] * 8), singles("late", "b", ["n2", "n3", "n4"] * 3, started=50)]
    answer = place(NODES, queue("a", 8, "all", **RECLAIM), queue("b", 9, "all"), *running, job("in", "a", 8))
    evicted = [
        each for each in answer["replacements"] if each["pod"].removeprefix("default/")[:-2] in victims(answer)["in"]
    ]
    assert {each["from"] for each in evicted} >= set(started(answer)["in"])
    assert len(evicted) == 8


def test_one_large_borrower_goes_where_many_small_ones_may_not():
    running = [running_job("large", "b", 8, ["n1"]), singles("small", "b", ["n2"] * 8, started=50)]
    answer = place(NODES[:2], queue("a", 8, "all", **RECLAIM), queue("b", 15, "all"), *running, job("in", "a", 8))
    assert victims(answer) == {"in": ["large"]}


def test_nothing_is_evicted_for_a_workload_that_would_still_not_fit():
    running = running_job("old", "b", 8, ["n1", "n2"])
    answer = place(NODES[:2], queue("a", 16, "all", **RECLAIM), queue("b", 0, "all"), running, job("in", "a", 9))
    assert (victims(answer), started(answer), answer["replacements"]) == ({}, {}, [])


def test_a_victim_goes_whole_and_waits_again_without_failing():
    running = running_job("old", "q", 1, ["n1", "n2", "n3"])
    running[0]["spec"]["backoffLimit"] = 0
    answer = place(NODES, queue("q", 3, **LOWER), priority_class(1), running, job("in", "q", 1, priority=1))
    assert only(answer)["victims"] == [f"default/old-{index}" for index in range(3)]
    assert [each["reason"] for each in answer["replacements"]] == ["QuotaExceeded"] * 3
    assert answer["exit"] == 1


def test_pod_priority_evicts_pods_outside_the_queues_and_none_inside():
    filler = pod("filler", nodeName="n2", priority=5)
    filler["spec"]["containers"] = pod_spec({GPU: 8})["containers"]
    rest = [NODES[:2], queue("a", 16), queue("b", 8), running_job("old", "b", 8, ["n1"]), filler]
    urgent = job("in", "a", 8)
    urgent["spec"]["template"]["spec"]["priority"] = 100
    assert only(place(*rest, urgent))["victims"] == ["default/filler"]
    urgent["spec"]["parallelism"] = 2
    assert started(place(*rest, urgent)) == {}


def test_a_running_workload_gets_its_missing_pod_first_and_in_its_flavor():
    running = running_job("old", "q", 4, ["new"], created=5)
    running[0]["spec"]["parallelism"] = 2
    answer = place(POOLS, queue("q", {"old": 4, "new": 8}), running, job("early", "q", 4, pods=2, created=1))
    assert started(answer) == {"old": ["new"]}


def test_a_drained_pod_keeps_its_flavor_and_needs_no_quota():
    objects = flat([POOLS, gpu_node("twin", 4, model="new"), queue("q", {"old": 8, "new": 0})])
    answer = ask("drain", [*objects, *running_job("j", "q", 4, ["new"])], "new")
    assert started(answer) == {"j": ["twin"]}


def test_a_dump_keeps_kueues_admissions_and_its_suspended_jobs_wait():
    flavors = [kueue("ResourceFlavor", name) for name in ("first", "second")]
    record = admitted_workload("old", "q", {GPU: 8}, {GPU: "second"})
    suspended = [dumped(job(name, "q", 8)) for name in ("next", "last")]
    for each in suspended:
        each["spec"]["suspend"] = True
    objects = [
        NODES,
        flavors,
        queue("q", {"first": 8, "second": 8}),
        running_job("old", "q", 8, ["n1"]),
        record,
        suspended,
    ]
    answer = by_name(place(*objects))
    assert (answer["next-0"]["flavors"], answer["last-0"]["reason"]) == (["first"], "QuotaExceeded")
    assert place(*objects, flags=["--admit-queues=false"])["placements"] == []


def test_kueues_gate_is_lifted_and_a_pod_group_goes_together():
    def member(index):
        made = resource(
            "Pod", f"g-{index}", spec=pod_spec({GPU: 4}, schedulingGates=[{"name": "kueue.x-k8s.io/admission"}])
        )
        made["metadata"]["labels"] = {QUEUE_LABEL: "q", "kueue.x-k8s.io/pod-group-name": "g"}
        made["metadata"]["annotations"] = {"kueue.x-k8s.io/pod-group-total-count": "2"}
        return made

    assert len(started(place(NODES, queue("q", 8), member(0), member(1)))["g"]) == 2
    assert started(place(NODES, queue("q", 4), member(0), member(1))) == {}
    assert "yet to make all of its 2 pods" in only(place(NODES, queue("q", 8), member(0)))["message"]


def test_a_deployments_pods_are_admitted_one_by_one():
    web = workload("Deployment", "web", 3)
    web["spec"]["template"]["spec"] = pod_spec({GPU: 1})
    web["metadata"]["labels"] = {QUEUE_LABEL: "q"}
    assert len(started(place(NODES, queue("q", 2), web))["web"]) == 2


def test_a_local_queue_named_default_takes_what_names_none():
    assert only(place(NODES, queue("default", 4), job("j", None, 8)))["reason"] == "QuotaExceeded"
    assert only(place(NODES, queue("other", 4), job("j", None, 8)))["node"]


def annotated(made, part, **annotations):
    target = made if part == "job" else made["spec"]["template"]
    target.setdefault("metadata", {})["annotations"] = {
        f"kueue.x-k8s.io/{key}": value for key, value in annotations.items()
    }
    return made


@pytest.mark.parametrize(
    ("parts", "reason", "text"),
    [
        ([queue("other", 8)], "Waiting", "LocalQueue default/q was not found"),
        ([kueue("LocalQueue", "q", clusterQueue="gone")], "Waiting", "ClusterQueue gone was not found"),
        ([queue("q", {"gone": 8})], "Waiting", "ResourceFlavor gone was not found"),
        ([queue("q", 8, stopPolicy="Hold")], "Waiting", "stopped"),
        ([queue("q", 8, namespaceSelector=None)], "Waiting", "since it has none"),
        ([queue("q", 8), job("j", "q", 1, priority=3)], "Waiting", "WorkloadPriorityClass p3 was not found"),
        (
            [queue("q", 8, "x"), kueue("Cohort", "x", parentName="y"), kueue("Cohort", "y", parentName="x")],
            "Waiting",
            "cycle",
        ),
        ([queue("q", 8), job("j", "q", {"cpu": 1, GPU: 1})], "QuotaExceeded", "has no quota for cpu"),
        (
            [queue("q", 8, admissionChecksStrategy={"admissionChecks": [{"name": "x"}]})],
            "NotModelled",
            "admissionChecksStrategy",
        ),
        (
            [queue("q", 8, admissionScope={"admissionMode": "UsageBasedAdmissionFairSharing"})],
            "NotModelled",
            "admissionScope",
        ),
        ([queue("q", 8, laterField=1)], "NotModelled", "laterField"),
        ([queue("q", 8), {**fair_sharing(), "resources": {"transformations": [{}]}}], "NotModelled", "transformations"),
        ([queue("q", 8), annotated(job("j", "q", 1), "job", **{"job-min-parallelism": "1"})], "NotModelled", "partial"),
        (
            [queue("q", 8), annotated(job("j", "q", 1), "pod", **{"podset-required-topology": "rack"})],
            "NotModelled",
            "topology",
        ),
        ([queue("q", 8), job("j", "q", 1, limit="soon")], "NotModelled", "max-exec-time-seconds"),
    ],
)
def test_what_cannot_be_admitted_says_why(parts, reason, text):
    answer = place(NODES, job("j", "q", 1), *parts)
    assert (only(answer)["reason"], answer["exit"]) == (reason, 1)
    assert text in only(answer)["message"]


def test_a_queue_name_without_any_queues_is_a_warning():
    answer = place(NODES, job("j", "q", 1))
    assert answer["exit"] == 0
    assert "no quota is applied" in answer["warnings"][0]


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ({"queueingStrategy": "Strict"}, "spec.queueingStrategy"),
        ({"preemption": {"reclaim": "Any"}}, "spec.preemption.reclaim"),
        ({"resourceGroups": resource_groups([{"a": {"cpu": 1}}, {"b": {"cpu": 1}}])}, "cpu is covered twice"),
        ({"resourceGroups": resource_groups([{"a": {"cpu": 1}, "b": {"memory": 1}}])}, "must list each"),
        ({"resourceGroups": resource_groups([{"a": {"cpu": -1}}])}, "nominalQuota"),
    ],
)
def test_a_bad_queue_is_refused(change, text):
    done = run_on("place", queue("q", 8, **change))
    assert done.returncode == 2
    assert "ClusterQueue q" in done.stderr and text in done.stderr


BLOCKED = [NODES[:1], queue("q", 8), running_job("old", "q", 4, ["n1"], limit=600), job("head", "q", 8, created=100)]


@pytest.mark.parametrize(("limit", "starts"), [(500, True), (501, False), (None, False)])
def test_backfill_admits_only_what_ends_before_the_promise(limit, starts):
    answer = place(*BLOCKED, job("small", "q", 2, limit=limit, created=100), flags=["--backfill"])
    assert ("small" in started(answer)) == starts
    assert by_name(answer)["head-0"]["promisedSeconds"] == 500


def test_backfill_keeps_only_the_nodes_that_the_head_needs():
    running = [running_job("soon", "q", 2, ["n1"], limit=60), running_job("later", "q", 6, ["n2"], limit=900)]
    answer = place(
        NODES[:2], queue("q", 99, **STRICT), *running, job("head", "q", 8), job("long", "q", 2), flags=["--backfill"]
    )
    assert started(answer) == {"long": ["n2"]}


def test_backfill_heeds_the_heads_anti_affinity():
    term = {"labelSelector": {"matchLabels": {"job-name": "long"}}, "topologyKey": "kubernetes.io/hostname"}
    apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    rest = [NODES[:1], queue("q", 8), running_job("old", "q", 6, ["n1"], limit=60)]
    assert list(started(place(*rest, job("head", "q", 4), job("long", "q", 1), flags=["--backfill"]))) == ["long"]
    assert started(place(*rest, job("head", "q", 4, affinity=apart), job("long", "q", 1), flags=["--backfill"])) == {}


def test_explain_names_the_quota_its_holders_and_the_start():
    holder = {"workload": "default/old", "clusterQueue": "q", "amount": "4", "secondsLeft": 500}
    shortage = {"flavor": "any", "resource": GPU, "requested": "8", "available": "4", "nominalQuota": "8"}
    assert ask("explain", flat(BLOCKED), "job/head")["queue"] == {
        "clusterQueue": "q",
        "workload": "default/head",
        "workloadsAhead": 0,
        "startsInSeconds": 500,
        "shortages": [{**shortage, "holders": [holder]}],
    }
    text = run_on("explain", flat(BLOCKED), "head-0").stdout
    assert "It would start in 8m20s" in text and "default/old" in text


def test_explain_judges_the_nodes_of_the_flavor():
    answer = ask("explain", flat([POOLS, queue("q", {"new": 8}), job("j", "q", 1)]), "j-0")
    assert {each["name"]: each["feasible"] for each in answer["nodes"]} == {"new": True, "old": False}


def test_capacity_compare_and_growth_heed_the_quota(tmp_path):
    (tmp_path / "job.json").write_text(json.dumps(job("more", "q", 2)))
    objects = flat([NODES, queue("q", 7, "all", **RECLAIM), queue("b", 0, "all"), running_job("old", "b", 2, ["n1"])])
    assert ask("capacity", objects, "--pod", tmp_path / "job.json")["fits"] == 2
    objects = flat([NODES, queue("q", 4), job("a", "q", 4), job("b", "q", 4)])
    assert {each["placed"] for each in ask("compare", objects, "--shuffles=3")["variants"]} == {1}
    assert ask("capacity", objects, "--grow=n1")["nodesNeeded"] is None
