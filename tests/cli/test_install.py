"""The Debian package, unpacked and used away from the checkout."""

import json
import os
import subprocess

import pytest

from command import BUILD

pytestmark = pytest.mark.xdist_group("install")


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    subprocess.run(["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder], check=True)
    [deb] = folder.glob("*.deb")
    subprocess.run(["dpkg-deb", "--extract", deb, folder], check=True)
    return deb


def output_of(package, *command):
    usr = package.parent / "usr"
    return subprocess.run(
        command, cwd=usr / "share", env={"PATH": f"{usr / 'bin'}:{os.defpath}"}, capture_output=True, text=True
    ).stdout


@pytest.mark.parametrize("program", ["berth", "kubectl-berth"])
def test_it_places_the_example_that_it_ships(package, program, example_answer):
    assert (
        json.loads(output_of(package, program, "place", "-f", "berth/example", "-o", "json"))["placements"]
        == example_answer
    )


def test_it_depends_on_its_libraries_and_on_no_driver(package):
    depends = output_of(package, "dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libcurl4", "libsimdjson", "libtbb", "libyaml-cpp"))
    assert "cuda" not in depends and "nvidia" not in depends


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("berth ex", ["explain"]),
        ("berth drain --ig", ["--ignore-daemonsets"]),
        ("berth place -o h", ["html"]),
        ("berth place -f x", []),
    ],
)
def test_completion(package, line, offered):
    *_, last = words = line.split()
    bash = f"""source bash-completion/completions/berth; COMP_WORDS=({line}); COMP_CWORD={len(words) - 1}
        _berth; echo ${{COMPREPLY[*]}}"""
    assert output_of(package, "bash", "-c", bash).split() == offered
    zsh = f"""fpath=(zsh/vendor-completions); autoload _berth; compadd() print -- $@
        words=({line}); CURRENT={len(words)}; _berth"""
    assert [word for word in output_of(package, "zsh", "-fc", zsh).split() if word.startswith(last)] == offered
