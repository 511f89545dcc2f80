"""The tests hold the program that MUSTER names to every recorded release."""

import os
from pathlib import Path

import pytest
from program import serve


@pytest.fixture(scope="session")
def program():
    return Path(os.environ["MUSTER"])


@pytest.fixture(scope="module")
def server(program):
    with serve(program, ":memory:") as server:
        yield server
