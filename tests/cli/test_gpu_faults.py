"""The whole program on the PTX interpreter, which pretends to be a faulty machine."""

import json

import pytest

from command import EXAMPLE, run

pytestmark = pytest.mark.ptx

FAULTS = {
    "no-driver": "no NVIDIA driver is installed",
    "old-driver": "the NVIDIA driver supports CUDA 11.4, and berth needs 13",
    "no-device": "no CUDA-capable device",
    "old-device": "older than compute capability 8.0",
    "no-memory": "out of memory",
    "launch": "unspecified launch failure",
    "late": "matching a batch",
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


def test_auto_uses_a_sound_gpu():
    assert json.loads(place("auto", "").stdout)["backend"] == "cuda"
