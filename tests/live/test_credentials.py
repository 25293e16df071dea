import base64
import json
import subprocess
import sys
import time

import pytest

from command import node, run
from lab.cluster import free_port, wait_for
from plane import pod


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


def test_a_client_certificate(plane):
    key, certificate = plane.folder / "client.key", plane.folder / "client.crt"
    authority = ["-CA", plane.cluster.client_ca_file, "-CAkey", plane.cluster.client_ca_file.with_suffix(".key")]
    subject = ["-subj", "/CN=system:serviceaccount:kube-system:berth"]
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-keyout", key, "-out", certificate]
    subprocess.run([*request, *subject, *authority], check=True, capture_output=True)
    user = {"client-certificate": certificate.name, "client-key-data": base64.b64encode(key.read_bytes()).decode()}
    plane.add(node("n1"), pod("p"))
    plane.start(kubeconfig=plane.kubeconfig(user))
    assert plane.await_node("p") == "n1"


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
