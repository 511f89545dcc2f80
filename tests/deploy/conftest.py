import os
import shutil

import engine
import pytest
from api_server import ApiServer
from images import HERE


@pytest.fixture(scope="session", autouse=True)
def bridge():
    os.umask(0o022)
    engine.make_bridge()


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """A copy of what deploys, so that no secret of the real checkout is read or made."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in ["deploy", "docker", "scripts"]:
        shutil.copytree(HERE.parent.parent / name, folder / name, ignore=shutil.ignore_patterns("secrets"))
    engine.run(folder / "scripts/deploy", "secrets")
    return folder


@pytest.fixture(scope="session")
def api_server(bridge, tmp_path_factory):
    server = ApiServer(tmp_path_factory.mktemp("kubernetes"))
    yield server
    server.close()


@pytest.fixture
def network(tmp_path):
    network = engine.Network(tmp_path)
    yield network
    network.close()
