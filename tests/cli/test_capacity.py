import json

import pytest

from command import ROOT, ask, by_name, node, owned, pod, run_on, workload

ZONE = "topology.kubernetes.io/zone"
CLUSTER = [node("n1", **{ZONE: "a"}), node("n2", "8", **{ZONE: "b"}), owned("web", "n1")]


@pytest.fixture
def room_for(tmp_path):
    def measure(*sample, cluster=CLUSTER):
        (tmp_path / "sample.json").write_text("".join(map(json.dumps, sample)))
        return ask("capacity", cluster, "--pod", tmp_path / "sample.json")

    return measure


def test_how_many_where_and_what_runs_out(room_for):
    answer = room_for(pod("p", "1500m"))
    assert (answer["fits"], answer["zones"]) == (7, [{"zone": "a", "pods": 2}, {"zone": "b", "pods": 5}])
    assert "2 Insufficient cpu" in answer["limit"]
    assert "2 Too many pods" in room_for(pod("p", "1m"))["limit"]
    assert room_for(pod("p", "1m"))["fits"] == 219


def test_a_lone_workload_counts_replicas_and_a_mix_counts_sets(room_for):
    assert room_for(workload("Deployment", "web", 3))["fits"] == 11
    assert room_for(workload("Deployment", "web", 3), pod("p"))["fits"] == 2


def test_pending_pods_go_first_and_copies_never_preempt(room_for):
    assert room_for(pod("p", priority=1000), cluster=[*CLUSTER, pod("waiting", "8")])["fits"] == 3


def test_the_sample_is_admitted_by_the_cluster(room_for):
    spec = {"limits": [{"type": "Container", "defaultRequest": {"memory": "4Gi"}}]}
    limits = {"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "l"}, "spec": spec}
    assert room_for(pod("p", "1m"), cluster=[node("n1"), limits])["fits"] == 2


def test_what_cannot_be_modelled_does_not_fit(room_for):
    answer = room_for(pod("p", nodeName="n1", resourceClaims=[{"name": "gpu", "resourceClaimName": "absent"}]))
    assert (answer["fits"], answer["exit"]) == (0, 1)


def test_growth_counts_daemons_and_sets_apart_what_it_cannot_help():
    objects = [node("n1"), workload("DaemonSet", "agent"), workload("Deployment", "web", 16), pod("huge", "5")]
    answer = ask("capacity", objects, "--grow", "n1")
    assert (answer["nodesNeeded"], answer["exit"]) == (5, 1)
    assert [name for name, each in by_name(answer).items() if not each["node"]] == ["huge"]
    assert ask("capacity", [node("n1"), pod("p")], "--grow", "n1")["nodesNeeded"] == 0


def test_one_question_at_a_time():
    assert run_on("capacity", CLUSTER).returncode == 2


def test_compare():
    configs = [f"--config={ROOT / 'configs' / name}.yaml" for name in ("default", "bin-packing")]
    answer = ask(
        "compare",
        [node("n1"), node("n2"), node("n3"), pod("a", "2"), pod("b", "2"), pod("c", "3"), pod("d", "3")],
        *configs,
    )
    assert [(each["placed"], each["emptyNodes"], each["stranded"]["cpu"]) for each in answer["configs"]] == [
        (3, 0, "1"),
        (4, 0, "2"),
    ]
    assert answer["differences"][-1] == {"pod": "default/d", "nodes": [None, "n3"]}
    assert [
        each["emptyNodes"] for each in ask("compare", [node("n1"), node("n2"), pod("a"), pod("b")], *configs)["configs"]
    ] == [0, 1]
    assert len(ask("compare", CLUSTER, configs[0])["variants"]) == 1


def test_a_sample_keeps_to_the_node_that_it_names(tmp_path):
    sample = tmp_path / "sample.json"
    sample.write_text(json.dumps(pod("p", nodeName="n1")))
    assert ask("capacity", [node("n1"), node("n2")], "--pod", sample)["fits"] == 4


def test_a_daemon_set_is_no_sample(tmp_path):
    sample = tmp_path / "sample.json"
    sample.write_text(json.dumps(workload("DaemonSet", "agent")))
    assert "has one pod a node" in run_on("capacity", [node("n1")], "--pod", sample).stderr


def test_growth_counts_only_the_pods_that_it_helps():
    objects = [node("n1"), pod("a", "4"), pod("b", "4"), pod("huge", "9")]
    assert run_on("capacity", objects, "--grow", "n1").stdout.startswith("Add 1 node like n1, for the 1 pod with")


def test_growth_names_the_other_kinds_that_would_do():
    objects = [node("small", "2"), node("large", "8"), workload("Deployment", "web", 3, "6")]
    answer = ask("capacity", objects, "--grow", "small")
    assert (answer["nodesNeeded"], answer["widerFleet"]) == (None, [{"like": "large", "count": 2}])


def test_growth_with_several_kinds_takes_the_fewest_nodes():
    objects = [node("small", "2"), node("large", "8"), workload("Deployment", "web", 13, "2")]
    answer = ask("capacity", objects, "--grow", "small", "--grow", "large")
    assert answer["fleet"] == [{"like": "small", "count": 0}, {"like": "large", "count": 2}]
