import json
import subprocess

import pytest

from command import BUILD, EXAMPLE, ROOT, node, placements, pod, run


def test_wide_lists_every_pod(example_answer):
    lines = run("place", "-f", EXAMPLE, "-o", "wide").stdout.splitlines()[4:]
    assert ["/".join(line.split()[:2]) for line in lines] == [each["pod"] for each in example_answer]


def test_exit_status_is_zero_when_everything_fits():
    done = run("place", "-f", EXAMPLE / "cluster.yaml", "-f", "-", "-n", "shop", stdin=json.dumps(pod("p")).encode())
    assert done.returncode == 0
    assert done.stdout.splitlines()[-1].split()[:2] == ["shop", "p"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["place"], "--filename or --kubeconfig is required"),
        (["plaec"], "plaec"),
        (["place", "-f", "absent.yaml"], "absent.yaml: No such file or directory"),
        (["place", "-f", ROOT / "cmake"], "has no .yaml, .yml, .json or .jsonl file"),
        (["place", "-f", EXAMPLE, "-o", "xml"], "xml"),
        (["place", "-f", EXAMPLE, "--threads", "0"], "--threads"),
        (["place", "-f", EXAMPLE, "--config", EXAMPLE / "cluster.yaml"], "KubeSchedulerConfiguration"),
    ],
)
def test_bad_usage_exits_2(arguments, message):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_every_error_is_listed():
    done = run("place", "-f", "-", stdin=(json.dumps(pod("a", "x")) + json.dumps(pod("b", "y"))).encode())
    assert [line.split(": ")[1:3] for line in done.stderr.splitlines()] == [
        ["standard input", "Pod a"],
        ["standard input", "Pod b"],
    ]


def test_the_cuda_backend_runs_or_says_why_not(example_answer):
    cuda = json.loads(run("version", "-o", "json").stdout)["backends"]["cuda"]
    done = run("place", "-f", EXAMPLE, "--backend", "cuda", "-o", "json")
    if cuda["available"]:
        assert json.loads(done.stdout)["placements"] == example_answer
    else:
        assert (done.returncode, done.stdout, done.stderr) == (3, "", f"error: {cuda['detail']}\n")


def test_the_portable_path_can_be_forced(example_answer):
    assert "portable" in run("version", env={"BERTH_CPU": "portable"}).stdout
    assert placements("-f", EXAMPLE, env={"BERTH_CPU": "portable"}) == example_answer


def test_the_shipped_default_profile_is_the_default(example_answer):
    assert placements("-f", EXAMPLE, "--config", ROOT / "configs" / "default.yaml") == example_answer


@pytest.mark.parametrize("profile", ["bin-packing", "gpu-packing"])
def test_the_packing_profiles_fill_one_node_first(profile):
    objects = "".join(map(json.dumps, [node("n1"), node("n2"), pod("a"), pod("b"), pod("c")]))
    answer = placements("-f", "-", "--config", ROOT / "configs" / f"{profile}.yaml", stdin=objects.encode())
    assert [each["node"] for each in answer] == ["n1"] * 3


def test_names_cannot_drive_the_terminal():
    objects = json.dumps(node("n\x1b[2J")) + json.dumps(pod("p\x07"))
    for output in ("table", "wide", "json"):
        printed = run("place", "-f", "-", "-o", output, stdin=objects.encode()).stdout
        assert "[2J" in printed
        assert "\x1b" not in printed and "\x07" not in printed


def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([BUILD / "berth", "place", "-f", EXAMPLE], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 3
    assert b"No space left on device" in done.stderr


def test_help_is_a_command_and_a_wrong_one_is_named():
    assert run("help", "place").stdout == run("place", "--help").stdout != ""
    assert run("plac", "-f", "x").stderr == 'error: unknown command "plac"; see berth --help\n'
