"""Checks that includes point only one way between the project's folders."""

import re
import sys
from pathlib import Path

RULES = ["kernels/rules/"]
BACKEND = [*RULES, "kernels/backend.h", "kernels/aligned.h"]
MODEL = [*RULES, "host/model/", "include/berth/"]
ENCODE = [*MODEL, *BACKEND, "host/encode/"]

# What each folder may include besides itself. host/cli may include anything.
ALLOWED = {
    "kernels/rules/": [],
    "kernels/cuda/": BACKEND,
    "kernels/": BACKEND,
    "cpu_fallback/": BACKEND,
    "host/model/": MODEL,
    "host/http/": MODEL,
    "host/extender/": [*MODEL, "host/http/"],
    "host/kube/": [*MODEL, "host/http/", "host/manifest/"],
    "host/manifest/": MODEL,
    "host/reference/": MODEL,
    "host/report/": [*MODEL, "host/plan/", "page_html.inc"],
    "host/plan/": [*ENCODE, "host/manifest/", "host/reference/", "host/solver/"],
    "host/encode/": ENCODE,
    "host/solver/": ENCODE,
    "host/live/": [*ENCODE, "host/kube/", "host/manifest/", "host/reference/", "host/solver/"],
    "host/cli/": ["host/", "kernels/", "cpu_fallback/", "include/berth/"],
}


def faults(path: Path) -> list[str]:
    folder = next((folder for folder in ALLOWED if path.as_posix().startswith(folder)), None)
    if folder is None:
        return [f"{path}: its folder is not listed in {Path(__file__).name}"]
    includes = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
    return [f"{path}: must not include {each}" for each in includes if not each.startswith((folder, *ALLOWED[folder]))]


def main() -> int:
    sources = [
        path
        for top in ("kernels", "cpu_fallback", "host")
        for path in Path(top).rglob("*")
        if path.suffix in (".h", ".cc", ".cu", ".cuh")
    ]
    found = [fault for path in sorted(sources) for fault in faults(path)]
    print(*found, f"{len(sources)} files checked for the direction of includes", sep="\n")
    return 1 if found or not sources else 0


if __name__ == "__main__":
    sys.exit(main())
