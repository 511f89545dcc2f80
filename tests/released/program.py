"""Runs a build of Muster as a user does: its commands, and a server to send requests to."""

import hashlib
import json
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

Json = dict[str, Any]

TOKEN = "the-token-of-the-server"


def run(program: Path, *arguments: str | Path) -> bytes:
    """Returns what a command prints, and raises if it fails."""
    return subprocess.run([program, *arguments], stdout=subprocess.PIPE, check=True).stdout


def digest(lines: list[bytes]) -> Json:
    return {"count": len(lines), "sha256": hashlib.sha256(b"\n".join(lines)).hexdigest()}


@dataclass
class Server:
    """Each path is what follows /v1/worlds."""

    process: "subprocess.Popen[str]"
    http: httpx.Client

    def send(self, method: str, path: str, token: str = TOKEN, **request: Any) -> httpx.Response:
        return self.http.request(method, f"/v1/worlds{path}", headers={"Authorization": f"Bearer {token}"}, **request)

    def call(self, method: str, path: str, **request: Any) -> httpx.Response:
        response = self.send(method, path, **request)
        assert response.is_success, f"{method} {path}: {response.text}"
        return response

    def get(self, path: str, **query: Any) -> Json:
        return dict(self.call("GET", path, params=query).json())

    def post(self, path: str, body: Json | None = None) -> Json:
        return dict(self.call("POST", path, json=body).json())

    def step_to(self, world: str, tick: int) -> None:
        ticks = tick - self.get(f"/{world}")["tick"]
        if ticks > 0:
            self.post(f"/{world}:step", {"ticks": ticks})

    def hashes(self, world: str, **query: Any) -> dict[str, str]:
        page = self.get(f"/{world}/hashes", pageSize=10000, **query)
        return {str(entry["tick"]): entry["hash"] for entry in page["hashes"]}

    def events(self, world: str, token: str = TOKEN, **query: Any) -> list[bytes]:
        """Returns the bytes of each event of a stream that has a `toTick`. The stream must have no gap."""
        stream = self.call("GET", f"/{world}/events", token=token, params=query).content
        hello, *events, end = [line[len(b"data: ") :] for line in stream.splitlines() if line.startswith(b"data: ")]
        assert b"event: gap\n" not in stream, f"the history of {world} has a gap in {query}"
        assert (json.loads(hello)["type"], json.loads(end)["reason"]) == ("hello", "TO_TICK")
        return events


@contextmanager
def serve(program: Path, data: str | Path, *flags: str, env: Mapping[str, str] | None = None) -> Iterator[Server]:
    """Serves on a free port, and stops cleanly at the end unless the process has been ended."""
    command = [str(program), "serve", "--port=0", f"--data={data}", f"--token={TOKEN}", "--log-level=warning", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            assert process.stdout
            line = process.stdout.readline()
            assert line.startswith("listening on "), "the server did not start"
            with httpx.Client(base_url=line.split()[-1], timeout=120, trust_env=False) as http:
                yield Server(process, http)
        finally:
            process.terminate()
