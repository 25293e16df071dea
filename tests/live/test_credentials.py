import base64
import json
import subprocess
import sys
import time

import pytest

from command import node, run
from lab.cluster import free_port, wait_for
from plane import LEASE, pod, thing


def test_a_rotated_token_file_is_read_again(plane):
    (plane.folder / "token").write_text("expired-secret\n")
    plane.add(node("n1"), pod("p"))
    berth = plane.start(kubeconfig=plane.kubeconfig({"tokenFile": "token"}))
    berth.await_log("status 401")
    (plane.folder / "token").write_text(plane.token + "\n")
    assert plane.await_node("p") == "n1"
    assert "expired-secret" not in berth.log()


def test_an_exec_plugin_is_asked_again_when_its_token_expires(plane):
    calls = plane.folder / "calls"
    status = {"token": plane.token, "expirationTimestamp": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
    script = f"import os; open({str(calls)!r}, 'a').write('x'); print(os.environ['ANSWER'])"
    plugin = {
        "apiVersion": "client.authentication.k8s.io/v1",
        "command": sys.executable,
        "args": ["-c", script],
        "env": [{"name": "ANSWER", "value": json.dumps({"status": status})}],
    }
    plane.add(node("n1"), pod("p"))
    plane.start(kubeconfig=plane.kubeconfig({"exec": plugin}))
    assert plane.await_node("p") == "n1"
    wait_for("a second call", lambda: len(calls.read_text()) > 1)


def test_a_slow_exec_plugin_holds_nothing_up_while_its_last_token_serves(plane):
    calls, released = plane.folder / "calls", plane.folder / "released"
    status = {"token": plane.token, "expirationTimestamp": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
    hang = f"while [ $(wc -l < {calls}) -gt 1 ] && [ ! -e {released} ]; do sleep 0.1; done"
    plugin = {
        "apiVersion": "client.authentication.k8s.io/v1",
        "command": "/bin/sh",
        "args": ["-c", f'echo >> {calls}; {hang}; echo "$ANSWER"'],
        "env": [{"name": "ANSWER", "value": json.dumps({"status": status})}],
    }
    plane.add(node("n1"))
    plane.start(kubeconfig=plane.kubeconfig({"exec": plugin}))
    try:
        wait_for("a second call", lambda: calls.exists() and len(calls.read_text()) > 1)
        plane.add(pod("p"))
        assert plane.await_node("p") == "n1"
    finally:
        released.touch()


def certified(plane, name):
    key, certificate = plane.folder / "client.key", plane.folder / "client.crt"
    authority = ["-CA", plane.cluster.client_ca_file, "-CAkey", plane.cluster.client_ca_file.with_suffix(".key")]
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-keyout", key, "-out", certificate]
    subprocess.run([*request, "-subj", f"/CN={name}", *authority], check=True, capture_output=True)
    user = {"client-certificate": certificate.name, "client-key-data": base64.b64encode(key.read_bytes()).decode()}
    return plane.kubeconfig(user)


def test_a_client_certificate(plane):
    plane.add(node("n1"), pod("p"))
    plane.start(kubeconfig=certified(plane, "system:serviceaccount:kube-system:berth"))
    assert plane.await_node("p") == "n1"


def test_kube_schedulers_own_role_is_enough(plane):
    def lease():
        return plane.api.call("GET", LEASE.removesuffix("berth") + "kube-scheduler")

    plane.never_logged.remove("forbidden")  # It has no right to PodGroups.
    theirs = thing("coordination.k8s.io/v1", "Lease", "kube-scheduler", spec={})
    theirs["metadata"].update(namespace="kube-system", labels={"owner": "platform"})
    ours = {"schedulerName": "default-scheduler"}
    plane.add(theirs, node("n1"), pod("low", "4", **ours))
    berth = plane.start("--scheduler-name=default-scheduler", kubeconfig=certified(plane, "system:kube-scheduler"))
    plane.await_node("low")
    first = lease()["spec"]
    wait_for("a renewal", lambda: lease()["spec"]["renewTime"] != first["renewTime"])
    plane.add(pod("urgent", "4", priorityClassName="high", **ours))
    plane.await_event("urgent", "Scheduled")
    assert (lease()["spec"]["acquireTime"], lease()["metadata"]["labels"]) == (
        first["acquireTime"],
        {"owner": "platform"},
    )
    assert berth.log().count("cannot read podgroups.scheduling.volcano.sh") == 1
    assert berth.stop() == 0
    assert lease()["spec"]["holderIdentity"] == ""


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (lambda plane: {"user": {"token": "wrong-secret"}}, "status 401"),
        (lambda plane: {}, "is forbidden"),
        (lambda plane: {"certificate-authority": str(plane.cluster.client_ca_file)}, "certificate"),
        (lambda plane: {"tls-server-name": "other.example.com"}, "certificate"),
        (lambda plane: {"port": free_port()}, "connect"),
        (lambda plane: {"user": {"exec": {"apiVersion": "v1", "command": "./absent"}}}, "cannot run"),
    ],
    ids=["token", "rights", "authority", "name", "port", "plugin"],
)
def test_a_cluster_that_cannot_be_read_exits_3(plane, settings, cause):
    done = run("place", "--kubeconfig", plane.kubeconfig(**settings(plane)))
    assert (done.returncode, done.stdout) == (3, "")
    assert cause in done.stderr
    assert "wrong-secret" not in done.stderr and plane.token not in done.stderr
