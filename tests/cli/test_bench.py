"""Tiny runs, which keep the benchmarks working."""

import json
import os
import shutil
import subprocess

import pytest

from berthbench import cli, cliff_workloads, cliffs, files, measure, replays, workloads
from command import BUILD, ROOT, run


def test_every_workload_runs_and_is_checked(tmp_path):
    results = tmp_path / "results.json"
    common = ["--berth", str(BUILD / "berth"), "--cache", str(tmp_path)]
    assert (
        cli.main(
            ["run", *common, "--workloads", *workloads.ALL, "--nodes", "12", "--repeat", "1", "--json", str(results)]
        )
        == 0
    )
    rows = [row for row in json.loads(results.read_text())["results"] if row["backend"] == "cpu"]
    assert [row["workload"] for row in rows] == list(workloads.ALL)
    assert all(row["pods"] > 0 and row["peak_megabytes"] > 0 for row in rows)


def test_every_cliff_runs_and_is_checked(tmp_path):
    rows = list(cliffs.rows(BUILD / "berth", list(cliff_workloads.WORKLOADS), 50, tmp_path))
    assert [row["cliff"] for row in rows] == list(cliff_workloads.WORKLOADS)


@pytest.mark.parametrize("name", [name for name, each in cliff_workloads.WORKLOADS.items() if each.args == "place"])
def test_the_plain_evaluator_confirms_each_decision_on_a_cliff(name, tmp_path):
    files.write_once(cliff_workloads.WORKLOADS[name].objects(40 if "gang" in name else 300), tmp_path, "compact")
    done = run("place", "-f", tmp_path / "cluster.json", "--verify=1000")
    assert done.returncode in (0, 1), done.stderr


def test_a_wrong_answer_gets_no_time(tmp_path):
    folder = workloads.prepare("identical", workloads.Size(5, 1), tmp_path)
    (folder / "expected.json").write_text('{"pending": 50, "placements": [{"pod": "default/task-0", "node": "other"}]}')
    with pytest.raises(measure.WrongAnswer):
        measure.compare_backends(BUILD / "berth", folder, ["cpu"], repeat=1)


def test_every_stage_is_timed(tmp_path):
    cluster = workloads.prepare("constrained", workloads.Size(12, 1), tmp_path) / "cluster.json"
    done = run("--benchmark_min_time=0", "--benchmark_format=json", cluster, program="berth_stages")
    assert done.returncode == 0, done.stderr
    stages = json.loads(done.stdout)["benchmarks"]
    assert not any(stage.get("error_occurred") for stage in stages)
    assert {"bare_simdjson", "load", "encode_queue", "match", "reserve"} <= {s["name"].split("/")[0] for s in stages}


def test_a_sweep_is_timed(tmp_path, capsys):
    assert cli.main(["sweep", f"--berth={BUILD / 'berth'}", f"--cache={tmp_path}", "--nodes=12", "--repeat=1"]) == 0
    assert "rollouts" in capsys.readouterr().out


def test_replays_are_timed(tmp_path):
    results = tmp_path / "results.json"
    common = [f"--berth={BUILD / 'berth'}", f"--cache={tmp_path}", f"--json={results}", "--repeat=1"]
    assert cli.main(["replay", *common, "--nodes=12", "--variants=20"]) == 0
    rows = [row for row in json.loads(results.read_text())["results"] if row["backend"] == "cpu"]
    assert [(row["variants"], row["handed_back"]) for row in rows] == [(20, 0)] * 5


@pytest.mark.ptx
def test_auto_is_timed_beside_the_backends_that_it_chooses_from(tmp_path, monkeypatch):
    monkeypatch.setattr(measure, "available_backends", lambda _: ["cpu", "cuda"])
    folder = workloads.prepare("rollouts", workloads.Size(5, 1), tmp_path)
    rows = list(replays.time_question(BUILD / "berth-ptx", folder, replays.QUESTIONS["packing-orders"], 2, 1, 1))
    assert [row["backend"].partition(" (")[0] for row in rows] == ["cpu", "cuda", "auto: cpu"]
    assert all(row["process_seconds"] >= row["solve_seconds"] for row in rows)


def test_figures_are_kept_when_a_later_workload_fails(tmp_path):
    wrong = workloads.prepare("identical", workloads.Size(5, 1), tmp_path)
    (wrong / "expected.json").write_text('{"placements": []}')
    results = tmp_path / "results.json"
    common = [f"--berth={BUILD / 'berth'}", f"--cache={tmp_path}", f"--json={results}", "--nodes=5", "--repeat=1"]
    assert cli.main(["run", *common, "--threads", "1", "2", "--workloads", "distinct", "identical"]) == 1
    rows = [row for row in json.loads(results.read_text())["results"] if row["backend"] == "cpu"]
    assert [(row["workload"], row["threads"]) for row in rows] == [("distinct", 1), ("distinct", 2)]


@pytest.mark.ptx
def test_the_ptx_interpreter_is_never_timed():
    assert json.loads(run("version", "-o", "json", program="berth-ptx").stdout)["backends"]["cuda"]["available"]
    assert measure.available_backends(BUILD / "berth-ptx") == ["cpu"]


@pytest.mark.parametrize("program", ["berth", pytest.param("berth-ptx", marks=pytest.mark.ptx)])
def test_the_gpu_kit_fails_without_a_gpu(program, tmp_path):
    shutil.copy(ROOT / "bench" / "run-gpu-kit", tmp_path / "run")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "berth").symlink_to(BUILD / program)
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run([tmp_path / "run"], cwd=tmp_path, env=hidden, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert "There is no GPU" in done.stdout


def test_the_queues_benchmarks_run_and_are_checked(tmp_path):
    assert cli.main(["queues", f"--berth={BUILD / 'berth'}", f"--cache={tmp_path}", "--nodes=30", "--repeat=1"]) == 0
