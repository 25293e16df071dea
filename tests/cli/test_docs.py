"""Each `$ berth ...` in the docs prints what follows it, and each link leads somewhere."""

import re
import shlex

import pytest

from command import ROOT, run

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    example
    for page in PAGES
    for example in re.findall(r"^\$ (?:build/)?berth (.*?[^\\])\n(.*?)(?=^```|^\$ )", page.read_text(), re.M | re.S)
]


def test_the_docs_have_examples():
    assert len(EXAMPLES) > 5


@pytest.mark.parametrize(("line", "output"), EXAMPLES, ids=[line.split()[0] for line, _ in EXAMPLES])
def test_the_output_is_real(line, output, monkeypatch):
    monkeypatch.chdir(ROOT)
    done = run(*shlex.split(line.replace("\\\n", "")))
    assert (done.stdout, done.stderr) == (output, "")


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
