"""Each folder of tests/answers has a question, and in case.json the exit statuses and an expression that are right."""

import json
import subprocess

import pytest

from command import BUILD, ROOT

CASES = sorted((ROOT / "tests" / "answers").glob("*/case.json"))


@pytest.mark.parametrize("path", CASES, ids=lambda each: each.parent.name)
def test_the_answer_is_right(path):
    case = json.loads(path.read_text())
    done = subprocess.run([BUILD / "berth", *case["args"]], cwd=path.parent, capture_output=True, text=True, timeout=60)
    assert done.returncode in case["exit"], case["what"]
    assert eval(case["check"], {"out": json.loads(done.stdout), "text": done.stdout, "err": done.stderr}), case["what"]
