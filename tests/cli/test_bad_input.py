import gzip
import json
import os
import pty
import subprocess

import pytest

from command import BUILD, EXAMPLE, node, pod, run, run_on, workload

MIB = 1 << 20
LAUGHS = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 8}x]\n" for n in range(1, 20))
EXCESSES = {
    "yaml nesting": (lambda: b"a: " + b"[" * 100_000, "nested deeper"),
    "json nesting": (lambda: b'{"a":' * 100_000 + b"1" + b"}" * 100_000, "too deep"),
    "aliases": (lambda: LAUGHS.encode(), "aliases expand past"),
    "json object": (lambda: b'{"a":"' + b"x" * 70 * MIB + b'"}', "larger than the limit of 16 MiB"),
    "yaml object": (lambda: b"a: " + b"x" * 17 * MIB, "larger than the limit of 16 MiB"),
    "gzip": (lambda: gzip.compress(b"#\n" * 5 * MIB) * 1000, "expands more than"),
    "replicas": (lambda: json.dumps(workload("Deployment", "web", 2_000_000_000)).encode(), "would pass the limit"),
    "not text": (lambda: "kind: Pod".encode("utf-16-le"), "is not text"),
    "zeros at the end": (lambda: b"# comment\n" * MIB + bytes(100), "is not text"),
}


@pytest.mark.parametrize("excess", EXCESSES)
def test_past_a_limit_it_refuses_in_little_memory(excess, tmp_path):
    make, message = EXCESSES[excess]
    (tmp_path / "input").write_bytes(make())
    done = subprocess.run(
        ["time", "--format=%M", BUILD / "berth", "place", "-f", tmp_path / "input"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert int(done.stderr.split()[-1]) < 200_000 or "sanitize" in BUILD.name


def test_an_empty_file_is_pointed_out():
    assert run("place", "-f", EXAMPLE, "-f", "-", stdin=b"# nothing\n").stderr == "warning: standard input: is empty\n"


def test_an_error_whose_line_cannot_be_found_is_still_an_input_error():
    done = run("place", "-f", "-", stdin=b"apiVersion: v1\nitems:\nkinnullist\n?")
    assert done.returncode == 2
    assert "standard input:1: kind: is required" in done.stderr


def test_sums_do_not_overflow():
    huge = [pod(f"p{index}", "9223372036854775807", nodeName="n1") for index in range(8)]
    done = run_on("place", [node("n1"), *huge, pod("new")])
    assert done.returncode == 2
    assert "add up past the limit" in done.stderr


def test_a_slip_is_named_with_its_line_and_the_right_spelling():
    text = """apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  nodeSelector: {disk: ssd}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      afinity: {}
      hostPID: true
      containers: [{name: main, resources: {Request: {cpu: 1}}}]
"""
    warnings = run("place", "-f", EXAMPLE / "cluster.yaml", "-f", "-", stdin=text.encode()).stderr.splitlines()
    assert [line.removeprefix("warning: standard input:") for line in warnings] == [
        '10: Deployment web: spec.template.spec.afinity: is ignored; did you mean "affinity"?',
        '12: Deployment web: spec.template.spec.containers[0].resources.Request: is ignored; did you mean "requests"?',
        "5: Deployment web: spec.nodeSelector: is ignored; it belongs in spec.template.spec",
    ]


def test_kinds_that_make_unseen_pods_are_named_and_secrets_are_not_shown():
    def thing(version, kind, **fields):
        return {"apiVersion": version, "kind": kind, "metadata": {"name": "x"}, **fields}

    objects = [
        thing("monitoring.coreos.com/v1", "Prometheus", spec={"replicas": 2}),
        thing("cert-manager.io/v1", "Issuer", spec="anything"),
        thing("v1", "Secret", stringData={"password": "hunter2"}, spec=1),
    ]
    done = run_on("place", [node("n1"), pod("p", nodeName="n1"), *objects], "-v", "4")
    assert "the future pods of Prometheus x are not counted" in done.stderr
    assert "hunter2" not in done.stdout + done.stderr


@pytest.mark.parametrize("value", ["*hunter2", '"hunter2', "{hunter2", '"\\hunter2"', "!hunter2!x y: z"])
def test_a_broken_secret_is_not_quoted(value):
    done = run("place", "-f", "-", stdin=f"apiVersion: v1\nkind: Secret\nstringData:\n  password: {value}\n".encode())
    assert done.returncode == 2
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize(("no_color", "has_colour"), [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, has_colour):
    screen, terminal = pty.openpty()
    subprocess.run([BUILD / "berth", "place", "-f", EXAMPLE], stdout=terminal, env={"NO_COLOR": no_color})
    assert (b"\x1b[" in os.read(screen, 4096)) == has_colour
    assert "\x1b" not in run("place", "-f", EXAMPLE).stdout
