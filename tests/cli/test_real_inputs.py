"""Dumps, support bundles and objects as other tools write them."""

import gzip
import json

import pytest
import yaml

from command import node, placements, pod, run, workload

# Only a reader that sees both nodes and the running pod sends web to n2.
NODES = [node("n1", "8"), node("n2")]
PODS = [pod("db", "7", nodeName="n1"), pod("web", "2")]
EVENTS = [{"apiVersion": "v1", "kind": "Event", "metadata": {"name": "e"}, "involvedObject": {"kind": "Pod"}}]
ANSWER = [("default/web", "n2")]


def typed_list(kind, objects, version="v1"):
    items = [{key: value for key, value in each.items() if key not in ("apiVersion", "kind")} for each in objects]
    return {"kind": f"{kind}List", "apiVersion": version, "metadata": {"resourceVersion": "7"}, "items": items}


def as_json(value, **options):
    return json.dumps(value, indent=4, **options).encode() + b"\n"


def as_yaml(value):
    return b"---\n" + yaml.safe_dump(value).encode()


def nodes_of(*arguments, **options):
    return [(each["pod"], each["node"]) for each in placements(*arguments, **options)]


def refusal(*arguments, **options):
    done = run("place", *arguments, **options)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def log_block(text, container="main"):
    name = f"logs for container {container} of pod default/db ====\n".encode()
    return b"==== START " + name + text + b"==== END " + name


def dump(write, log):
    lists = write(typed_list("Node", NODES)) + write(typed_list("Event", EVENTS))
    return lists + log_block(log) + log_block(b"", "sidecar") + write(typed_list("Pod", PODS)) + log_block(log)


LOGS = {
    "text": b"listening on :53\n",
    "no final newline": b'{"level": "info", "msg": "cut',
    "objects": as_json(pod("ghost")) + as_yaml(pod("ghost")) + b"...\n",
    "bytes": b"\0\xff\x1b[0m\r50%\r\n",
    "another log": log_block(b"inner\n", "other") + as_json(pod("ghost")),
    "larger than any object": b"0123456789abcde\n" * (17 << 16),
}


@pytest.mark.parametrize("write", [as_json, as_yaml])
@pytest.mark.parametrize("log", LOGS)
def test_cluster_info_dump(write, log):
    assert nodes_of("-f", "-", stdin=dump(write, LOGS[log])) == ANSWER


@pytest.mark.parametrize("write", [as_json, as_yaml])
def test_a_dump_saved_by_powershell(write):
    assert (
        nodes_of("-f", "-", stdin=dump(write, LOGS["text"]).decode().replace("\n", "\r\n").encode("utf-16")) == ANSWER
    )


@pytest.mark.parametrize("write", [as_json, as_yaml])
def test_a_dump_that_is_cut_within_a_log_is_refused(write):
    whole = dump(write, LOGS["text"])
    assert "log does not end" in refusal("-f", "-", stdin=whole[: whole.index(b":53")])


def test_lines_keep_their_numbers_after_a_log():
    before = dump(as_yaml, b"a\nb\n") + b"---\napiVersion: v1\n"
    line = before.count(b"\n") + 1
    assert f"standard input:{line}: pod: kind: must be spelt" in refusal("-f", "-", stdin=before + b"kind: pod\n")


def test_a_log_marker_within_an_object_is_only_text():
    settings = b"---\napiVersion: v1\nkind: ConfigMap\ndata:\n  a: |\n    " + log_block(b"").splitlines(True)[0]
    assert nodes_of("-f", "-", stdin=settings + dump(as_yaml, b"")) == ANSWER


@pytest.fixture
def bundle(tmp_path):
    (tmp_path / "default" / "db").mkdir(parents=True)
    (tmp_path / "nodes.json").write_bytes(as_json(typed_list("Node", NODES)))
    (tmp_path / "default" / "events.yaml").write_bytes(as_yaml(typed_list("Event", EVENTS)))
    (tmp_path / "default" / "jobs.yaml").write_text("apiVersion: batch/v1\nitems: null\nkind: JobList\n")
    (tmp_path / "default" / "pods.yaml").write_bytes(as_yaml(typed_list("Pod", PODS)))
    (tmp_path / "default" / "db" / "logs.txt").write_bytes(log_block(LOGS["objects"]))
    return tmp_path


OTHER_FILES = {
    "pods-errors.json": b'["pods is forbidden"]',
    "resources.json": as_json([{"kind": "APIResourceList", "apiVersion": "v1", "resources": [{"kind": "Pod"}]}]),
    "analysis.json": as_json([{"name": "check", "involvedObject": {"apiVersion": "v1", "kind": "Pod"}}]),
    "cluster_version.json": as_json({"info": {"major": "1"}}),
    "names.json": as_json({"items": ["a", "b"]}),
    "rules.json": b'{"data": "' + b"x" * (17 << 20) + b'"}',
    "cut.json": b'{"status": "success", "data": [',
    "null.json": b"null\n",
    "log.jsonl": b'{"level": "info"}\n' * 100,
    "._nodes.json": b"\0\5\x16\7\0\2\0\0Mac OS X",
    "Chart.yaml": b"apiVersion: v2\nname: shop\n",
    "values.yaml": b"kind: Deployment\nreplicas: 3\n",
    "notes.yaml": b"this: is: not: YAML\n",
    "error.yaml": b"the server could not find the requested resource\n",
}


@pytest.mark.parametrize("name", OTHER_FILES)
def test_other_content_is_skipped_in_a_folder(bundle, name):
    (bundle / name).write_bytes(OTHER_FILES[name])
    done = run("place", "-o", "json", "-R", "-f", bundle)
    assert [(each["pod"], each["node"]) for each in json.loads(done.stdout)["placements"]] == ANSWER
    assert done.stderr == f"warning: skipped, as there is no Kubernetes object in {bundle / name}\n"


@pytest.mark.parametrize("name", sorted(OTHER_FILES.keys() - {"null.json"}))
def test_other_content_is_refused_in_a_file_that_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(OTHER_FILES[name])
    assert name in refusal("-f", tmp_path / name)


def test_one_warning_covers_all_that_is_skipped(bundle):
    for index in range(30):
        (bundle / f"empty-{index:02}.yaml").touch()
    [warning] = run("place", "-R", "-f", bundle).stderr.splitlines()
    assert warning.endswith("empty-04.yaml and 25 more")


def test_a_folder_with_only_other_content_is_refused(tmp_path):
    (tmp_path / "a.json").write_text("[]")
    assert "file with a Kubernetes object" in refusal("-f", tmp_path)


WEB = yaml.safe_dump(workload("Deployment", "web", 1)).encode()
BROKEN_FILES = {
    "cut.json": as_json(typed_list("Pod", PODS))[:300],
    "cut-early.json": as_json(typed_list("Pod", PODS))[:14],
    "cut.json.gz": gzip.compress(as_json(typed_list("Pod", PODS)))[:-20],
    "cut.yaml": as_yaml(typed_list("Pod", PODS)).partition(b"kind: PodList")[0],
    "one-line.yaml": WEB.splitlines()[0],
    "one-word.yaml": b"apiVersion",
    "comma.json": as_json(PODS[0]).replace(b",", b"", 1),
    "no-kind.yaml": WEB.replace(b"kind:", b"knd:"),
    "no-kinds.json": as_json(typed_list("Pod", PODS)["items"]),
    "indent.yaml": WEB.replace(b"\nspec:", b"\n spec:"),
    "template.yaml": WEB.replace(b"replicas: 1", b"replicas: {{ .Values.replicas }}"),
    "stray-document.yaml": b"a: 1\n---\n" + WEB,
    "no-mark.yaml": WEB.decode().encode("utf-16-le"),
}


@pytest.mark.parametrize("name", BROKEN_FILES)
def test_a_broken_manifest_is_refused_even_in_a_folder(bundle, name):
    (bundle / name).write_bytes(BROKEN_FILES[name])
    assert name in refusal("-R", "-f", bundle)


def test_an_array_of_objects_is_read(bundle):
    (bundle / "default" / "pods.yaml").unlink()
    (bundle / "default" / "pods.json").write_bytes(as_json(PODS))
    assert nodes_of("-R", "-f", bundle) == ANSWER


@pytest.mark.parametrize("order", ["apiVersion items kind", "kind items apiVersion", "items kind apiVersion"])
def test_a_list_may_state_its_type_after_its_items(order):
    # The finished pods fill several blocks.
    finished = [{**pod(f"done-{index}"), "status": {"phase": "Succeeded"}} for index in range(2000)]
    lists = [
        typed_list("Node", NODES),
        typed_list("Pod", [PODS[0], *finished]),
        typed_list("Deployment", [workload("Deployment", "web", 1, "2")], "apps/v1"),
    ]
    text = b"".join(as_json({key: each[key] for key in order.split()}) for each in lists)
    assert [host for _, host in nodes_of("-f", "-", stdin=text)] == ["n2"]


def test_a_typed_list_needs_its_version():
    classes = {"kind": "StorageClassList", "items": [{"metadata": {"name": "fast"}}]}
    assert "apiVersion: is required" in refusal("-f", "-", stdin=as_json(classes))


@pytest.mark.parametrize("separator", ["\u2028", "\u2029", "\x85"])
@pytest.mark.parametrize("note", ["|\n        one\n        two@", "'two@'\n", "'@        one@@        two'\n"])
def test_unicode_line_breaks_as_kubectl_writes_them(separator, note):
    text = f"""apiVersion: v1
items:
- metadata:
    annotations:
      note: {note}    labels:
      disk: ssd
    name: a
  status:
    allocatable:
      cpu: "4"
      pods: "9"
    message: |
      one
      two@kind: NodeList
"""
    wants_ssd = as_yaml(pod("p", nodeSelector={"disk": "ssd"}))
    assert nodes_of("-f", "-", stdin=text.replace("@", separator).encode() + wants_ssd) == [("default/p", "a")]


def test_an_integer_past_64_bits_spoils_nothing_else():
    name = "18446744073709552000"
    extreme = pod(name, tolerations=[{"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 2**63 - 1}])
    extreme["schema"] = {"maximum": int(name), "minimum": -int(name)}
    assert nodes_of("-f", "-", stdin=as_json(node("n1")) + as_json(extreme)) == [(f"default/{name}", "n1")]


def test_a_whole_number_may_be_written_as_a_real():
    assert len(nodes_of("-f", "-", stdin=as_json(node("n1")) + as_json(workload("Deployment", "web", 3.0)))) == 3
    for replicas in (2.5, 1e30):
        assert "expected an integer" in refusal("-f", "-", stdin=as_json(workload("Deployment", "web", replicas)))
