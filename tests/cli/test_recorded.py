"""berth against kube-scheduler's recorded decisions."""

import pytest

from command import BUILD, ROOT
from lab import case

CASES = ROOT / "tests" / "cases"
RECORDED = case.find([CASES])
# An interpreted block takes a millisecond. The property tests fill clusters through the kernels instead.
SMALL = [each for each in RECORDED if each.folder.parent.name != "saturated"]


def name_of(recorded):
    return str(recorded.folder.relative_to(CASES))


@pytest.mark.parametrize("recorded", RECORDED, ids=name_of)
def test_cpu_backend(recorded):
    assert recorded.check(BUILD / "berth", "cpu") is None


@pytest.mark.ptx
@pytest.mark.parametrize("recorded", SMALL, ids=name_of)
def test_compiled_kernels(recorded):
    actual = recorded.place(BUILD / "berth-ptx", "cuda")
    assert list(case.differences(recorded.expected(), actual, with_scores=False)) == []
