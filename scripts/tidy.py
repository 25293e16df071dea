"""Runs clang-tidy on every unit of the lint preset.

It spends most of its time in the libraries' headers, so units are joined into a few large ones.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path("build-lint").resolve()

# Targets whose private names do not clash, the slowest group first. Any other is linted by itself.
GROUPS = {
    "outer": "manifest http extender kube live cli shared",
    "inner": "model encode solver reference plan report made_pods",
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


def main() -> int:
    groups: dict[str, list[dict[str, str]]] = defaultdict(list, {group: [] for group in GROUPS})
    for unit in json.loads((BUILD / "compile_commands.json").read_text()):
        [target] = re.findall(r"-o \S*CMakeFiles/(\w+)\.dir/", unit["command"])
        groups[GROUP_OF.get(target, f"{target}-{Path(unit['file']).stem}")].append(unit)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return int(any(list(pool.map(tidy, groups, groups.values()))))


if __name__ == "__main__":
    sys.exit(main())
