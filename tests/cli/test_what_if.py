"""Nodes have 4 cpus and pods want 1, unless a test says otherwise."""

import pytest

from command import ask, by_name, node, owned, pod, run_on, workload


def moves(objects, *flags):
    return {name: (each.get("from"), each["node"]) for name, each in by_name(ask("place", objects, *flags)).items()}


def test_a_removed_nodes_pods_move_go_or_are_lost():
    mirror = pod("static", "0", nodeName="n1")
    mirror["metadata"]["annotations"] = {"kubernetes.io/config.mirror": "x"}
    leaving = owned("leaving", "n1")
    leaving["metadata"]["deletionTimestamp"] = "2025-01-01T00:00:00Z"
    pods = [owned("web", "n1"), pod("bare", nodeName="n1"), owned("agent", "n1", kind="DaemonSet"), mirror, leaving]
    answer = ask("place", [node("n1"), node("n2"), *pods, pod("new")], "--remove-nodes", "n1")
    assert {name: (each.get("from"), each["node"], each.get("reason")) for name, each in by_name(answer).items()} == {
        "web": ("n1", "n2", None),
        "bare": ("n1", None, "Lost"),
        "new": (None, "n2", None),
    }
    assert answer["exit"] == 1


@pytest.mark.parametrize("flags", [("--cordon", "n1"), ("--taint", "pool=old:k=v:NoSchedule")])
def test_cordons_and_no_schedule_move_nothing(flags):
    objects = [node("n1", "64", pool="old"), node("n2"), owned("web", "n1", nodeSelector={"gone": "yes"}), pod("new")]
    assert moves(objects) == {"new": (None, "n1")}
    assert moves(objects, *flags) == {"new": (None, "n2")}


def test_no_execute_displaces_after_the_first_matching_toleration():
    def tolerating(name, *seconds):
        tolerations = [
            {"key": "k", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": s} for s in seconds
        ]
        return owned(name, "n1", tolerations=tolerations)

    pods = [tolerating("now"), tolerating("soon", 60, 5), tolerating("never", None, 5), tolerating("past", -1)]
    answer = by_name(ask("place", [node("n1"), node("n2"), *pods], "--taint", "n1:k:NoExecute", "--cordon", "n1"))
    assert {name: each.get("afterSeconds") for name, each in answer.items()} == {"now": None, "soon": 60, "past": None}


def test_a_pod_that_goes_back_to_be_evicted_again_is_pointed_out():
    flag = "--taint=n1:node.kubernetes.io/unreachable:NoExecute"
    assert "chosen again" in run_on("place", [node("n1"), owned("web", "n1")], flag).stderr


def test_added_nodes_get_their_daemons_first():
    objects = [node("n1"), workload("DaemonSet", "agent", cpu="2"), pod("a", "2"), pod("b", "2"), pod("c", "2")]
    answer = moves(objects, "--add-nodes", "n1=1")
    assert answer["agent-n1-new-0"] == (None, "n1-new-0")
    assert sorted(str(answer[name][1]) for name in "abc") == ["None", "n1", "n1-new-0"]


def test_a_pool_can_be_replaced():
    objects = [node("n1", pool="old"), owned("web", "n1"), workload("DaemonSet", "agent")]
    assert moves(objects, "--remove-nodes=pool=old", "--add-nodes=n1=1") == {
        "web": ("n1", "n1-new-0"),
        "agent-n1-new-0": (None, "n1-new-0"),
    }


def test_scaling_up_adds_pods_and_scaling_down_frees_room():
    running = [owned(f"db-{index}", "n1", kind="StatefulSet", owner="db") for index in range(4)]
    objects = [node("n1"), workload("StatefulSet", "db", 4), *running]
    assert moves(objects, "--scale", "sts/db=5") == {"db-4": (None, None)}
    assert moves([*objects, pod("a"), pod("b")], "--scale", "statefulset.apps/db=3") == {
        "a": (None, "n1"),
        "b": (None, None),
    }


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--cordon=n9", '--cordon: no node is named "n9"'),
        ("--remove-nodes=pool=new", '--remove-nodes: no node matches "pool=new"'),
        ("--remove-nodes=a=b c", "expected a comma at character 5"),
        ("--taint=n1:k", "is not NODES:KEY[=VALUE]:EFFECT"),
        ("--taint=n1:k:Never", "expected NoSchedule, PreferNoSchedule or NoExecute"),
        ("--add-nodes=n1", "is not LIKE_NODE=COUNT"),
        ("--add-nodes=n1=2000000000", "would pass the limit"),
        ("--scale=web=3", "is not KIND/NAME=COUNT"),
        ("--scale=deploy/web=3", "Deployment web is not in the input"),
        ("--scale=ds/agent=3", "is not deployment"),
    ],
)
def test_a_bad_flag_is_named(flag, message):
    done = run_on("place", [node("n1")], flag)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_partial_input_is_pointed_out():
    claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "spec": {"volumeName": "v"}}
    claim["metadata"] = {"name": "c", "annotations": {"pv.kubernetes.io/bind-completed": "yes"}}
    term = {"topologyKey": "zone", "labelSelector": {}, "namespaceSelector": {"matchLabels": {"team": "a"}}}
    affinity = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    done = run_on("place", [node("n1"), claim, pod("p", affinity=affinity)])
    assert all(gap in done.stderr for gap in ("no running pods", "of 1 bound claim", "no Namespaces"))
    assert "Profile: default-scheduler (built in)" in done.stdout


def test_a_copy_does_not_pass_for_its_original():
    objects = [node("n1", disk="n1"), owned("db", "n1", nodeSelector={"disk": "n1"})]
    assert moves(objects, "--remove-nodes", "n1", "--add-nodes", "n1=1") == {"db": ("n1", None)}
    pool = [node("gpu", pool="gpu"), node("full", "0", pool="gpu"), owned("db", "gpu", nodeSelector={"pool": "gpu"})]
    assert moves(pool, "--remove-nodes", "gpu", "--add-nodes", "gpu=1") == {"db": ("gpu", "gpu-new-0")}
