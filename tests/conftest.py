import os

import pytest

from command import BUILD, EXAMPLE, placements


def pytest_configure(config):
    config.addinivalue_line("markers", "ptx: runs berth-ptx, which only a build with CUDA has")


def pytest_runtest_setup(item):
    if item.get_closest_marker("ptx") and not (BUILD / "berth-ptx").exists() and "CI" not in os.environ:
        pytest.skip("it needs nvcc, which `scripts/test ptx` installs")


@pytest.fixture(scope="session")
def example_answer():
    return placements("-f", EXAMPLE)
