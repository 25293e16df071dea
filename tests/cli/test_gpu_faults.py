"""The whole program on the PTX interpreter, which pretends to be a faulty machine."""

import json

import pytest

from command import EXAMPLE, ROOT, node, owned, pod, run, workload

pytestmark = pytest.mark.ptx

FAULTS = {
    "no-driver": "no NVIDIA driver is installed",
    "old-driver": "the NVIDIA driver supports CUDA 11.4, and berth needs 13",
    "no-device": "no CUDA-capable device",
    "old-device": "older than compute capability 8.0",
    "no-memory": "out of memory",
    "launch": "unspecified launch failure",
    "late": "running kernels",
}


def place(backend, fault):
    env = {"BERTH_PTX_FAULT": fault, "BERTH_CUDA_FROM": "0"}
    return run("place", "-f", EXAMPLE, "-o", "json", "--backend", backend, program="berth-ptx", env=env)


@pytest.mark.parametrize("fault", FAULTS)
def test_auto_falls_back_with_one_line_and_cuda_exits_3(fault, example_answer):
    done = place("auto", fault)
    answer = json.loads(done.stdout)
    [line] = done.stderr.splitlines()
    assert (answer["backend"], answer["placements"]) == ("cpu", example_answer)
    assert FAULTS[fault] in line

    done = place("cuda", fault)
    assert (done.returncode, done.stdout) == (3, "")
    assert FAULTS[fault] in done.stderr


def test_auto_uses_a_sound_gpu_when_told_the_crossover():
    assert json.loads(place("auto", "").stdout)["backend"] == "cuda"


DRAIN = ("drain", "-l", "kubernetes.io/hostname", "--force", "--ignore-daemonsets", "--disable-eviction")
SWEEP = ("sweep", "--by", "kubernetes.io/hostname")


@pytest.mark.parametrize(("verb", "crossover"), [(("place",), ""), (DRAIN, "0"), (SWEEP, "0")])
def test_auto_never_starts_a_gpu_that_cannot_gain(verb, crossover):
    env = {"BERTH_PTX_FAULT": "no-driver", "BERTH_CUDA_FROM": crossover}
    done = run(*verb, "-f", ROOT / "configs/questions/drain.yaml", "-o", "json", program="berth-ptx", env=env)
    assert json.loads(done.stdout)["backend"] == "cpu"
    assert "driver" not in done.stderr


def on_cuda(verb, objects, fault=""):
    stdin = "\n".join(map(json.dumps, objects)).encode()
    arguments = (*verb, "-f", "-", "-o", "json", "--backend", "cuda")
    return run(*arguments, stdin=stdin, program="berth-ptx", env={"BERTH_PTX_FAULT": fault})


def test_a_sweep_that_names_cuda_has_launched_kernels():
    objects = [node("a"), node("b"), node("c"), workload("ReplicaSet", "web", 1), owned("web-0", "a")]
    assert json.loads(on_cuda(SWEEP, objects).stdout)["backend"] == "cuda"
    assert on_cuda(SWEEP, objects, "launch").returncode == 3


def test_a_pod_that_is_tied_to_a_node_and_names_cuda_has_launched_kernels():
    nominee = {**pod("p", nodeSelector={"kubernetes.io/hostname": "a"}), "status": {"nominatedNodeName": "a"}}
    objects = [node("a"), node("b"), nominee]
    assert json.loads(on_cuda(["place"], objects).stdout)["backend"] == "cuda"
    assert on_cuda(["place"], objects, "launch").returncode == 3
