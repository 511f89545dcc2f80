"""The tests run from the project's root, with MUSTER set to the program."""

import pytest

import muster


@pytest.fixture
def client():
    with muster.local_server() as client:
        yield client


@pytest.fixture
def skirmish():
    return "tests/scenarios/skirmish.json"


@pytest.fixture
def duel():
    return "tests/scenarios/duel.json"
