"""Each `$ berth ...` in the docs prints what follows it."""

import re
import shlex

import pytest

from command import ROOT, run

EXAMPLES = [
    example
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for example in re.findall(r"^\$ (?:build/)?berth (.*?[^\\])\n(.*?)(?=^```|^\$ )", page.read_text(), re.M | re.S)
]


def test_the_docs_have_examples():
    assert len(EXAMPLES) > 5


@pytest.mark.parametrize(("line", "output"), EXAMPLES, ids=[line.split()[0] for line, _ in EXAMPLES])
def test_the_output_is_real(line, output, monkeypatch):
    monkeypatch.chdir(ROOT)
    done = run(*shlex.split(line.replace("\\\n", "")))
    assert (done.stdout, done.stderr) == (output, "")
