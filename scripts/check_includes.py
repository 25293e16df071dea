"""Checks that includes point only one way between the project's folders."""

import re
import sys
from pathlib import Path

RULES = ["kernels/rules/"]
BACKEND = [*RULES, "kernels/replay/", "kernels/backend.h", "kernels/aligned.h"]
BASE = ["host/base/"]
MODEL = [*BASE, *RULES, "host/model/", "include/berth/"]
HOST_RULES = [*MODEL, "host/cel/", "host/rules/"]
CONTROL = [*HOST_RULES, "host/control/"]
ENCODE = [*HOST_RULES, *BACKEND, "host/encode/"]
ENGINES = [*ENCODE, "host/reference/", "host/solver/"]

# What each folder may include besides itself.
ALLOWED = {
    "kernels/rules/": [],
    "kernels/replay/": RULES,
    "kernels/cuda/": BACKEND,
    "kernels/": BACKEND,
    "cpu_fallback/": BACKEND,
    "host/base/": [],
    "host/model/": MODEL,
    "host/cel/": MODEL,
    "host/rules/": HOST_RULES,
    "host/control/": HOST_RULES,
    "host/manifest/": CONTROL,
    "host/config/": [*MODEL, "host/manifest/"],
    "host/encode/": ENCODE,
    "host/solver/": ENCODE,
    "host/queue/": [*ENCODE, "host/solver/"],
    "host/reference/": HOST_RULES,
    "host/replay/": [*ENCODE, *CONTROL, "host/solver/", "host/queue/"],
    "host/plan/": [*ENGINES, *CONTROL, "host/queue/", "host/replay/"],
    "host/simulate/": [*ENCODE, "host/solver/", "host/queue/", "host/manifest/parse/"],
    "host/report/": [*CONTROL, "host/plan/", "host/simulate/", "page_html.inc"],
    "host/http/": BASE,
    "host/extender/": [*HOST_RULES, "host/http/"],
    "host/kube/": [*MODEL, "host/http/", "host/manifest/", "host/config/"],
    "host/live/": [*ENGINES, "host/queue/", "host/kube/", "host/manifest/"],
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
