"""A private PostgreSQL, which listens only on a socket in its own temporary folder."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def tool(name: str) -> str:
    """Returns the newest version of one of PostgreSQL's programs, which Debian keeps off the PATH."""
    return str(max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: int(path.parts[-3])))


@contextmanager
def empty_database() -> Iterator[str]:
    """Yields the URL of the database."""
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(name: str, *arguments: str) -> None:
            command = [tool(name), "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, stdout=subprocess.DEVNULL, check=True)

        control("initdb", "--username=muster", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        control("pg_ctl", "start", "--log=log", f"--options=-F -h '' -p 5432 -k {folder}")
        try:
            yield f"postgresql:///postgres?host={folder}&port=5432&user=muster"
        finally:
            control("pg_ctl", "stop", "--mode=immediate")


def dump(url: str) -> bytes:
    return subprocess.check_output([tool("pg_dump"), "--schema=muster", "--no-owner", url])


def restore(url: str, sql: bytes) -> None:
    command = [tool("psql"), "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--output=/dev/null", url]
    subprocess.run(command, input=sql, check=True)
