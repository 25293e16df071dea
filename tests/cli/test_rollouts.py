"""A changed workload is played under its strategy. Nodes have 4 cpus."""

import pytest

from command import ask, node, nodes_of, pod, resource, run_on, running, with_spec, workload

NODES = [node("n1"), node("n2")]


def rolling(kind, cpu, replicas=2, **limits):
    key = "strategy" if kind == "Deployment" else "updateStrategy"
    return with_spec(workload(kind, "web", replicas, cpu), **{key: {"type": "RollingUpdate", "rollingUpdate": limits}})


def rollout(objects, *arguments):
    answer = ask("place", objects, *arguments)
    [status] = answer["workloads"]
    assert answer["exit"] == (status["outcome"] == "stuck")
    return status


FULL = [*NODES, *running("Deployment", "web", ["n1", "n2"], "3")]


def test_a_surge_with_no_room_sticks_and_its_remedy_frees_it():
    stuck = rollout([*FULL, workload("Deployment", "web", 2, "2")])
    assert (stuck["outcome"], stuck["updated"], stuck["pending"], stuck["running"]) == ("stuck", 1, 1, 2)
    assert "Insufficient cpu" in stuck["reason"]
    assert stuck["remedy"] == "set maxUnavailable to 1"
    assert rollout([*FULL, rolling("Deployment", "2", maxUnavailable=1)])["outcome"] == "completes"


def test_the_remedy_is_the_smallest():
    cluster = [node("n1"), *running("Deployment", "web", ["n1"] * 8, "500m")]
    change = rolling("Deployment", "2", 2, maxUnavailable=0)
    assert rollout([*cluster, change])["remedy"] == "set maxUnavailable to 1"
    cluster = [node("n1"), *running("Deployment", "web", ["n1"] * 4, "1"), *running("Deployment", "a", ["n1"], "2")]
    change = rolling("Deployment", "500m", 4, maxUnavailable=0)
    assert rollout([*cluster, change])["remedy"] == "set maxUnavailable to 3"


def test_a_template_that_fits_no_node_needs_a_lower_request():
    assert rollout([*FULL, rolling("Deployment", "5", maxUnavailable=1)])["remedy"] == "request at most 4 of cpu"


def test_a_scale_up_with_no_room_needs_nodes():
    assert rollout(FULL, "--scale", "deploy/web=5")["remedy"] == "add 3 nodes like n1"


def test_a_quota_that_stops_a_surge_is_raised_by_one_pod():
    quota = resource("ResourceQuota", "team", spec={"hard": {"requests.cpu": "2"}})
    cluster = [*NODES, quota, *running("Deployment", "web", ["n1", "n2"])]
    assert rollout(cluster, "--scale", "deploy/web=4")["remedy"] == "raise requests.cpu in quota team to 4"


def test_a_paused_deployment_waits_to_be_resumed():
    stuck = rollout([*FULL, with_spec(workload("Deployment", "web", 2, "1"), paused=True)])
    assert (stuck["reason"], stuck["remedy"], stuck["updated"]) == ("it is paused", "resume it", 0)


def test_a_deployment_that_is_created_paused_has_no_pods():
    assert nodes_of(ask("place", [*NODES, with_spec(workload("Deployment", "web", 2), paused=True)])) == []


def test_a_daemon_set_that_cannot_surge():
    cluster = [*NODES, *running("DaemonSet", "web", ["n1", "n2"], "3")]
    stuck = rollout([*cluster, rolling("DaemonSet", "2", maxSurge=1, maxUnavailable=0)])
    assert stuck["remedy"] == "set maxSurge to 0 and maxUnavailable to 1"
    done = rollout([*cluster, rolling("DaemonSet", "1", maxSurge=1, maxUnavailable=0)])
    assert (done["outcome"], done["updated"], done["running"]) == ("completes", 2, 2)


@pytest.mark.parametrize("kind", ["StatefulSet", "DaemonSet"])
def test_on_delete_updates_only_what_is_deleted(kind):
    change = with_spec(workload(kind, "web", 2, "5"), updateStrategy={"type": "OnDelete"})
    objects = [*NODES, *running(kind, "web", ["n1", "n2"]), change]
    assert rollout(objects)["updated"] == 0
    if kind == "StatefulSet":
        assert nodes_of(ask("drain", objects, "n1")) == [None]


def test_a_pending_pod_gets_the_room_that_a_rollout_frees():
    objects = [*FULL, pod("waiting", "3"), workload("Deployment", "web", 2, "500m")]
    assert None not in nodes_of(ask("place", objects))


def test_scores_are_given_for_the_first_pass():
    answer = ask("place", [*NODES, *running("Deployment", "web", ["n1", "n2"]), rolling("Deployment", "2")], "--scores")
    assert ["scores" in each for each in answer["placements"]] == [True, False]


def test_every_verb_sees_a_stuck_rollout():
    objects = [*FULL, node("n3", "1"), workload("Deployment", "web", 2, "2")]
    assert ask("drain", objects, "n3")["exit"] == 1
    assert ask("sweep", objects, "--by", "kubernetes.io/hostname", "--shard", "2/3")["exit"] == 1
    assert ask("capacity", objects, "--grow", "n1")["nodesNeeded"] == 1
    explained = ask("explain", objects, "deploy/web")
    assert (explained["exit"], nodes_of(explained)) == (1, [None])


def test_the_table_says_where_it_sticks():
    text = run_on("place", [*FULL, workload("Deployment", "web", 2, "2")]).stdout
    assert "The rollout of default/web is stuck." in text
    assert "default/web completes if you set maxUnavailable to 1." in text
