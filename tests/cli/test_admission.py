"""What the API server does to new pods. Nodes have 4 cpus."""

import json

import pytest

from command import ask, by_name, dumped, node, nodes_of, pod, resource, run_on, workload

NODES = [node("n1"), node("n2")]
HIGH = resource("PriorityClass", "high", "scheduling.k8s.io/v1", value=10)
OF_HIGH = {"matchExpressions": [{"scopeName": "PriorityClass", "operator": "In", "values": ["high"]}]}


def quota(hard, **spec):
    return resource("ResourceQuota", "team", spec={"hard": hard, **spec})


@pytest.mark.parametrize(
    ("limit", "spec", "admitted"),
    [
        (quota({"pods": "2"}), {}, 2),
        (quota({"cpu": "1500m"}), {}, 1),
        (quota({"limits.cpu": "9"}), {}, 0),
        (quota({"count/deployments.apps": "0"}), {}, 0),
        ({**quota({"pods": "5"}), "status": {"used": {"pods": "4"}}}, {}, 1),
        (quota({"pods": "1"}, scopes=["BestEffort"]), {}, 3),
        (quota({"pods": "1"}, scopes=["NotBestEffort"]), {}, 1),
        (quota({"pods": "1"}, scopes=["Terminating"]), {}, 3),
        (quota({"pods": "1"}, scopeSelector=OF_HIGH), {}, 3),
        (quota({"pods": "1"}, scopeSelector=OF_HIGH), {"priorityClassName": "high"}, 1),
    ],
)
def test_a_quota_stops_the_pods_in_its_scope(limit, spec, admitted):
    answer = ask("place", [*NODES, HIGH, limit, workload("Deployment", "web", 3, **spec)])
    reasons = [each.get("reason") for each in answer["placements"]]
    assert reasons == [None] * admitted + ["QuotaExceeded"] * (3 - admitted)


def test_a_quota_limits_capacity(tmp_path):
    (tmp_path / "pod.json").write_text(json.dumps(pod("one")))
    answer = ask("capacity", [*NODES, quota({"pods": "3"}), pod("other")], "--pod", tmp_path / "pod.json")
    assert answer["fits"] == 2
    assert "exceeded quota" in answer["limit"]


def test_extended_resource_toleration_is_asked_for_or_seen():
    host = {**node("gpu"), "spec": {"taints": [{"key": "nvidia.com/gpu", "effect": "NoSchedule"}]}}
    host["status"]["allocatable"]["nvidia.com/gpu"] = "2"

    def trainer(name, **spec):
        made = pod(name, **spec)
        made["spec"]["containers"][0]["resources"]["limits"] = {"nvidia.com/gpu": "1"}
        return made

    added = [{"key": "nvidia.com/gpu", "operator": "Exists", "effect": "NoSchedule"}]
    admitted = dumped(trainer("old", nodeName="gpu", tolerations=added))
    flag = "--enable-admission-plugins=NodeRestriction,ExtendedResourceToleration"
    assert nodes_of(ask("place", [host, trainer("new")])) == [None]
    assert nodes_of(ask("place", [host, trainer("new")], flag)) == ["gpu"]
    assert nodes_of(ask("place", [host, admitted, trainer("new")])) == ["gpu"]
    assert "--enable-admission-plugins" in ask("explain", [host, trainer("new")], "new")["remedies"][0]["change"]


def test_another_teams_broken_workload_only_gets_a_warning():
    broken = workload("Deployment", "theirs", 1, priorityClassName="missing")
    answer = ask("place", [*NODES, dumped(broken), pod("ours")])
    assert (answer["exit"], list(by_name(answer))) == (0, ["ours"])
    assert any("theirs" in each and "gets no new pods" in each for each in answer["warnings"])
    assert run_on("place", [*NODES, broken]).returncode == 2


def test_amounts_that_the_server_stores_unchecked_are_read():
    host = node("n1")
    host["status"]["images"] = [{"names": ["app"], "sizeBytes": -1}]
    limits = [{"type": "Container", "min": {"cpu": "-1"}, "max": {"example.com/part": "500m"}}]
    limit_range = dumped(resource("LimitRange", "odd", spec={"limits": limits}))
    limit_range["metadata"]["namespace"] = "other"
    capacity = resource(
        "CSIStorageCapacity", "c", "storage.k8s.io/v1", storageClassName="s", nodeTopology={}, maximumVolumeSize="-1"
    )
    assert nodes_of(ask("place", [host, limit_range, capacity, pod("p")])) == ["n1"]
