"""consolidate --for, and the remedy that explain makes of it."""

import pytest

from command import ask, by_name, node, owned, pod, resource, run_on
from devices import CLASS, FROM_TEMPLATE, gpus
from lab import device_objects as make
from moves import annotated, avoiding, budget, gang, moves

TWO = [node("n1"), node("n2")]
SCATTERED = [*TWO, owned("a", "n1"), owned("b", "n1"), owned("c", "n2", "2", owner="other"), pod("big", "4")]


def room(objects, *flags, target="big"):
    return ask("consolidate", objects, "--for", target, *flags)


def fixed(name, host, cpu):
    return pod(name, cpu, nodeName=host)


def test_one_move_beats_two():
    answer = room(SCATTERED)
    assert (moves(answer), by_name(answer)["big"]["node"], answer["exit"]) == ([("c", "n2", "n1")], "n2", 0)
    assert answer["commands"] == [
        "kubectl cordon n2",
        "kubectl label --namespace=default pod/c berth/evict=true",
        "kubectl drain n2 --pod-selector=berth/evict=true --ignore-daemonsets",
        "kubectl uncordon n2",
    ]


@pytest.mark.parametrize(
    ("more", "flags"),
    [
        ([annotated(SCATTERED[4], {"karpenter.sh/do-not-disrupt": "true"})], []),
        ([annotated(TWO[1], {"karpenter.sh/do-not-disrupt": "true"})], []),
        ([budget("other", minAvailable=1)], []),
        ([], ["-l", "kubernetes.io/hostname=n1"]),
    ],
)
def test_unless_that_pod_may_not_move(more, flags):
    assert moves(room([*SCATTERED, *more], *flags)) == [("a", "n1", "n2"), ("b", "n1", "n2")]


def test_no_pod_is_left_pending_for_it():
    answer = room([*TWO, owned("a", "n1", "3"), owned("b", "n2", "3"), pod("big", "2")])
    assert (moves(answer), answer["commands"], answer["exit"]) == ([], [], 1)
    assert "Insufficient cpu" in by_name(answer)["big"]["message"]


def test_a_moved_pod_may_need_room_too():
    nodes = [node("n1", "6"), node("n2"), node("n3", "2")]
    objects = [*nodes, owned("a", "n1", "3"), owned("b", "n2", "2"), pod("big", "6")]
    assert moves(room(objects)) == [("b", "n2", "n3"), ("a", "n1", "n2")]


def test_a_later_pending_pod_takes_the_room_that_a_moved_one_needs():
    nodes = [node("n1"), node("n2", "3"), node("n3", "2")]
    objects = [*nodes, owned("a", "n1", "3"), owned("b", "n2", "2"), pod("big", "4")]
    assert room(objects)["exit"] == 0
    assert room([*objects, pod("late", "3")])["exit"] == 1


def test_a_pending_pod_that_tolerates_the_cordon_gets_there_first():
    on_n1 = {"nodeSelector": {"kubernetes.io/hostname": "n1"}}
    objects = [node("n1"), node("n2", "2"), owned("a", "n1", "2"), fixed("b", "n1", "2"), pod("big", "2", **on_n1)]
    assert room([*objects, pod("late", "500m", **on_n1)])["exit"] == 0
    assert room([*objects, pod("late", "500m", **on_n1, tolerations=[{"operator": "Exists"}])])["exit"] == 1


def test_a_label_that_an_earlier_plan_has_left_evicts_nobody():
    left = fixed("precious", "n2", "0")
    left["metadata"]["labels"] = {"berth/evict": "true"}
    assert room([*SCATTERED, left])["commands"][1:3] == [
        "kubectl label --namespace=default pod/c berth/evict=2 --overwrite",
        "kubectl drain n2 --pod-selector=berth/evict=2 --ignore-daemonsets",
    ]


def test_two_pods_may_trade_places():
    wanting = pod("big", "3", nodeSelector={"kubernetes.io/hostname": "n1"})
    objects = [*TWO, owned("a", "n1", "3"), owned("b", "n2"), fixed("x", "n2", "1"), wanting]
    assert moves(room(objects)) == [("b", "n2", "n1"), ("a", "n1", "n2")]


def test_a_gang_gets_room_for_all_and_moved_pods_keep_out_of_it():
    nodes = [node("n1"), node("n2"), node("empty"), node("n4")]
    running = [owned("a", "n1"), owned("b", "n2"), owned("c", "n2"), fixed("x", "n4", "2")]
    answer = room([*nodes, *running, *gang("g", 2, pod("big", "4"), pod("big-1", "4"))])
    assert moves(answer) in ([("a", "n1", "n2")], [("a", "n1", "n4")])
    assert {by_name(answer)[name]["node"] for name in ("big", "big-1")} == {"n1", "empty"}


def test_a_gangs_first_move_does_not_spoil_its_second_node():
    nodes = [node("n1"), node("n2"), node("n3"), node("n4", "3")]
    running = [owned("a", "n1"), owned("b", "n2"), owned("c", "n3"), owned("d", "n3"), fixed("x", "n4", "2")]
    answer = room([*nodes, *running, *gang("g", 2, pod("big", "4"), pod("big-1", "4"))])
    assert sorted(name for name, _, _ in moves(answer)) == ["a", "b"]


def test_a_gang_gets_its_room_in_one_rack():
    nodes = [node(name, rack=name[0]) for name in ("a1", "a2", "b1", "b2", "c1")]
    running = [owned(name, name[:2]) for name in ("a1-x", "a2-x", "b2-x", "b2-y", "b2-z")]
    group, *members = gang("g", 2, pod("big", "4"), pod("big-1", "4"))
    answer = room([*nodes, *running, annotated(group, {"berth/topology-key": "rack"}), *members])
    assert sorted(name for name, _, _ in moves(answer)) == ["a1-x", "a2-x"]


def test_a_running_gang_moves_whole_or_not_at_all():
    whole = gang("g", 2, owned("a", "n1"), owned("b", "n1"))
    assert len(moves(room([*TWO, *whole, fixed("x", "n2", "2"), pod("big", "3")]))) == 2
    split = gang("g", 2, owned("a", "n1"), owned("b", "n2"))
    assert room([*TWO, *split, pod("big", "4")])["exit"] == 1


def test_a_pod_that_holds_the_port_moves():
    holder, wanting = owned("a", "n1"), pod("big", "2")
    for each in (holder, wanting):
        each["spec"]["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": 80}]
    assert moves(room([*TWO, owned("b", "n1"), holder, fixed("x", "n2", "3"), wanting])) == [("a", "n1", "n2")]


def test_a_pod_that_repels_it_from_a_zone_moves():
    nodes = [node("a1", "1", zone="a"), node("a2", zone="a"), node("b1", "16", zone="b")]
    wanting = pod("big", "4", nodeSelector={"zone": "a"}, **avoiding("web", "zone"))
    assert moves(room([*nodes, owned("a", "a1"), wanting])) == [("a", "a1", "b1")]


def test_scattered_devices_are_gathered():
    objects = [CLASS, make.template("gpus", make.gpus(1)), make.template("pair", make.gpus(2))]
    for host in ("n1", "n2"):
        running = owned(f"on-{host}", host, **FROM_TEMPLATE)
        running["status"] = {"resourceClaimStatuses": [{"name": "gpu", "resourceClaimName": host}]}
        claim = make.allocated_gpus(host, host, ["gpu-0"], f"on-{host}")
        claim["metadata"]["ownerReferences"] = [
            {"kind": "Pod", "name": f"on-{host}", "uid": f"on-{host}", "controller": True}
        ]
        objects += [node(host), gpus(host, 2), owned(f"web-{host}", host), running, claim]
    answer = room([*objects, pod("big", resourceClaims=[{"name": "gpu", "resourceClaimTemplateName": "pair"}])])
    assert moves(answer) == [("on-n1", "n1", "n2")]
    assert len(by_name(answer)["big"]["devices"]) == 2


def test_a_pod_ahead_in_the_queue_would_take_the_first_room():
    nodes = [node(f"n{index}") for index in range(1, 4)]
    running = [owned(f"a{index}", f"n{index}") for index in range(1, 4)]
    answer = room([*nodes, *running, pod("ahead", "4"), pod("big", "4")])
    assert len(moves(answer)) == 2
    assert by_name(answer)["ahead"]["node"] != by_name(answer)["big"]["node"]


@pytest.mark.parametrize("target", ["a", "default/small"])
def test_a_pod_that_has_room_needs_no_moves(target):
    answer = room([*SCATTERED, pod("small")], target=target)
    assert (moves(answer), answer["commands"], answer["exit"]) == ([], [], 0)


def test_a_pod_that_only_awaits_a_later_one_needs_no_moves():
    near = {"labelSelector": {"matchLabels": {"app": "web"}}, "topologyKey": "kubernetes.io/hostname"}
    wanting = pod("big", affinity={"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [near]}})
    answer = room([*TWO, wanting, owned("later", None)])
    assert (by_name(answer)["big"]["node"], answer["commands"], answer["exit"]) == ("n1", [], 0)


def test_an_unknown_pod_is_bad_input():
    done = run_on("consolidate", SCATTERED, "--for=default/bi")
    assert done.returncode == 2
    assert "did you mean default/big?" in done.stderr


def test_explain_offers_the_moves():
    assert ask("explain", SCATTERED, "big")["remedies"][0] == {
        "change": "move default/c from n2 to n1 (see berth consolidate --for)",
        "node": "n2",
    }


def test_explain_does_not_offer_to_move_a_pod_that_is_pending_too():
    ahead = [owned(name, None, owner=name) for name in "ab"]
    remedies = ask("explain", [*TWO, *ahead, pod("big", "4")], "big")["remedies"]
    assert remedies
    assert not any(each["change"].startswith("move") for each in remedies)


def test_a_tie_that_would_spoil_a_later_move_is_settled_by_a_cordon():
    """n2 and n3 tie for the first pod, but the second may use only n3."""
    nodes = [node("n1"), node("n2", "2"), node("n3", "2", disk="ssd")]
    running = [owned("a", "n1", "2"), owned("b", "n1", "2", owner="db", nodeSelector={"disk": "ssd"})]
    answer = room([*nodes, *running, pod("big", "4")])
    assert moves(answer) == [("a", "n1", "n2"), ("b", "n1", "n3")]
    assert [each for each in answer["commands"] if "cordon" in each] == [
        "kubectl cordon n1 n3",
        "kubectl uncordon n3",
        "kubectl uncordon n1",
    ]


def test_a_queued_job_gets_room_for_all_its_pods():
    kueue = "kueue.x-k8s.io/v1beta2"
    quota = {
        "coveredResources": ["cpu"],
        "flavors": [{"name": "any", "resources": [{"name": "cpu", "nominalQuota": 8}]}],
    }
    job = resource("Job", "big", "batch/v1", spec={"parallelism": 2, "template": {"spec": pod("", "4")["spec"]}})
    job["metadata"]["labels"] = {"kueue.x-k8s.io/queue-name": "team"}
    queues = [
        resource("ResourceFlavor", "any", kueue),
        resource("ClusterQueue", "team", kueue, spec={"namespaceSelector": {}, "resourceGroups": [quota]}),
        resource("LocalQueue", "team", kueue, spec={"clusterQueue": "team"}),
    ]
    running = [each for name in ("n1", "n2", "n3") for each in (node(name), owned(f"on-{name}", name))]
    answer = room([*running, *queues, job], target="big-0")
    assert (len(moves(answer)), answer["exit"]) == (2, 0)
    assert by_name(answer)["big-0"]["node"] != by_name(answer)["big-1"]["node"]
