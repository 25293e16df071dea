"""Files as people save them give the clean file's answer."""

import gzip
import json

import pytest
import yaml

from command import EXAMPLE, placements, run

TEXT = (EXAMPLE / "cluster.yaml").read_text() + "---\n" + (EXAMPLE / "shop.yaml").read_text()
CLUSTER, *WORKLOADS = yaml.safe_load_all(TEXT)
OBJECTS = json.loads(json.dumps([*CLUSTER["items"], *WORKLOADS]))
LIST = {"apiVersion": "v1", "items": OBJECTS, "kind": "List"}
CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: |\n    ---\n    [\n"
KNATIVE = {
    "apiVersion": "serving.knative.dev/v1",
    "kind": "Service",
    "metadata": {"name": "k"},
    "spec": {"selector": 1},
}


def typed_node_list():
    nodes = [{key: each[key] for key in each.keys() - {"kind", "apiVersion"}} for each in OBJECTS[:6]]
    return "".join(map(json.dumps, [{"kind": "NodeList", "apiVersion": "v1", "items": nodes}, *OBJECTS[6:]]))


FORMS = {
    "json list": json.dumps(LIST, indent=4).encode(),
    "yaml list": yaml.safe_dump(LIST).encode(),
    "json lines": "\n".join(map(json.dumps, OBJECTS)).encode(),
    "json between separators": "\n---\n".join(map(json.dumps, OBJECTS)).encode(),
    "typed list": typed_node_list().encode(),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "joined files with marks": "\n---\n\ufeff".join(map(yaml.safe_dump, OBJECTS)).encode(),
    "utf-16": json.dumps(LIST).encode("utf-16"),
    "gzip": gzip.compress(TEXT.encode()),
    "powershell": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "no items": f"{TEXT}---\napiVersion: v1\nitems: null\nkind: List\n".encode(),
    "null fields": TEXT.replace(
        "      containers:", "      affinity: null\n      nodeSelector:\n      containers:"
    ).encode(),
    "a bare =": f"{TEXT}---\napiVersion: v1\nkind: ConfigMap\ndata:\n  signs:\n  - =\n".encode(),
    "empty documents": f"---\n# Source: chart/empty.yaml\n---\n{TEXT}---\n".encode(),
    "a kind of another group": f"{TEXT}---\n{json.dumps(KNATIVE)}".encode(),
    "a separator in a block scalar": f"{TEXT}---\n{CONFIG_MAP}".encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_gives_the_clean_answer(form, example_answer):
    assert placements("-f", "-", stdin=FORMS[form]) == example_answer


@pytest.mark.parametrize("form", ["json list", "utf-16", "gzip", "yaml list"])
def test_a_file_cut_short_is_refused(form):
    whole = FORMS[form]
    for length in (len(whole) // 2, len(whole) - (11 if form == "yaml list" else 1)):
        done = run("place", "-f", "-", stdin=whole[:length])
        assert (done.returncode, done.stdout) == (2, "")


def test_subfolders_are_read_only_with_recursive(tmp_path, example_answer):
    (tmp_path / "apps").mkdir()
    (tmp_path / "cluster.json").write_text(json.dumps(CLUSTER))
    (tmp_path / "apps" / "shop.yml").write_text(yaml.safe_dump_all(WORKLOADS))
    assert placements("-f", tmp_path) == []
    assert placements("-f", tmp_path, "-R") == example_answer
