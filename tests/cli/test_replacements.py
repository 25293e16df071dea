"""A pod that is drained, evicted or preempted comes back as its controller would make it. Nodes have 4 cpus."""

import pytest

from command import ask, by_name, dumped, node, nodes_of, owned, pod, resource, running, with_spec, workload

URGENT = pod("urgent", "4", priority=100, nodeSelector={"kubernetes.io/hostname": "n1"})


def test_replacements_preempt_in_turn():
    objects = [node("n1"), node("n2"), node("n3", "3"), URGENT]
    objects += [owned("middle", "n1", "4", owner="a", priority=50), owned("low", "n2", "3", owner="b", priority=1)]
    answer = ask("place", objects)
    moves = [(each["pod"], each["from"], each["node"]) for each in answer["replacements"]]
    assert (answer["exit"], moves) == (0, [("default/middle", "n1", "n2"), ("default/low", "n2", "n3")])


@pytest.mark.parametrize(("priority", "status"), [(0, 1), (-1, 0)])
@pytest.mark.parametrize("question", [("place",), ("explain", "urgent")])
def test_a_stranded_victim_counts_unless_it_is_a_placeholder(question, priority, status):
    answer = ask(question[0], [node("n1"), URGENT, owned("web-0", "n1", priority=priority)], *question[1:])
    assert (nodes_of(answer), nodes_of(answer, "replacements"), answer["exit"]) == (["n1"], [None], status)


def test_a_bare_pod_that_a_replacement_evicts_does_not_count_as_placed():
    objects = [node("n1"), node("n2"), URGENT, owned("middle", "n1", "4", priority=50), pod("bare", "4")]
    answer = ask("place", objects)
    assert (answer["exit"], answer["replacements"][-1]["pod"]) == (1, "default/bare")


def test_a_sweep_and_a_growth_count_stranded_victims():
    objects = [node("n1"), node("n2"), owned("high", "n2", "4", owner="a", priority=9), owned("low", "n1", "4")]
    scenarios = ask("sweep", objects, "--by", "kubernetes.io/hostname")["scenarios"]
    assert {each["domain"]: (each["stranded"], each["preempted"]) for each in scenarios} == {"n1": (1, 0), "n2": (1, 1)}
    assert ask("capacity", [*objects, pod("new", "4", priority=5)], "--grow", "n1")["nodesNeeded"] == 1


def job(limit, **fields):
    template = {"spec": {**pod("")["spec"], "restartPolicy": "Never"}}
    return dumped(resource("Job", "train", "batch/v1", spec={"template": template, "backoffLimit": limit, **fields}))


IGNORES = {"rules": [{"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget", "status": "True"}]}]}


@pytest.mark.parametrize(
    ("controller", "flags", "expected"),
    [
        (job(1), [], "n2"),
        (job(0), [], None),
        (job(0, podFailurePolicy=IGNORES), [], "n2"),
        (job(0, podFailurePolicy=IGNORES), ["--disable-eviction"], None),
    ],
)
def test_a_jobs_pod_comes_back_unless_the_job_fails(controller, flags, expected):
    objects = [node("n1"), node("n2"), controller, owned("train-x", "n1", kind="Job", owner="train")]
    assert nodes_of(ask("drain", objects, "n1", *flags)) == [expected]
    if not flags:
        assert nodes_of(ask("place", objects, "--remove-nodes", "n1")) == [expected]


@pytest.mark.parametrize(("reason", "blocked"), [("ContainerCreating", 0), ("CrashLoopBackOff", 1)])
def test_only_a_pod_that_fails_by_itself_has_a_replacement_that_is_not_ready(reason, blocked):
    controller, first, second = running("Deployment", "web", ["n1", "n1"])
    first["status"] = {
        "conditions": [{"type": "Ready", "status": "False"}],
        "containerStatuses": [{"name": "main", "state": {"waiting": {"reason": reason}}}],
    }
    spec = {"selector": {"matchLabels": {"app": "web"}}, "maxUnavailable": 1}
    budget = resource("PodDisruptionBudget", "web", "policy/v1", spec=spec)
    answer = ask("drain", [node("n1"), node("n2"), controller, first, second, budget], "n1")
    assert len(answer["blocked"]) == blocked


@pytest.mark.parametrize(("policy", "last"), [("OrderedReady", "Waiting"), ("Parallel", "Unschedulable")])
def test_an_ordered_set_makes_no_pod_after_one_that_stays_pending(policy, last):
    answer = ask("place", [node("n1"), with_spec(workload("StatefulSet", "db", 3, "3"), podManagementPolicy=policy)])
    assert [each.get("reason") for each in answer["placements"]] == [None, "Unschedulable", last]


def test_a_pod_that_would_fit_still_waits_for_its_lower_ordinal():
    controller, first = running("StatefulSet", "db", [""], "9")
    controller["spec"].update(replicas=2, template=workload("StatefulSet", "db")["spec"]["template"])
    waiting = by_name(ask("place", [node("n1"), controller, first]))["db-1"]
    assert (waiting["node"], waiting["message"]) == (None, "its StatefulSet makes it only once db-0 is ready")


def test_a_template_with_a_node_name_is_judged_by_that_node():
    pinned = workload("Deployment", "web", 5, nodeName="n1")
    assert nodes_of(ask("place", [node("n1"), node("n2"), pinned], "--cordon", "n1")) == ["n1"] * 4 + [None]


ZONE = "topology.kubernetes.io/zone"


def with_new_volume(cpu, **storage_class):
    claim = {
        "storageClassName": "disk",
        "accessModes": ["ReadWriteOnce"],
        "resources": {"requests": {"storage": "1Gi"}},
    }
    return [
        node("n1", "4", **{ZONE: "a"}),
        node("n2", "2", **{ZONE: "b"}),
        resource("StorageClass", "disk", "storage.k8s.io/v1", provisioner="disk.example.com", **storage_class),
        resource("PersistentVolumeClaim", "data", spec=claim),
        pod("db", cpu, volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]),
    ]


@pytest.mark.parametrize("question", [("place",), ("explain", "db")])
def test_a_claim_that_binds_at_once_is_provisioned_unless_its_zone_decides(question):
    def reason(objects):
        return by_name(ask(question[0], objects, *question[1:]))["db"].get("reason")

    only_a = [{"matchLabelExpressions": [{"key": ZONE, "values": ["a"]}]}]
    assert reason(with_new_volume("1")) is None
    assert reason(with_new_volume("3")) == "NotModelled"
    assert reason(with_new_volume("3", allowedTopologies=only_a)) is None
    assert reason(with_new_volume("5")) == "Unschedulable"
