"""How berth reaches an API server, against a mock on loopback. In each case it does as kubectl does."""

import contextlib
import json
import os
import pty
import shutil
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from command import BUILD, node, pod, resource, run
from queues import queue

NO_PROXIES = {
    name: "" for stem in ("http", "https", "all", "no") for name in (f"{stem}_proxy", f"{stem}_proxy".upper())
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.paths.append(self.path)
        page = {"metadata": {"resourceVersion": "1"}, "items": [node("a")] if "/nodes" in self.path else []}
        is_optional = "podgroups" in self.path or "workloads" in self.path
        status, body = self.server.reply(self.path, page) or (404 if is_optional else 200, page)
        data = json.dumps(body).encode()
        self.wfile.write(b"HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%s" % (status, len(data), data))

    def do_CONNECT(self):
        self.server.paths.append(self.path)
        self.send_error(403)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_):
        """berth hangs up on what it no longer needs."""


@pytest.fixture
def server():
    with Server(("127.0.0.1", 0), Handler) as started:
        started.paths, started.reply = [], lambda path, page: None
        started.url = f"http://127.0.0.1:{started.server_port}"
        threading.Thread(target=started.serve_forever, args=[0.05], daemon=True).start()
        yield started
        started.shutdown()


@pytest.fixture
def kubeconfig(tmp_path):
    def write(url, user=None, **cluster):
        config = {
            "current-context": "c",
            "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
            "clusters": [{"name": "c", "cluster": {"server": url, **cluster}}],
            "users": [{"name": "u", "user": user or {}}],
        }
        (tmp_path / "kubeconfig").write_text(json.dumps(config))
        return f"--kubeconfig={tmp_path / 'kubeconfig'}"

    return write


def place(flag, *objects, env=None):
    stdin = "\n".join(map(json.dumps, objects or [pod("p")])).encode()
    return run("place", flag, "-f", "-", stdin=stdin, env={**NO_PROXIES, **(env or {})})


def test_a_missing_right_to_pod_groups_is_named_where_it_matters(server, kubeconfig):
    server.reply = lambda path, page: (403, {"message": "no right"}) if "x-k8s.io" in path else None
    member = pod("m")
    member["metadata"]["labels"] = {"scheduling.x-k8s.io/pod-group": "g"}
    assert (
        "cannot read podgroups.scheduling.x-k8s.io (status 403: no right)"
        in place(kubeconfig(server.url), member).stderr
    )
    assert "podgroups" not in place(kubeconfig(server.url)).stderr


def test_a_missing_right_to_kueues_workloads_is_named_where_queues_are_enforced(server, kubeconfig):
    server.reply = lambda path, page: (
        (403, {"message": "no right"}) if "kueue" in path and "workloads" in path else None
    )
    warning = "cannot read workloads.kueue.x-k8s.io (status 403: no right)"
    assert warning in place(kubeconfig(server.url), *queue("q", 1), pod("p")).stderr
    assert warning not in place(kubeconfig(server.url)).stderr


def test_a_broken_optional_kind_is_a_warning(server, kubeconfig):
    server.reply = lambda path, page: (500, {"message": "dead webhook"}) if "volcano" in path else None
    done = place(kubeconfig(server.url))
    assert done.returncode == 0
    assert "dead webhook" in done.stderr


def test_a_list_whose_token_has_expired_is_made_without_pages(server, kubeconfig):
    def expire(path, page):
        if "/pods?" in path and "limit=" in path:
            return (
                (410, {})
                if "continue=" in path
                else (200, {**page, "metadata": {"resourceVersion": "1", "continue": "x"}})
            )

    server.reply = expire
    assert place(kubeconfig(server.url)).returncode == 0
    assert sum("continue=" in path for path in server.paths) == 1


def test_pages_are_tried_again_if_the_whole_list_fails(server, kubeconfig):
    def expire_once(path, page):
        if "/pods?" not in path:
            return None
        if "continue=" in path or "limit=" not in path:
            return (410 if "continue=" in path else 504), {}
        is_first = not any("continue=" in each for each in server.paths)
        return 200, {**page, "metadata": {"resourceVersion": "1", "continue": "x" if is_first else ""}}

    server.reply = expire_once
    assert place(kubeconfig(server.url)).returncode == 0


def test_a_workloads_groups_are_read(server, kubeconfig):
    workload = resource(
        "Workload",
        "w",
        "scheduling.k8s.io/v1alpha1",
        spec={"podGroups": [{"name": "g", "policy": {"gang": {"minCount": 2}}}]},
    )
    workload["metadata"]["namespace"] = "default"
    server.reply = lambda path, page: (200, {**page, "items": [workload]}) if "workloads" in path else None
    done = place(kubeconfig(server.url), *(pod(name, "3", workloadRef={"name": "w", "podGroup": "g"}) for name in "pq"))
    assert "gang w/g needs 2 pods" in done.stdout


# A name under .localhost always resolves to loopback, and is not one that Go exempts from proxies.
@pytest.mark.parametrize(
    ("variables", "host", "is_proxied"),
    [
        ({"HTTPS_PROXY": 1}, "api.corp.localhost", True),
        ({"https_proxy": 1, "NO_PROXY": "kubernetes"}, "api.corp.localhost", True),
        (
            {"HTTPS_PROXY": 1, "NO_PROXY": "orp.localhost,.api.corp.localhost,api.corp.localhost:2"},
            "api.corp.localhost",
            True,
        ),
        ({"HTTPS_PROXY": 1, "NO_PROXY": "other, Corp.localhost"}, "api.corp.localhost", False),
        ({"HTTPS_PROXY": 1, "no_proxy": "*.corp.localhost"}, "api.corp.localhost", False),
        ({"HTTPS_PROXY": 1, "NO_PROXY": "*"}, "api.corp.localhost", False),
        ({"HTTPS_PROXY": 1}, "127.0.0.1", False),
        ({"ALL_PROXY": 1, "HTTP_PROXY": 1}, "api.corp.localhost", False),
    ],
)
def test_the_environments_proxy_is_chosen_by_the_real_host(server, kubeconfig, variables, host, is_proxied):
    env = {name: server.url if value == 1 else value for name, value in variables.items()}
    with socket.create_server(("127.0.0.1", 0)) as closed:
        port = closed.getsockname()[1]
    assert place(kubeconfig(f"https://{host}:{port}", **{"tls-server-name": "kubernetes"}), env=env).returncode == 3
    assert set(server.paths) == ({f"{host}:{port}"} if is_proxied else set())


def test_a_socks_proxy_is_given_the_name(kubeconfig):
    asked = []

    def refuse(listener):
        with contextlib.suppress(OSError):
            while True:
                with listener.accept()[0] as client:
                    client.recv(99)
                    client.sendall(b"\5\0")
                    asked.append(client.recv(300))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=refuse, args=[listener], daemon=True).start()
        proxy = f"socks5://127.0.0.1:{listener.getsockname()[1]}"
        assert place(kubeconfig("https://bastion.localhost:1", **{"proxy-url": proxy})).returncode == 3
    assert b"bastion.localhost" in asked[0]


@pytest.mark.parametrize(("mode", "is_interactive"), [("Always", True), ("IfAvailable", True), ("Never", False)])
def test_an_exec_plugin_gets_the_terminal_and_its_config(kubeconfig, tmp_path, mode, is_interactive):
    script = f'test -t 0; echo "[$?, $KUBERNETES_EXEC_INFO]" > {tmp_path}/seen'
    plugin = {
        "apiVersion": "v1",
        "command": "sh",
        "args": ["-c", script],
        "interactiveMode": mode,
        "provideClusterInfo": True,
    }
    extensions = [{"name": "client.authentication.k8s.io/exec", "extension": {"audience": "prod"}}]
    flag = kubeconfig("https://127.0.0.1:1", {"exec": plugin}, extensions=extensions)
    ends = pty.openpty()
    subprocess.run([BUILD / "berth", "place", flag], stdin=ends[1], capture_output=True, timeout=60)
    for end in ends:
        os.close(end)
    lacks_terminal, request = json.loads((tmp_path / "seen").read_text())
    assert (not lacks_terminal, request["spec"]["interactive"]) == (is_interactive, is_interactive)
    assert request["spec"]["cluster"]["config"] == {"audience": "prod"}
    assert ("is not a terminal" in place(flag).stderr) == (mode == "Always")


def test_probes_with_no_host_serve_both_ip_versions(kubeconfig):
    """In a network of its own, which has only loopback."""
    is_private = ["unshare", "--map-root-user", "--net"]
    if (
        not shutil.which("ip")
        or subprocess.run([*is_private, "sh", "-c", "ip link set lo up; ip -6 a | grep -q ::1"]).returncode
    ):
        pytest.skip("it needs a network namespace with IPv6")
    fetch = "curl -gs --noproxy '*' --retry 20 --retry-connrefused --retry-delay 1"
    script = f'ip link set lo up; "$@" & {fetch} http://[::1]:10251/healthz http://127.0.0.1:10251/healthz; kill $!'
    berth = [BUILD / "berth", "run", kubeconfig("http://127.0.0.1:1"), "--metrics-address=:10251"]
    assert (
        subprocess.run([*is_private, "sh", "-c", script, "sh", *berth], capture_output=True, timeout=60).stdout
        == b"ok\nok\n"
    )
