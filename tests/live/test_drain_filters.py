"""berth's plan of a drain, against the real kubectl's dry run."""

import itertools
import re
import subprocess

from command import ask, node, owned, workload
from lab.cluster import binaries
from plane import pod

FLAGS = ["--force", "--ignore-daemonsets", "--delete-emptydir-data"]


def test_the_same_pods_block_and_the_same_are_evicted(plane):
    scratch = {"volumes": [{"name": "tmp", "emptyDir": {}}]}
    mirror = pod("mirror", "0", nodeName="n1")
    mirror["metadata"]["annotations"] = {"kubernetes.io/config.mirror": "x"}
    plane.add(node("n1"), node("n2"), workload("DaemonSet", "agent", nodeSelector={"never": "true"}), mirror)
    plane.add(
        owned("job", "n1", kind="Job"),
        owned("cache", "n1", kind="Job", **scratch),
        owned("agent", "n1", kind="DaemonSet", owner="agent", **scratch),
        owned("orphan", "n1", kind="DaemonSet", owner="gone"),
        pod("bare", nodeName="n1"),
        pod("bare-cache", nodeName="n1", **scratch),
        {**pod("done", nodeName="n1", **scratch), "status": {"phase": "Succeeded"}},
    )
    cluster = f"--kubeconfig={plane.cluster.kubeconfig}"
    for flags in (each for count in range(4) for each in itertools.combinations(FLAGS, count)):
        command = [
            binaries() / "kubectl",
            cluster,
            f"--cache-dir={plane.folder}",
            "drain",
            "n1",
            "--dry-run=server",
            *flags,
        ]
        real = subprocess.run(command, capture_output=True, text=True)
        errors = "\n".join(line for line in real.stderr.splitlines() if not line.startswith("Warning"))
        blocked = set(re.findall(r"default/[\w-]+", errors)) | (
            {"default/orphan"} if '"gone" not found' in errors else set()
        )
        evicted = set(re.findall(r"evicting pod (\S+)", real.stdout))
        ours = ask("drain", [], "n1", cluster, *flags)
        assert {each["pod"] for each in ours["blocked"]} == blocked, flags
        # Nothing replaces these two.
        assert {each["pod"] for each in ours["placements"]} == evicted - {"default/done", "default/orphan"}, flags
        assert bool(evicted) == (len(flags) == 3)
