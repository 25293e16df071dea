"""Every verb knows devices. The recorded cases cover the search itself."""

import json

import pytest

from command import ask, by_name, dumped, node, owned, pod, resource, run_on, workload
from devices import CLASS, FROM_TEMPLATE, gpus, taken
from lab import device_objects as make


@pytest.fixture
def saved(tmp_path):
    def save(*objects):
        (tmp_path / "saved.json").write_text("".join(map(json.dumps, objects)))
        return tmp_path / "saved.json"

    return save


def template(count=1, *selectors):
    return make.template("gpus", make.gpus(count, *selectors))


def training(name, host, device):
    """A running pod of a ReplicaSet, and its claim."""
    running = owned(name, host, owner="train", **FROM_TEMPLATE)
    running["status"] = {"resourceClaimStatuses": [{"name": "gpu", "resourceClaimName": f"{name}-x"}]}
    claim = make.allocated_gpus(f"{name}-x", host, [device], name)
    claim["metadata"]["ownerReferences"] = [{"kind": "Pod", "name": name, "uid": name, "controller": True}]
    return [running, claim]


def cluster(**counts):
    return [CLASS, template(), *(each for name, count in counts.items() for each in (node(name), gpus(name, count)))]


def test_a_workload_takes_each_device_once():
    answer = ask("place", [*cluster(a=2, b=1), workload("Deployment", "train", 4, **FROM_TEMPLATE)], "--verify=9")
    assert sorted(taken(answer)) == ["a/gpu-0", "a/gpu-1", "b/gpu-0"]
    assert "2 cannot allocate all claims" in answer["placements"][-1]["message"]
    assert answer["exit"] == 1


@pytest.mark.parametrize(("spare", "exit_status"), [(1, 0), (0, 1)])
def test_a_drain_needs_a_device_elsewhere(spare, exit_status):
    answer = ask("drain", [*cluster(a=1, b=spare), *training("t", "a", "gpu-0")], "a")
    assert (taken(answer), answer["exit"]) == (["b/gpu-0"] * spare, exit_status)


@pytest.mark.parametrize("question", [("drain", "a"), ("place", "--remove-nodes=a")])
def test_a_pod_that_leaves_frees_its_device_on_the_network(question):
    everywhere = gpus("net", 1)
    everywhere["spec"]["allNodes"] = bool(everywhere["spec"].pop("nodeName"))
    running, claim = training("t", "a", "gpu-0")
    claim["status"]["allocation"]["devices"]["results"][0]["pool"] = "net"
    del claim["status"]["allocation"]["nodeSelector"]
    answer = ask(question[0], [*cluster(a=0, b=0), everywhere, running, claim], *question[1:])
    assert (taken(answer), answer["placements"][0]["node"]) == (["net/gpu-0"], "b")


def test_each_scenario_of_a_sweep_starts_with_the_same_free_devices():
    objects = [*cluster(a=1, b=1, c=1), *training("t", "a", "gpu-0"), *training("u", "b", "gpu-0")]
    assert ask("sweep", objects, "--by=kubernetes.io/hostname", "--threads=1")["exit"] == 0
    assert (
        ask("sweep", [*objects, *training("v", "c", "gpu-0")], "--by=kubernetes.io/hostname", "--threads=1")["exit"]
        == 1
    )


def test_a_repack_frees_the_devices_first():
    assert taken(ask("place", [*cluster(a=1), *training("t", "a", "gpu-0")], "--repack")) == ["a/gpu-0"]


def test_an_added_node_has_its_models_devices_and_they_are_free():
    objects = [*cluster(a=1), *training("t", "a", "gpu-0"), workload("Deployment", "more", 2, **FROM_TEMPLATE)]
    assert sorted(taken(ask("place", objects, "--add-nodes=a=2"))) == ["a-new-0/gpu-0", "a-new-1/gpu-0"]
    assert len(taken(ask("capacity", objects, "--grow=a"))) == 2


def test_a_node_from_a_file_brings_the_files_slices(saved):
    objects = [*cluster(a=0), pod("p", **FROM_TEMPLATE)]
    assert taken(ask("place", objects, f"--add-nodes={saved(node('big'), gpus('big', 1))}=1")) == ["big-new-0/gpu-0"]


def test_capacity_counts_free_devices(saved):
    objects = [*cluster(a=3, b=1), *training("t", "a", "gpu-0")]
    assert ask("capacity", objects, "--pod", saved(pod("p", "1m", **FROM_TEMPLATE)))["fits"] == 3


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        (template(3), "wants 3, 1 of 2 matching devices free"),
        (template(1, "device.attributes['gpu.example.com'].index > 5"), "selectors match none of 2 devices"),
    ],
)
def test_explain_says_which_request_lacks_what(wanted, words):
    objects = [*cluster(a=2), wanted, *training("t", "a", "gpu-0"), pod("p", **FROM_TEMPLATE)]
    said = run_on("explain", objects, "p").stdout
    assert "request gpu of claim gpu" in said
    assert words in said


def test_explain_sees_the_devices_of_the_pods_ahead_and_not_the_pods_own():
    objects = [*cluster(a=1), pod("first", **FROM_TEMPLATE), pod("second", **FROM_TEMPLATE)]
    assert "cannot allocate" not in run_on("explain", objects, "first").stdout
    assert "0 of 1 matching device free" in run_on("explain", objects, "second").stdout


def tainted():
    made = gpus("a", 1)
    made["spec"]["devices"][0]["taints"] = [{"key": "broken", "effect": "NoSchedule"}]
    return made


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ([template(1, "isURL('x')")], "selector"),
        ([tainted()], "taints"),
        ([resource("DeviceTaintRule", "r", "resource.k8s.io/v1beta2", spec={"deviceSelector": {}})], "DeviceTaintRule"),
        (training("t", "a", "gpu-0")[:1], "lacks the ResourceClaim of running pod default/t"),
        ([resource("ResourceQuota", "q", spec={"hard": {"gpu.deviceclass.resource.k8s.io/devices": 0}})], "Quota"),
    ],
)
def test_what_berth_cannot_know_is_not_modelled(more, cause):
    answer = ask("place", [*cluster(a=1), *more, pod("p", **FROM_TEMPLATE), pod("plain")])
    claiming, plain = by_name(answer)["p"], by_name(answer)["plain"]
    assert (claiming["reason"], plain["node"], answer["exit"]) == ("NotModelled", "a", 1)
    assert cause in claiming["message"]


def test_a_hopeless_search_among_many_alike_devices_ends():
    two = make.gpus(16)
    two["requests"].append({"name": "rare", "exactly": {"deviceClassName": "gpu", **make.selectors(["false"])}})
    answer = ask("place", [*cluster(a=100), make.template("gpus", two), pod("p", **FROM_TEMPLATE)])
    assert "cannot allocate all claims" in answer["placements"][0]["message"]


def test_a_misspelt_count_is_refused():
    wrong = template()
    wrong["spec"]["spec"]["devices"]["requests"][0]["exactly"]["cuont"] = 8
    done = run_on("place", [*cluster(a=1), wrong])
    assert (done.returncode, "cuont" in done.stderr) == (2, True)


def test_older_rules_do_not_place_a_pod_whose_cluster_has_stored_its_claims():
    answer = ask("place", [*cluster(a=0), dumped(pod("p", **FROM_TEMPLATE))], "--rules=1.33")
    assert answer["placements"][0]["reason"] == "NotModelled"
