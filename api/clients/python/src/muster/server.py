"""A server of one's own, for as long as a `with` block lasts."""

import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from .client import Client
from .errors import MusterError

READY = "listening on "
STOP_SECONDS = 30


def _find_program(program: str | os.PathLike[str] | None) -> str:
    name = os.fspath(program or os.environ.get("MUSTER") or "muster")
    found = shutil.which(name)
    if not found:
        raise MusterError(f"there is no program {name}; put muster on the PATH, or set MUSTER to build/muster")
    return found


def _stop(process: "subprocess.Popen[str]") -> None:
    process.terminate()
    try:
        process.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()


@contextmanager
def local_server(*flags: str, program: str | os.PathLike[str] | None = None) -> Iterator[Client]:
    """Starts `muster serve` on a free port, in memory and with a token that only the client it gives knows.

    `flags` are further ones, such as "--threads", "4". The program is `program`, $MUSTER, or `muster` on the PATH.
    """
    token = secrets.token_urlsafe()
    # Settings that were meant for another server stay out. Unlike a flag, a variable is hidden from other users.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MUSTER_")}
    environment |= {"MUSTER_PORT": "0", "MUSTER_DATA": ":memory:", "MUSTER_TOKEN": token}
    command = [_find_program(program), "serve", *flags]
    with (
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            assert process.stdout
            line = process.stdout.readline()
            if not line.startswith(READY):
                _stop(process)
                log.seek(0)
                raise MusterError(f"the server did not start: {log.read().strip()}")
            with Client(line.removeprefix(READY).strip(), token=token) as client:
                yield client
        finally:
            _stop(process)
