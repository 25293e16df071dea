"""drain --replace."""

import pytest

from command import ask, by_name, dumped, node, owned, pod, run_on, running
from moves import budget, claim_on, mounting, moves

NAMES = ["n1", "n2", "n3", "n4"]
POOL = [node(name, pool="db") for name in NAMES]
FULL = [*POOL, *running("ReplicaSet", "db", NAMES, "3")]


def upgrade(objects, *flags):
    return ask("drain", objects, "-l", "pool=db", "--replace", *flags)


def steps(answer):
    return [each["nodes"] for each in answer["steps"]]


@pytest.mark.parametrize(
    ("surge", "unavailable", "widths", "waited"),
    [(1, 0, [1, 1, 1, 1], 0), (3, 0, [3, 1], 0), (9, 9, [4], 0), (0, 2, [2, 2], 4), (1, 1, [2, 2], 2)],
)
def test_the_pool_stays_within_its_limits(surge, unavailable, widths, waited):
    answer = upgrade(FULL, f"--max-surge={surge}", f"--max-unavailable={unavailable}")
    assert ([len(each) for each in steps(answer)], answer["exit"]) == (widths, 0)
    assert sum(each["waited"] for each in answer["steps"]) == waited
    assert sorted(to for _, _, to in moves(answer)) == [f"{name}-new-0" for name in NAMES]
    size = len(POOL)
    for command in answer["commands"]:
        size += command.startswith("# Add") - command.count("node/")
        assert len(POOL) - unavailable <= size <= len(POOL) + surge
    assert size == len(POOL)


def test_a_budget_narrows_the_steps():
    answer = upgrade([*FULL, budget("db", maxUnavailable=1)], "--max-surge=0", "--max-unavailable=2")
    assert (steps(answer), answer["exit"]) == ([[name] for name in NAMES], 0)


def test_a_blocked_upgrade_has_no_commands():
    answer = upgrade([*FULL, owned("solo", "n3", owner="solo"), budget("solo", minAvailable=1)])
    assert (steps(answer), answer["commands"], answer["exit"]) == ([["n1"], ["n2"]], [], 1)
    assert [each["pod"] for each in answer["blocked"]] == ["default/solo"]


def test_every_flag_that_is_needed_is_named_at_once():
    answer = upgrade([*FULL, owned("agent", "n1", kind="DaemonSet"), pod("bare", nodeName="n4")])
    assert ([each["flag"] for each in answer["blocked"]], steps(answer)) == (["--ignore-daemonsets", "--force"], [])


def test_a_new_node_gets_its_daemons_first():
    """The old nodes have none, so a pod that fills one does not fit on a new one."""
    objects = [POOL[0], *running("ReplicaSet", "db", ["n1"], "4"), *running("DaemonSet", "agent", [])]
    answer = upgrade(objects, "--ignore-daemonsets")
    assert (by_name(answer)["agent-n1-new-0"]["node"], by_name(answer)["db-0"]["node"]) == ("n1-new-0", None)
    assert (answer["commands"], answer["exit"]) == ([], 1)


def test_a_local_volume_does_not_come_back():
    answer = upgrade([*POOL, *claim_on("data", "kubernetes.io/hostname", "n2"), owned("db", "n2", **mounting("data"))])
    assert (moves(answer), answer["exit"]) == ([("db", "n2", None)], 1)


def test_a_pod_that_tolerates_the_cordon_goes_with_its_node():
    stubborn = owned("web", "n1", tolerations=[{"operator": "Exists"}])
    answer = upgrade(
        [POOL[0], node("other"), pod("x", "2", nodeName="other"), stubborn], "--max-surge=0", "--max-unavailable=1"
    )
    assert (moves(answer), answer["exit"]) == ([("web", "n1", "other")], 0)


def test_a_local_volume_may_be_tied_by_an_id():
    objects = [node("n1", pool="db", **{"openebs.io/nodeid": "7f3a"}), *claim_on("data", "openebs.io/nodeid", "7f3a")]
    assert moves(upgrade([*objects, owned("db", "n1", **mounting("data"))])) == [("db", "n1", None)]
    assert ask("consolidate", [*objects, node("n2")])["removable"] == ["n2"]


def test_pods_that_go_with_their_node_may_not_break_a_budget():
    stubborn = running("ReplicaSet", "web", ["n1", "n1"], tolerations=[{"operator": "Exists"}])
    answer = upgrade([POOL[0], *stubborn, budget("web", maxUnavailable=1)], "--max-surge=0", "--max-unavailable=1")
    assert (answer["commands"], answer["exit"]) == ([], 1)
    assert "would be deleted with its node" in answer["blocked"][0]["reason"]


def test_a_replacement_may_not_preempt_past_a_budget():
    objects = [POOL[0], node("other"), owned("urgent", "n1", "4", owner="urgent", priority=9)]
    objects += running("ReplicaSet", "web", ["other"], "4")
    flags = ["--max-surge=0", "--max-unavailable=1"]
    assert upgrade(objects, *flags)["exit"] == 0
    answer = upgrade([*objects, budget("web", minAvailable=1)], *flags)
    assert (answer["commands"], answer["exit"]) == ([], 1)
    assert "default/urgent would preempt it" in answer["blocked"][0]["reason"]


def test_a_pod_that_is_pending_already_takes_the_new_node():
    answer = upgrade([POOL[0], owned("web", "n1", "3"), dumped(pod("waiting", "3"))])
    assert {name: each["node"] for name, each in by_name(answer).items()} == {"waiting": "n1-new-0", "web": None}
    assert (answer["warnings"], answer["exit"]) == ([], 1)


def test_a_wait_of_several_steps_is_counted():
    term = {"labelSelector": {"matchLabels": {"app": "cache"}}, "topologyKey": "kubernetes.io/hostname"}
    web = owned("web", "n1", affinity={"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}})
    answer = upgrade([*POOL[:3], web, owned("cache", "n3", owner="cache"), owned("filler", "n3", "3", owner="filler")])
    assert ([each["waited"] for each in answer["steps"]], answer["exit"]) == ([1, 0, 0], 0)


def test_no_drain_waits_for_an_unreachable_kubelet():
    taint = {"key": "node.kubernetes.io/unreachable", "effect": "NoSchedule"}
    commands = upgrade([{**POOL[0], "spec": {"taints": [taint]}}, POOL[1]])["commands"]
    assert [each for each in commands if " drain " in each] == [
        "kubectl drain n1 --skip-wait-for-delete-timeout=60",
        "kubectl drain n2",
    ]


def test_a_name_cannot_end_a_comment():
    answer = upgrade([node("a\nreboot", pool="db")])
    assert [each.count("\n") for each in answer["commands"] if each.startswith("#")] == [0]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--replace", "--max-surge=0"], "may not both be 0"),
        (["--replace", "--max-surge=-1"], "--max-surge"),
        (["--max-unavailable=1"], "requires --replace"),
        (["--replace", "--pod-selector=a=b"], "excludes"),
    ],
)
def test_bad_usage(flags, message):
    done = run_on("drain", FULL, "n1", *flags)
    assert done.returncode == 2
    assert message in done.stderr
