"""What a gate in CI relies on. Nodes have 4 cpus."""

import pytest

from command import ask, dumped, node, nodes_of, owned, pod, run_on, running, workload

CLUSTER = [node("n1", tier="1", gpu="yes"), node("n2", tier="2"), owned("old", "n2")]


def test_only_new_leaves_out_what_was_pending_already():
    before = [*CLUSTER, dumped(pod("theirs", "9")), dumped(workload("Deployment", "others", 1, "9"))]
    assert ask("place", [*before, pod("ours")])["exit"] == 1
    assert ask("place", [*before, pod("ours")], "--only-new")["exit"] == 0
    assert ask("place", [*before, pod("ours", "9")], "--only-new")["exit"] == 1
    assert ask("place", before, "--only-new", "--remove-nodes", "tier")["exit"] == 1
    assert ask("place", before, "--only-new", "--scale", "deploy/others=2")["exit"] == 1


@pytest.mark.parametrize("kind", ["Deployment", "ReplicaSet", "StatefulSet"])
def test_only_new_counts_what_a_scale_brings(kind):
    cluster = [node("n1"), dumped(workload(kind, "w", 1, "3"))]
    answer = run_on("place", cluster, "--only-new", f"--scale={kind}/w=2")
    assert (answer.returncode, "leaves out" in answer.stdout) == (1, False)


def test_a_changed_selector_is_a_warning():
    before, after = dumped(workload("Deployment", "w", 1)), workload("Deployment", "w", 1)
    assert ask("place", [*CLUSTER, before, after])["warnings"] == []
    after["spec"]["selector"] = {"matchLabels": {"other": "w"}}
    after["spec"]["template"]["metadata"] = {"labels": {"other": "w"}}
    assert "spec.selector cannot be changed" in ask("place", [*CLUSTER, before, after])["warnings"][0]


def test_warnings_are_in_the_json_and_can_be_errors():
    assert ask("place", [*CLUSTER, pod("p")], "--warnings-as-errors")["warnings"] == []
    slip = [*CLUSTER, pod("p", nodeselector={"a": "b"})]
    assert (ask("place", slip)["exit"], ask("place", slip, "--warnings-as-errors")["exit"]) == (0, 1)


@pytest.mark.parametrize(
    ("nodes", "left"),
    [
        ("gpu", "n2"),
        ("!gpu", "n1"),
        ("tier in (1, 3)", "n2"),
        ("tier notin (1)", "n1"),
        ("tier>1", "n1"),
        ("tier,gpu", "n2"),
        ("node/n1", "n2"),
    ],
)
def test_nodes_may_be_any_selector(nodes, left):
    assert nodes_of(ask("place", [*CLUSTER, pod("p")], "--cordon", nodes)) == [left]


def test_a_labels_key_is_not_taken_for_a_nodes_name():
    done = run_on("place", CLUSTER, "--cordon", "example.com/n1")
    assert (done.returncode, done.stderr.strip()) == (2, 'error: --cordon: no node is named "example.com/n1"')


@pytest.mark.parametrize("target", ["deploy/web", "Deployment/web", "deployments.apps/web", "default/deploy/web"])
def test_explain_takes_a_workloads_first_pod_with_no_node(target):
    [placement] = ask("explain", [*CLUSTER, workload("Deployment", "web", 4, "3")], target)["placements"]
    assert (placement["pod"], placement["node"]) == ("default/web-2", None)


def test_explain_takes_the_first_pod_of_a_workload_that_fits():
    assert ask("explain", [*CLUSTER, *running("StatefulSet", "db", ["n1"])], "sts/db")["exit"] == 0
    assert "has no pods" in run_on("explain", [*CLUSTER, workload("Deployment", "a", 0)], "deploy/a").stderr
    assert "is not in the input" in run_on("explain", CLUSTER, "deploy/a").stderr
