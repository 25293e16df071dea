"""The example plugin, built outside the tree against an installed berth."""

import json
import shutil
import subprocess

from command import BUILD, ROOT, node, placements, pod, run

SOURCE = ROOT / "examples" / "power_plugin"


def test_the_example_builds_and_schedules(tmp_path):
    shutil.copytree(SOURCE, tmp_path / "source")
    sanitized = "BERTH_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
    flags = ["-DCMAKE_CXX_FLAGS=-fsanitize=address,undefined"] if sanitized else []
    for command in (
        ["--install", BUILD, "--prefix", "prefix"],
        ["-G", "Ninja", "-S", "source", "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix", *flags],
        ["--build", "build"],
    ):
        subprocess.run(["cmake", *command], cwd=tmp_path, check=True)
    program = tmp_path / "build" / "berth-with-power"

    nodes = [node("n1"), *(node(name, **{"example.com/watts": watts}) for name, watts in (("n2", "30"), ("n3", "50")))]
    objects = json.dumps({"items": [*nodes, *map(pod, "abcd")]}).encode()
    answers = placements("-f", "-", "--config", SOURCE / "config.yaml", "--scores", program=program, stdin=objects)
    assert [each["node"] for each in answers] == ["n3", "n2", "n3", None]
    assert answers[0]["scores"]["plugins"]["PowerBudget"] == [5 * 34, 5 * 60]
    assert "1 node(s) had no power budget, 2 node(s) would exceed their power budget." in answers[3]["message"]

    bad = tmp_path / "bad.yaml"
    bad.write_text((SOURCE / "config.yaml").read_text().replace("wattsPerCore: 20", "wattsPerCore: 0"))
    done = run("place", "-f", "-", "--config", bad, program=program, stdin=objects)
    assert done.returncode == 2
    assert "bad.yaml:9: KubeSchedulerConfiguration: profiles[0].pluginConfig[0].args.wattsPerCore" in done.stderr


def test_plain_berth_lists_the_plugins_that_it_has():
    done = run("place", "-f", "-", "--config", SOURCE / "config.yaml")
    assert done.returncode == 2
    assert 'no plugin "PowerBudget"; the known ones are SchedulingGates, PrioritySort' in done.stderr
