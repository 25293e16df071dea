"""Runs clang-tidy on every unit of the lint preset.

It spends most of its time in the libraries' headers, so units are joined into a few large ones.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path("build-lint").resolve()

# Targets whose private names do not clash, the slowest group first. Any other is linted by itself.
GROUPS = {
    "outer": "manifest config http extender kube live cli shared",
    "inner": "base model cel rules control encode solver reference replay plan report made_pods",
    "tests": "test_support property_tests tests",
    "tools": "simulation stages fuzz",
}
GROUP_OF = {f"berth_{target}": group for group, targets in GROUPS.items() for target in targets.split()}


def tidy(name: str, units: list[dict[str, str]]) -> int:
    joined = BUILD / f"{name}.cxx"
    joined.write_text("".join(f'#include "{unit["file"]}"  // NOLINT(bugprone-suspicious-include)\n' for unit in units))
    commands = (unit["command"].replace("-isystem ", "-isystem") for unit in units)
    flags = dict.fromkeys(word for each in commands for word in shlex.split(each) if re.match("-[DIWfims]", word))
    return subprocess.run(["clang-tidy", "--quiet", "--config-file=.clang-tidy", joined, "--", *flags]).returncode


def cuda_units() -> list[dict[str, str]]:
    """The lint preset has no CUDA, which this clang cannot read. Its sources pass as C++ with a few declarations."""
    nvcc = shutil.which("nvcc") or "build/cuda/bin/nvcc"
    steps = subprocess.run([nvcc, "--dryrun", "-E", "-x", "cu", os.devnull], capture_output=True, text=True, check=True)
    [headers] = re.findall(r' INCLUDES="-I([^"]+)"', steps.stderr)
    root, declarations = Path.cwd(), Path("scripts/cuda_declarations").resolve()
    flags = ["-std=c++20", "-Wall", "-Wextra", "-Wno-missing-field-initializers", "-fopenmp-simd", f"-I{root}"]
    flags += [f"-isystem{declarations}", f"-isystem{headers}", "-includedevice_code.h"]
    sources = [*sorted(root.glob("kernels/cuda/*.cu")), *sorted(root.glob("tests/ptx/*.cc"))]
    return [{"file": str(source), "command": shlex.join(flags)} for source in sources]


def main() -> int:
    groups: dict[str, list[dict[str, str]]] = defaultdict(list, {group: [] for group in GROUPS})
    for unit in json.loads((BUILD / "compile_commands.json").read_text()):
        [target] = re.findall(r"-o \S*CMakeFiles/(\w+)\.dir/", unit["command"])
        if target == "rapidyaml":
            continue
        groups[GROUP_OF.get(target, f"{target}-{Path(unit['file']).stem}")].append(unit)
    groups["cuda"] = cuda_units()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return int(any(list(pool.map(tidy, groups, groups.values()))))


if __name__ == "__main__":
    sys.exit(main())
