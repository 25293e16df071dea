"""The pods of Jobs, CronJobs and operators' resources. The node has 4 cpus, and each pod wants one."""

import pytest

from command import ask, dumped, node, nodes_of, pod, resource

TEMPLATE = {"spec": {**pod("")["spec"], "restartPolicy": "Never"}}
RAY = {
    "headGroupSpec": {"template": TEMPLATE},
    "workerGroupSpecs": [{"groupName": "a", "replicas": 1, "minReplicas": 2, "numOfHosts": 2, "template": TEMPLATE}],
}
REPLICAS = {"Master": {"template": TEMPLATE}, "Worker": {"replicas": 4, "template": TEMPLATE}}
JOB = {"parallelism": 5, "template": TEMPLATE}
JOBS = [{"name": "a", "replicas": 3, "template": {"spec": {**JOB, "parallelism": 2}}}]
GROUP = {"size": 3, "leaderTemplate": TEMPLATE, "workerTemplate": TEMPLATE}
TASKS = [{"name": "a", "replicas": 5, "template": TEMPLATE}]
ALL_OR_NONE = {"schedulingPolicy": {"minAvailable": 5}}

KINDS = [
    ("batch/v1", "Job", {**JOB, "suspend": True}, 4, 5),
    ("batch/v1", "CronJob", {"schedule": "@daily", "jobTemplate": {"spec": JOB}}, 4, 5),
    ("jobset.x-k8s.io/v1alpha2", "JobSet", {"replicatedJobs": JOBS}, 4, 6),
    ("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", {"replicas": 2, "leaderWorkerTemplate": GROUP}, 4, 6),
    ("batch.volcano.sh/v1alpha1", "Job", {"tasks": TASKS}, 0, 5),
    ("batch.volcano.sh/v1alpha1", "Job", {"tasks": TASKS, "minAvailable": 3}, 4, 5),
    ("kubeflow.org/v1", "PyTorchJob", {"pytorchReplicaSpecs": REPLICAS}, 4, 5),
    ("kubeflow.org/v1", "TFJob", {"tfReplicaSpecs": REPLICAS, "runPolicy": ALL_OR_NONE}, 0, 5),
    ("kubeflow.org/v2beta1", "MPIJob", {"mpiReplicaSpecs": REPLICAS}, 4, 5),
    ("ray.io/v1", "RayCluster", RAY, 4, 5),
    ("ray.io/v1", "RayJob", {"rayClusterSpec": RAY}, 4, 5),
    ("ray.io/v1", "RayService", {"rayClusterConfig": RAY}, 4, 5),
]


@pytest.mark.parametrize(("version", "kind", "spec", "placed", "made"), KINDS)
def test_a_manifest_makes_its_pods_and_a_dump_does_not(version, kind, spec, placed, made):
    manifest = resource(kind, "run", version, spec=spec)
    nodes = nodes_of(ask("place", [node("n1"), manifest]))
    assert (nodes.count("n1"), len(nodes)) == (placed, made)
    assert nodes_of(ask("place", [node("n1"), dumped(manifest)])) == []


def test_an_unknown_kind_with_a_pod_template_is_not_modelled():
    answer = ask("place", [node("n1"), resource("Trial", "run", "example.com/v1", spec={"a": [{"b": TEMPLATE}]})])
    assert (answer["exit"], [each["reason"] for each in answer["placements"]]) == (1, ["NotModelled"])


def test_a_job_that_is_given_again_is_one_more_run():
    done = dumped(resource("Job", "run", "batch/v1", spec={"template": TEMPLATE}))
    done["status"] = {"succeeded": 1, "conditions": [{"type": "Complete", "status": "True"}]}
    bigger = resource("Job", "run", "batch/v1", spec={"template": {"spec": pod("", "5")["spec"]}})
    assert nodes_of(ask("place", [node("n1"), done, bigger])) == [None]


def test_a_job_that_another_controller_manages_has_no_pods():
    managed = resource("Job", "run", "batch/v1", spec={**JOB, "managedBy": "kueue.x-k8s.io/multikueue"})
    assert nodes_of(ask("place", [node("n1"), managed])) == []
