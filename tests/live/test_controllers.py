"""The pods that berth makes of workloads, against those of the real kube-controller-manager."""

import json
import subprocess
from pathlib import Path

from command import BUILD
from lab.cluster import Cluster, wait_for

HERE = Path(__file__).parent
BERTH = BUILD / "berth_made_pods"
# Their values are hashes and uids, so only the keys can agree.
OPAQUE = {"pod-template-hash", "controller-revision-hash", "controller-uid", "batch.kubernetes.io/controller-uid"}
CONTROLLERS = "deployment,replicaset,replicationcontroller,daemonset,statefulset,job,ephemeral-volume"


def made_by_berth(path):
    """One outline for each pending pod, from berth's own model."""
    pods = [json.loads(line) for line in subprocess.check_output([BERTH, path]).splitlines()]
    for pod in pods:
        name = pod.pop("name")
        pod["labels"] = {key: None if key in OPAQUE else value for key, value in pod["labels"].items()}
        pod["claims"] = sorted([claim.replace(name, "POD"), *rest] for claim, *rest in pod["claims"])
    return sorted(json.dumps(pod, sort_keys=True) for pod in pods)


def test_berth_makes_the_same_pods(programs, tmp_path):
    # A suspended Job in a manifest is tried as one run, but one in a cluster makes no pod.
    expected = [each for each in made_by_berth(HERE / "workloads.yaml") if "suspended" not in each]
    assert len(expected) == 13
    dump = tmp_path / "dump.json"
    with Cluster() as cluster:
        cluster.kubectl("create", "-f", HERE / "workloads.yaml")
        cluster.start_controllers(*CONTROLLERS.split(","))

        def save(kinds):
            dump.write_text(cluster.kubectl("get", kinds, "-o", "json"))
            return json.loads(dump.read_text())["items"]

        wait_for("13 pods and 3 claims", lambda: len(save("pods,pvc")) >= 16)
        save("pods,pvc,storageclasses")
        assert made_by_berth(dump) == expected
        # With their workloads in the dump too, no more pods are made.
        save("nodes,pods,pvc,storageclasses,deployments,replicasets,rc,daemonsets,statefulsets,jobs")
        assert made_by_berth(dump) == expected
