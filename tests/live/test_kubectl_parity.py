"""berth reads the kubeconfigs that kubectl reads, and the dumps that it writes."""

import base64
import json

import pytest

from command import node, placements, run
from plane import pod


def edited_kubeconfig(plane, edit, suffix=""):
    config = json.loads(plane.cluster.kubeconfig.read_text())
    edit(**{kind: config[f"{kind}s"][0][kind] for kind in ("cluster", "user", "context")})
    path = plane.folder / "kubeconfig"
    path.write_text(json.dumps(config) + suffix)
    return path


@pytest.mark.parametrize(
    ("in_context", "flags", "chosen"),
    [("shop", [], "shop"), ("shop", ["-n", "default"], "default"), ("", [], "default")],
)
def test_objects_that_name_no_namespace_go_to_the_contexts(plane, in_context, flags, chosen):
    plane.add(node("n1"))
    kubeconfig = edited_kubeconfig(plane, lambda context, **_: context.update(namespace=in_context))
    arguments, manifest = ["--kubeconfig", kubeconfig, "-f", "-", *flags], json.dumps(pod("web")).encode()
    assert [each["pod"] for each in placements(*arguments, stdin=manifest)] == [f"{chosen}/web"]
    assert f"{chosen}/web" in run("explain", "web", *arguments, stdin=manifest).stdout


@pytest.mark.parametrize(
    ("edit", "suffix"),
    [
        (lambda user, **_: user.update({"as": "", "as-groups": [], "username": ""}), ""),
        (lambda user, **_: user.update(tokenFile="absent"), ""),
        (lambda cluster, **_: cluster.update(server=cluster["server"].replace("https", "HTTPS")), ""),
        (lambda **_: None, "\n---\n"),
    ],
    ids=["blank fields", "missing token file", "scheme in capitals", "final separator"],
)
def test_a_kubeconfig_that_kubectl_accepts(plane, edit, suffix):
    plane.add(node("n1"), pod("p"))
    assert [each["node"] for each in placements("--kubeconfig", edited_kubeconfig(plane, edit, suffix))] == ["n1"]


def test_an_exec_plugin_is_told_of_the_cluster(plane):
    told = plane.folder / "told"
    plugin = {
        "apiVersion": "client.authentication.k8s.io/v1",
        "command": "/bin/sh",
        "args": ["-c", f'printf %s "$KUBERNETES_EXEC_INFO" > {told}; echo "$ANSWER"'],
        "env": [{"name": "ANSWER", "value": json.dumps({"status": {"token": plane.cluster.token}})}],
        "provideClusterInfo": True,
    }
    placements("--kubeconfig", plane.kubeconfig({"exec": plugin}))
    request = json.loads(told.read_text())
    cluster = request["spec"]["cluster"]
    assert (request["kind"], request["apiVersion"]) == ("ExecCredential", plugin["apiVersion"])
    assert cluster["server"] == f"https://127.0.0.1:{plane.cluster.port}"
    assert base64.b64decode(cluster["certificate-authority-data"]) == plane.cluster.ca_file.read_bytes()


@pytest.mark.parametrize("form", ["json", "yaml"])
def test_cluster_info_dump_gives_the_live_answer(plane, form):
    running = pod("db", "7", nodeName="n1")
    running["metadata"]["annotations"] = {"a": "one\u2029", "b": "\u2028one\u2028two", "c": "one\ntwo\u2028"}
    plane.add(node("n1", "8"), node("n2"), running, pod("web", "2"))
    answer = placements("--kubeconfig", plane.cluster.kubeconfig)
    assert [(each["pod"], each["node"]) for each in answer] == [("default/web", "n2")]

    dump = ["cluster-info", "dump", "-A", "-o", form]
    text = plane.cluster.kubectl(*dump)
    assert "==== START logs" in text
    assert placements("-f", "-", stdin=text.encode()) == answer
    plane.cluster.kubectl(*dump, "--output-directory", plane.folder / "dump")
    assert placements("-R", "-f", plane.folder / "dump") == answer
