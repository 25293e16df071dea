import pytest

from command import ask, by_name, node, owned, pod, run_on, workload


def budget(status=None, name="b", **spec):
    spec = {"selector": {"matchLabels": {"app": "web"}}, **spec}
    return {
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"name": name},
        "spec": spec,
        "status": status,
    }


def names(answer, field):
    return [each["pod"].removeprefix("default/") for each in answer[field]]


WEB = [owned(f"web-{index}", "n1") for index in range(3)]
SCRATCH = {"volumes": [{"name": "tmp", "emptyDir": {}}]}
MIXED = [
    node("n1"),
    node("n2"),
    WEB[0],
    owned("agent", "n1", kind="DaemonSet"),
    owned("cache", "n1", **SCRATCH),
    pod("bare", nodeName="n1"),
]


def test_a_blocked_pod_keeps_its_whole_node_and_names_the_flag():
    answer = ask("drain", MIXED, "n1")
    assert [each["flag"] for each in answer["blocked"]] == ["--ignore-daemonsets", "--delete-emptydir-data", "--force"]
    assert (names(answer, "blocked"), names(answer, "held")) == (["agent", "cache", "bare"], ["web-0"])
    assert (answer["placements"], answer["exit"]) == ([], 1)


def test_the_flags_lift_the_blocks():
    answer = ask("drain", MIXED, "node/n1", "--ignore-daemonsets", "--delete-emptydir-data", "--force")
    assert {name: each["node"] for name, each in by_name(answer).items()} == {
        "web-0": "n2",
        "cache": "n2",
        "bare": None,
    }
    assert (answer["blocked"], names(answer, "skipped")) == ([], ["agent"])


def test_every_node_is_cordoned_first_and_the_pod_selector_spares_others():
    objects = [node("n1", pool="a"), node("n2", "64", pool="a"), node("n3"), WEB[0], pod("bare", nodeName="n2")]
    answer = ask("drain", objects, "-l", "pool in (a,b)", "--pod-selector", "app")
    assert (answer["placements"], answer["exit"]) == ([{"pod": "default/web-0", "node": "n3", "from": "n1"}], 0)


def test_pending_pods_are_left_alone():
    assert names(ask("drain", [node("n1"), node("n2"), WEB[0], pod("new", "4")], "n1"), "placements") == ["web-0"]


STATUS = {"observedGeneration": 1, "currentHealthy": 3, "desiredHealthy": 1, "disruptionsAllowed": 2}


@pytest.mark.parametrize(
    ("objects", "room", "moved", "slowed", "blocked"),
    [
        ([budget(minAvailable=0)], "4", 3, 0, 0),
        ([budget(minAvailable=2)], "4", 3, 2, 0),
        ([budget(minAvailable=2)], "1", 1, 1, 1),
        ([budget(minAvailable=3)], "4", 0, 0, 3),
        ([budget(minAvailable="34%")], "4", 3, 2, 0),
        ([budget(maxUnavailable="34%")], "4", 3, 1, 0),
        ([budget(maxUnavailable=1), workload("ReplicaSet", "web", 4)], "4", 0, 0, 3),
        ([budget(STATUS, minAvailable=3)], "4", 3, 1, 0),
        ([budget(minAvailable=3, selector={})], "4", 0, 0, 3),
        ([budget(minAvailable=3, selector=None)], "4", 3, 0, 0),
        ([budget(minAvailable=0), budget(name="second", minAvailable=0)], "4", 0, 0, 3),
    ],
)
def test_a_budget_slows_a_drain_or_stops_it(objects, room, moved, slowed, blocked):
    objects = [node("n1"), node("n2", room), *WEB, *objects]
    answer = ask("drain", objects, "n1")
    assert sum(each["node"] == "n2" for each in answer["placements"]) == moved
    assert (len(answer["slowed"]), len(answer["blocked"]), answer["exit"]) == (slowed, blocked, int(blocked > 0))
    assert len(ask("drain", objects, "n1", "--disable-eviction")["placements"]) == 3


@pytest.mark.parametrize(
    ("status", "policy", "is_blocked"),
    [
        ({"phase": "Running"}, None, True),
        ({"phase": "Running"}, "AlwaysAllow", False),
        ({"phase": "Pending"}, None, False),
    ],
)
def test_a_pod_that_is_not_ready(status, policy, is_blocked):
    unready = {**WEB[0], "status": {**status, "conditions": [{"type": "Ready", "status": "False"}]}}
    answer = ask(
        "drain", [node("n1"), node("n2"), unready, budget(minAvailable=1, unhealthyPodEvictionPolicy=policy)], "n1"
    )
    assert ["needs 1 healthy pods and has 0" in each["reason"] for each in answer["blocked"]] == [True] * is_blocked


@pytest.mark.parametrize(
    "arguments", [[], ["n9"], ["n1", "-l", "a=b"], ["-l", "a=b"], ["n1", "--pod-selector", "a in b"]]
)
def test_bad_usage(arguments):
    assert run_on("drain", MIXED, *arguments).returncode == 2


def test_scaling_down_outdates_a_budgets_status():
    pods = [owned(f"web-{index}", host) for index, host in enumerate(["n1", "n1", "n2", "n2"])]
    status = {"observedGeneration": 1, "currentHealthy": 4, "desiredHealthy": 2, "disruptionsAllowed": 2}
    objects = [node("n1"), node("n2"), workload("ReplicaSet", "web", 4), *pods, budget(status, minAvailable=2)]
    assert names(ask("drain", objects, "n2"), "blocked") == []
    assert names(ask("drain", objects, "n2", "--scale=rs/web=2"), "blocked") == ["web-2", "web-3"]


def test_a_selector_leaves_added_nodes_alone():
    answer = ask("drain", [node("n1", pool="old"), WEB[0]], "-l", "pool=old", "--add-nodes", "node/n1=1")
    assert by_name(answer)["web-0"]["node"] == "n1-new-0"


def test_a_nominee_keeps_its_room():
    nominee = {**pod("nominee", "4", priority=9), "status": {"nominatedNodeName": "n2"}}
    assert by_name(ask("drain", [node("n1"), node("n2"), WEB[0], nominee], "n1"))["web-0"]["node"] is None
