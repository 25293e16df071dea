"""Which release's rules are used, and those after 1.34, which no recording covers."""

import pytest

from command import ask, node, nodes_of, pod, resource, run_on
from devices import CLASS, FROM_TEMPLATE, gpus, taken
from lab import device_objects as make


def of_version(name, version):
    made = node(name)
    made["status"]["nodeInfo"] = {"kubeletVersion": version}
    return made


@pytest.mark.parametrize(
    ("versions", "rules"),
    [([""], "1.34"), (["v1.32.3", "v1.33.4-eks-1"], "1.33"), (["v1.28.0"], "1.32"), (["v1.40.1+k3s1"], "1.37")],
)
def test_the_newest_kubelet_chooses(versions, rules):
    nodes = [of_version(f"n{index}", each) for index, each in enumerate(versions)]
    assert ask("place", nodes)["rules"] == rules
    assert ask("place", nodes, "--rules=1.35")["rules"] == "1.35"
    assert f"Kubernetes {rules}" in run_on("place", nodes).stdout


@pytest.mark.parametrize("rules", ["1.31", "1.38", "1.34.3", "latest", ""])
def test_unknown_rules_are_refused(rules):
    done = run_on("place", [node("a")], "--rules", rules)
    assert (done.returncode, "1.32 to 1.37" in done.stderr) == (2, True)


def scores(objects, rules, plugin):
    return ask("place", objects, "--scores", f"--rules={rules}")["placements"][0]["scores"]["plugins"].get(plugin)


def test_from_135_an_earlier_alternative_scores_higher():
    alternatives = [{"name": f"n{count}", "deviceClassName": "gpu", "count": count} for count in (2, 1)]
    wanted = make.template("gpus", {"requests": [{"name": "gpu", "firstAvailable": alternatives}]})
    objects = [CLASS, wanted, node("a"), gpus("a", 1), node("b"), gpus("b", 2), pod("p", **FROM_TEMPLATE)]
    assert [nodes_of(ask("place", objects, f"--rules={each}")) for each in ("1.34", "1.35")] == [["a"], ["b"]]
    assert scores(objects, "1.35", "DynamicResources") == [174, 200]


def test_from_135_an_incomplete_pool_serves_nobody():
    partial = gpus("a", 1)
    partial["spec"]["pool"]["resourceSliceCount"] = 2
    objects = [CLASS, make.template("gpus", make.gpus(1)), node("a"), partial, pod("p", **FROM_TEMPLATE)]
    assert [nodes_of(ask("place", objects, f"--rules={each}")) for each in ("1.34", "1.35")] == [["a"], [None]]


def test_from_136_a_node_must_declare_what_the_pod_needs():
    able = node("b")
    able["status"]["declaredFeatures"] = ["UserNamespacesHostNetworkSupport"]
    objects = [node("a"), able, pod("p", hostNetwork=True, hostUsers=False)]
    assert [nodes_of(ask("place", objects, f"--rules={each}")) for each in ("1.35", "1.36")] == [["a"], ["b"]]
    message = ask("place", [objects[0], objects[2]], "--rules=1.36")["placements"][0]["message"]
    assert "1 node(s) didn't match Pod's required features" in message


def test_from_136_a_class_serves_an_extended_resource_where_the_node_lists_none():
    serving = {**CLASS, "spec": {**CLASS["spec"], "extendedResourceName": "nvidia.com/gpu"}}
    with_plugin = node("b")
    with_plugin["status"]["allocatable"]["nvidia.com/gpu"] = "1"
    pods = [pod(f"p{index}") for index in range(4)]
    for each in pods:
        each["spec"]["containers"][0]["resources"]["limits"] = {"nvidia.com/gpu": "1"}
    objects = [serving, node("a"), gpus("a", 2), with_plugin, gpus("b", 5), *pods]
    assert nodes_of(ask("place", objects, "--rules=1.35")) == ["b", None, None, None]
    answer = ask("place", objects, "--rules=1.36", "--verify=4")
    assert (nodes_of(answer), taken(answer)) == (["a", "b", "a", None], ["a/gpu-0", "a/gpu-1"])
    assert answer["placements"][0]["devices"][0]["request"] == "container-0-request-1"
    assert "1 Insufficient nvidia.com/gpu, 1 cannot allocate all claims" in answer["placements"][3]["message"]
    assert nodes_of(ask("place", objects, "--rules=1.36", "--add-nodes=a=1")).count("a-new-0") == 1


def test_from_137_free_storage_scores():
    def storage(kind, name, **fields):
        return resource(kind, name, "storage.k8s.io/v1", **fields)

    def capacity(host, size):
        where = {"matchLabels": {"kubernetes.io/hostname": host}}
        return storage("CSIStorageCapacity", host, storageClassName="local", nodeTopology=where, capacity=size)

    wanted = {
        "storageClassName": "local",
        "accessModes": ["ReadWriteOnce"],
        "resources": {"requests": {"storage": "1Gi"}},
    }
    objects = [
        *(node("a"), capacity("a", "2Gi"), node("b"), capacity("b", "10Gi")),
        storage("CSIDriver", "disk", spec={"storageCapacity": True}),
        storage("StorageClass", "local", provisioner="disk", volumeBindingMode="WaitForFirstConsumer"),
        resource("PersistentVolumeClaim", "data", spec=wanted),
        pod("p", volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]),
    ]
    assert [nodes_of(ask("place", objects, f"--rules={each}")) for each in ("1.36", "1.37")] == [["a"], ["b"]]
    assert scores(objects, "1.37", "VolumeBinding") == [50, 90]


def test_from_137_the_message_is_silent_about_claims():
    message = ask("place", [node("a"), pod("p", "9")], "--rules=1.37")["placements"][0]["message"]
    assert message.startswith("0/1 nodes are available: 1 Insufficient cpu. preemption: ")
