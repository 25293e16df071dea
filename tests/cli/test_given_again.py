"""A manifest is given after a dump that already has its object. Nodes have 4 cpus."""

import pytest

from command import ask, by_name, dumped, node, nodes_of, owned, pod, run_on, workload

NODES = [node("n1"), node("n2")]


def revision(name, replicas, cpu):
    made = dumped(workload("ReplicaSet", "web", replicas, cpu))
    owner = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web", "controller": True}
    made["metadata"].update(name=name, ownerReferences=[owner])
    return made


def dump(kind, cpu="3"):
    """A workload with a pod on each node."""
    objects = [*NODES, dumped(workload(kind, "web", 2, cpu))]
    if kind != "Deployment":
        return objects + [owned(f"web-{index}", f"n{index + 1}", cpu, kind) for index in range(2)]
    pods = [owned(f"web-a-{index}", f"n{index + 1}", cpu, owner="web-a") for index in range(2)]
    return [*objects, revision("web-a", 2, cpu), *pods]


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet", "DaemonSet"])
@pytest.mark.parametrize("keeps_uid", [False, True])
def test_a_new_template_replaces_the_old_pods(kind, keeps_uid):
    def given(cpu):
        made = workload(kind, "web", 2, cpu)
        return [*dump(kind), dumped(made) if keeps_uid else made]

    assert nodes_of(ask("place", given("3"))) == []
    assert sorted(nodes_of(ask("place", given("1")))) == ["n1", "n2"]
    assert nodes_of(ask("place", given("5"))) == [None]


def test_going_back_to_an_old_revision_is_a_rollout_too():
    objects = [*dump("Deployment"), revision("web-old", 0, "5"), workload("Deployment", "web", 2, "5")]
    assert nodes_of(ask("place", objects)) == [None]


@pytest.mark.parametrize("question", [("drain", "n1"), ("sweep", "--by=kubernetes.io/hostname")])
def test_a_rollouts_pods_still_need_room_when_a_node_goes(question):
    verb, argument = question
    assert ask(verb, [*dump("Deployment", "1"), workload("Deployment", "web", 2, "2500m")], argument)["exit"] == 1
    assert ask(verb, [*dump("Deployment", "1"), workload("Deployment", "web", 2, "2")], argument)["exit"] == 0


def test_other_pending_pods_are_said_to_be_left_out():
    assert "leaves out the 1 pending pod" in run_on("drain", [*NODES, pod("new")], "n1").stderr


def test_a_manifest_without_replicas_keeps_the_clusters():
    assert len(nodes_of(ask("place", [*dump("Deployment"), workload("Deployment", "web", None, "1")]))) == 2


def test_a_dump_that_comes_after_the_manifest_is_pointed_out():
    done = run_on("place", [workload("Deployment", "web", 2, "5"), *dump("Deployment")])
    assert "give a dump before the manifests" in done.stderr


def test_a_bound_volume_stays_bound():
    def storage(kind, name, **fields):
        return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, **fields}

    common = {"storageClassName": "local", "accessModes": ["ReadWriteOnce"]}
    volume = storage("PersistentVolume", "v", spec={**common, "capacity": {"storage": "1Gi"}})
    taken = {**dumped(volume), "status": {"phase": "Bound"}}
    taken["spec"]["claimRef"] = {"namespace": "default", "name": "old"}
    waits = {"provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": "WaitForFirstConsumer"}
    app = [
        {**storage("StorageClass", "local", **waits), "apiVersion": "storage.k8s.io/v1"},
        volume,
        storage("PersistentVolumeClaim", "new", spec={**common, "resources": {"requests": {"storage": "1Gi"}}}),
        pod("p", volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "new"}}]),
    ]
    assert by_name(ask("place", [*NODES, *app]))["p"]["node"] == "n1"
    assert by_name(ask("place", [*NODES, taken, *app]))["p"]["node"] is None
