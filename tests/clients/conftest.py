"""tests/checks/clients runs these, with MUSTER set to the program and SCRATCH to the folder in which it has built."""

import os
import re
import subprocess

import pytest

import muster


class Server:
    """A server with a data folder, which comes back on the same port."""

    def __init__(self, folder):
        self.folder, self.port = folder, "0"
        self.start()
        self.client = muster.Client(self.url, token="sesame")

    def start(self):
        command = [os.environ["MUSTER"], "serve", "--port", self.port, "--data", self.folder, "--token", "sesame"]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        found = next(filter(None, (re.search(r"http://[\d.]+:(\d+)", line) for line in self.process.stderr)))
        self.url, self.port = found[0], found[1]

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "data")
    yield server
    server.kill()
