"""Extenders, against a real HTTP server on loopback."""

import json
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from command import node, place_objects, pod, run

NODES = [node("n1"), node("n2"), node("n3")]
FULL = [*NODES, *(pod(f"old-{name}", "4", nodeName=name) for name in ("n1", "n2", "n3"))]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, request))
        if self.path.startswith("/moved/"):
            self.send_response(307)
            self.send_header("Location", self.path.removeprefix("/moved"))
            return self.end_headers()
        reply = self.server.replies[self.path.rsplit("/", 1)[1]]
        reply = reply(request) if callable(reply) else reply
        body = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Extender(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.scheme, self.requests, self.replies = folder, "http", [], {}

    def handle_error(self, *_):
        """berth hangs up on a server that is slow, or not trusted."""

    def config(self, **fields):
        verbs = {f"{verb}Verb": verb for verb in self.replies}
        entry = {"urlPrefix": f"{self.scheme}://127.0.0.1:{self.server_port}/api/", "weight": 1, **verbs, **fields}
        path = self.folder / "config.json"
        kind = {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration"}
        path.write_text(json.dumps({**kind, "extenders": [entry]}))
        return path

    def place(self, objects, *flags, **fields):
        return place_objects(objects, "--config", self.config(**fields), "--call-extenders", *flags)


@pytest.fixture
def extender(tmp_path):
    with Extender(tmp_path) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_is_called_only_when_asked(extender):
    extender.replies["filter"] = {"NodeNames": ["n1"]}
    [answer] = place_objects([*NODES, pod("p")], "--config", extender.config())
    assert (answer["node"], answer["reason"], extender.requests) == (None, "NotModelled", [])


def test_a_redirect_is_followed(extender):
    extender.replies["filter"] = {"NodeNames": ["n2"]}
    moved = f"http://127.0.0.1:{extender.server_port}/moved/api"
    assert extender.place([*NODES, pod("p")], urlPrefix=moved, nodeCacheCapable=True)[0]["node"] == "n2"


def test_filter_gets_whole_objects(extender):
    extender.replies["filter"] = lambda request: {"nodes": {"items": request["Nodes"]["items"][1:]}}
    assert extender.place([*NODES, pod("p", hostname="kept")])[0]["node"] == "n2"
    [(path, request)] = extender.requests
    assert (path, request["NodeNames"], request["Nodes"]["items"]) == ("/api/filter", None, NODES)
    assert (request["Pod"]["metadata"]["namespace"], request["Pod"]["spec"]["hostname"]) == ("default", "kept")


def test_added_nodes_go_under_their_own_names(extender):
    extender.replies["filter"] = lambda request: {"Nodes": request["Nodes"]}
    assert (
        extender.place([node("a"), pod("old", "4", nodeName="a"), pod("p")], "--add-nodes", "a=2")[0]["node"]
        == "a-new-0"
    )
    assert extender.requests[0][1]["Nodes"]["items"] == [node("a-new-0"), node("a-new-1")]


def test_a_node_cache_gets_only_feasible_names(extender):
    extender.replies["filter"] = {
        "NodeNames": [],
        "FailedNodes": {"n1": "busy"},
        "FailedAndUnresolvableNodes": {"n2": "no FPGA"},
    }
    [answer] = extender.place([*NODES, node("n0", "0"), pod("p")], nodeCacheCapable=True)
    assert extender.requests[0][1]["NodeNames"] == ["n1", "n2", "n3"]
    assert answer["message"] == (
        "0/4 nodes are available: 1 Insufficient cpu, 1 busy, 1 no FPGA. no new claims to deallocate, preemption: "
        "0/4 nodes are available: 1 No preemption victims found for incoming pod, "
        "3 Preemption is not helpful for scheduling."
    )


def test_only_managed_resources_call_it(extender):
    extender.replies["filter"] = {"NodeNames": ["n3"]}
    special = pod("special")
    special["spec"]["containers"][0]["resources"]["limits"] = {"example.com/fpga": 1}
    managed = [{"name": "example.com/fpga", "ignoredByScheduler": True}]
    answers = extender.place([*NODES, pod("plain"), special], nodeCacheCapable=True, managedResources=managed)
    assert ([each["node"] for each in answers], len(extender.requests)) == (["n1", "n3"], 1)


@pytest.mark.parametrize(("weight", "winner"), [(1, "n1"), (9, "n2")])
def test_scores_are_weighted(extender, weight, winner):
    extender.replies["prioritize"] = [{"Host": "n2", "Score": 1}, {"Host": "unknown", "Score": 10}]
    [answer] = extender.place([*NODES, pod("old", "2", nodeName="n2"), pod("p")], "--scores", weight=weight)
    assert (answer["node"], answer["scores"]["plugins"]["Extenders"]) == (winner, [0, 10 * weight, 0])
    assert len(extender.requests) == 1


def test_preempt_narrows_the_candidates(extender):
    extender.replies["preempt"] = lambda request: {
        "NodeNameToMetaVictims": {"n3": request["NodeNameToMetaVictims"]["n3"]}
    }
    [answer] = extender.place([*FULL, pod("p", priority=1)], nodeCacheCapable=True)
    assert (answer["node"], answer["victims"]) == ("n3", ["default/old-n3"])


def test_preempt_may_refuse_them_all(extender):
    extender.replies["preempt"] = {"NodeNameToMetaVictims": {}}
    [answer] = extender.place([*FULL, pod("p", priority=1)])
    assert answer["message"].endswith("preemption: no candidate node for preemption")
    assert extender.requests[0][1]["NodeNameToVictims"]["n2"]["Pods"][0]["metadata"]["name"] == "old-n2"


def test_nothing_is_evicted_for_a_node_that_the_filter_rejects(extender):
    extender.replies["filter"] = lambda request: {"NodeNames": [name for name in request["NodeNames"] if name != "n1"]}
    [answer] = extender.place([*FULL, pod("p", priority=1)], nodeCacheCapable=True)
    assert (answer["node"], answer["victims"]) == ("n2", ["default/old-n2"])


FAULTS = {
    "slow": (lambda _: threading.Event().wait(30), "Timeout was reached"),
    "failing": (500, "status 500"),
    "refusing": ({"Error": "out of order"}, "out of order"),
    "no JSON": (b"<html>", "not of the expected form"),
    "wrong type": ({"NodeNames": "n1"}, "not of the expected form"),
    "unknown node": ({"NodeNames": ["n9"]}, '"n9", which was not offered'),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_the_pod_unless_it_is_ignorable(extender, fault):
    extender.replies["filter"], cause = FAULTS[fault]
    fields = {"nodeCacheCapable": True, "httpTimeout": "200ms" if fault == "slow" else "30s"}
    [answer] = extender.place([*NODES, pod("p")], **fields)
    assert (answer["node"], answer["reason"]) == (None, "SchedulerError")
    assert cause in answer["message"]

    config = extender.config(**fields, ignorable=True)
    done = run(
        "place",
        "-f",
        "-",
        "--config",
        config,
        "--call-extenders",
        stdin=json.dumps({"items": [*NODES, pod("p")]}).encode(),
    )
    assert done.returncode == 0
    assert cause in done.stderr


def test_https_is_verified(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subprocess.run(
        [
            *["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=extender.test"],
            "-keyout",
            key,
            "-out",
            certificate,
        ],
        check=True,
        capture_output=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with Extender(tmp_path) as server:
        server.socket, server.scheme = context.wrap_socket(server.socket, server_side=True), "https"
        server.replies["filter"] = {"NodeNames": ["n2"]}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def node_with(**tls):
            return server.place([*NODES, pod("p")], nodeCacheCapable=True, tlsConfig=tls)[0]["node"]

        assert node_with() is None
        assert node_with(caFile=str(certificate)) is None
        assert node_with(caFile=str(certificate), serverName="extender.test") == "n2"
        assert node_with(insecure=True) == "n2"
        server.shutdown()


def stateful_set(**spec):
    spec = {"selector": {"matchLabels": {"app": "db"}}, **spec}
    return {"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "db"}, "spec": spec}


def test_a_stateful_pod_is_sent_with_its_claims(extender):
    extender.replies["filter"] = {"NodeNames": ["n1"]}
    template = {"metadata": {"labels": {"app": "db"}}, "spec": pod("db")["spec"]}
    claims = [{"metadata": {"name": "data"}, "spec": {"storageClassName": "disk"}}]
    disk = {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "disk"}}
    disk |= {"provisioner": "csi", "volumeBindingMode": "WaitForFirstConsumer"}
    extender.place([*NODES, disk, stateful_set(template=template, volumeClaimTemplates=claims)], nodeCacheCapable=True)
    [(_, request)] = extender.requests
    assert request["Pod"]["spec"]["volumes"] == [{"name": "data", "persistentVolumeClaim": {"claimName": "data-db-0"}}]


def test_a_workload_without_a_template_is_refused(extender):
    extender.replies["filter"] = {}
    objects = json.dumps(stateful_set()).encode()
    done = run("place", "-f", "-", "--config", extender.config(), "--call-extenders", stdin=objects)
    assert (done.returncode, "spec.template.spec.containers" in done.stderr) == (2, True)


def test_an_error_frees_the_nominated_node(extender):
    extender.replies["filter"] = lambda request: 500 if request["Pod"]["metadata"]["name"] == "a" else request
    nominee = {**pod("a", "4"), "status": {"nominatedNodeName": "n1"}}
    answers = extender.place([node("n1"), nominee, pod("b", "4")], "--scores")
    assert [each["node"] for each in answers] == [None, "n1"]
