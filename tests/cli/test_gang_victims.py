"""Preemption takes a gang whole, or leaves it its minimum. `--scores` has the plain evaluator agree."""

import pytest

from command import ask, by_name, node, pod, resource

UPSTREAM = "scheduling.k8s.io/v1beta1"


def gang(name, minimum, hosts, cpu="4", mode=None, **spec):
    group = {"schedulingPolicy": {"gang": {"minCount": minimum}}, **({"disruptionMode": mode} if mode else {})}
    members = [
        pod(f"{name}-{i}", cpu, nodeName=host, schedulingGroup={"podGroupName": name}, **spec)
        for i, host in enumerate(hosts)
    ]
    return [resource("PodGroup", name, UPSTREAM, spec=group), *members]


def urgent(objects, cpu="4", nodes="ab", **spec):
    answer = by_name(ask("place", [*map(node, nodes), *objects, pod("urgent", cpu, priority=100, **spec)], "--scores"))[
        "urgent"
    ]
    return answer["node"], [each.removeprefix("default/") for each in answer.get("victims", [])], answer.get("message")


def test_a_gang_at_its_minimum_goes_whole():
    assert urgent(gang("g", 2, "ab"))[:2] == ("a", ["g-0", "g-1"])


@pytest.mark.parametrize(
    ("mode", "victims"), [(None, 1), ({"single": {}}, 1), ("Pod", 1), ({"all": {}}, 3), ("PodGroup", 3)]
)
def test_a_spare_member_goes_alone_unless_the_mode_forbids_it(mode, victims):
    assert len(urgent(gang("g", 2, "abc", mode=mode), nodes="abc")[1]) == victims


def test_lone_pods_go_before_a_gang_of_their_priority():
    lone = [pod(f"lone-{i}", "1", nodeName="c") for i in range(4)]
    assert urgent([*gang("g", 2, "ab"), *lone], nodes="abc")[0] == "c"


def test_one_gang_breaks_rather_than_two():
    two = [*gang("x", 2, "ab", "2", priority=-5), *gang("y", 2, "ab", "2", priority=-5)]
    assert urgent([*two, *gang("z", 2, "cd")], nodes="abcd")[:2] == ("c", ["z-0", "z-1"])


def test_on_one_node_too():
    small = [*gang("x", 2, "ab", "1"), *gang("y", 2, "ab", "1")]
    assert urgent([*small, *gang("large", 2, "ab", "2", priority=5)], "2")[1] == ["large-0", "large-1"]


def test_a_gang_with_a_member_that_may_not_go_stays():
    group, low, high = gang("g", 2, "ab")
    high["spec"]["priority"] = 100
    place, victims, message = urgent([group, low, high])
    assert (place, victims) == (None, [])
    assert "1 node(s) had gangs that cannot be evicted whole" in message


def test_a_gang_that_the_pod_needs_for_company_stays():
    group, first, second = gang("g", 2, "ab")
    second["metadata"]["labels"] = {"app": "cache"}
    term = {"labelSelector": {"matchLabels": {"app": "cache"}}, "topologyKey": "zone"}
    nodes = [node(name, zone="east") for name in "ab"]
    affinity = {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    assert urgent([*nodes, group, first, second], nodes="", affinity=affinity)[0] is None


def test_each_replica_key_of_a_workloads_group_is_a_gang():
    groups = [{"name": "g", "policy": {"gang": {"minCount": 2}}}]
    members = [
        pod(f"{key}-{i}", "3", workloadRef={"name": "w", "podGroup": "g", "podGroupReplicaKey": key})
        for key in "xy"
        for i in "01"
    ]
    answer = ask(
        "place",
        [
            *map(node, "abc"),
            resource("Workload", "w", "scheduling.k8s.io/v1alpha1", spec={"podGroups": groups}),
            *members,
        ],
    )
    assert [bool(each["node"]) for each in answer["placements"]] == [True, True, False, False]
    assert answer["warnings"] == ["the input has no running pods, so every node counts as empty"]
