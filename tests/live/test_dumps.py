"""A cluster with real controllers gives one answer, whether it is read live or from either kind of dump."""

import os
import re
import subprocess
from pathlib import Path

from command import BUILD, EXAMPLE, ROOT, node, placements, run
from lab.cluster import Cluster, binaries, wait_for

# A folder of other manifests may stand in for the example.
MANIFESTS = Path(os.environ.get("BERTH_MANIFESTS", EXAMPLE / "shop.yaml"))
KINDS = ",".join(re.findall(r"kubectl get (\S+) -A -o json", (ROOT / "README.md").read_text()))


def test_dumps_and_the_live_cluster_agree(programs, tmp_path):
    with Cluster() as cluster:
        files = sorted(MANIFESTS.glob("*.yaml")) or [MANIFESTS]
        namespaces = {
            name for file in files for name in re.findall(r"\bnamespace: \"?([a-z][-a-z0-9]*)", file.read_text())
        }
        cluster.create_namespaces({"kind": "Namespace", "metadata": {"name": name}} for name in namespaces)
        labels = {"kubernetes.io/os": "linux"}
        cluster.load(
            [node(f"n{index}", "8", **labels, **{"topology.kubernetes.io/zone": f"z{index % 3}"}) for index in range(6)]
        )
        for file in files:
            # Webhooks have no server here, and objects of kinds that are not installed are refused.
            subprocess.run(
                [
                    binaries() / "kubectl",
                    f"--kubeconfig={cluster.kubeconfig}",
                    f"--cache-dir={tmp_path}",
                    "create",
                    "-f",
                    file,
                ],
                capture_output=True,
            )
            cluster.kubectl(
                "delete",
                "validatingwebhookconfigurations,mutatingwebhookconfigurations,apiservices",
                "-l",
                "!kube-aggregator.kubernetes.io/automanaged",
            )
        live = ["--kubeconfig", cluster.kubeconfig]
        wanted = len(placements(*live))
        cluster.start_controllers("deployment", "replicaset", "daemonset", "statefulset", "job", "disruption")
        scheduler = cluster.start_scheduler({})
        wait_for("some binds", lambda: len(placements(*live)) < wanted)
        scheduler.kill()
        cluster.kubectl("scale", "--all", "--replicas=12", "deployments", "-n", max(namespaces))
        cluster.process("kube-controller-manager").kill()

        answer = placements(*live)
        assert len(answer) > 3
        for form in ("json", "yaml"):
            (tmp_path / "dump").write_text(cluster.kubectl("get", KINDS, "-A", "-o", form))
            assert placements("-f", tmp_path / "dump") == answer

        # What the server adds to a template must not make the manifest that it came from look like a rollout.
        again = run("place", "-f", tmp_path / "dump", *(f"--filename={file}" for file in files))
        assert (again.returncode < 2, "new template" in again.stderr) == (True, False), again.stderr

        (tmp_path / "kubectl-berth").symlink_to(BUILD / "berth")
        plugin = subprocess.run(
            [binaries() / "kubectl", "berth", "place", *live], env={"PATH": tmp_path}, capture_output=True, text=True
        )
        assert f"of {len(answer)} pending pods" in plugin.stdout
