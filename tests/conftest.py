import pytest

from command import EXAMPLE, placements


@pytest.fixture(scope="session")
def example_answer():
    return placements("-f", EXAMPLE)
