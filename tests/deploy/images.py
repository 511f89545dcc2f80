"""What the images hold. Ours is the one that was built; the others are made up of this machine's programs."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
BUILT = Path(os.environ["IMAGE"])
ROOT = (BUILT / "root").resolve()
CONFIG = json.loads((BUILT / "image.json").read_text())["Docker"]["config"]


@dataclass
class Image:
    files: list[str]  # As arguments of bwrap.
    environment: dict[str, str]
    entrypoint: list[str] = field(default_factory=list)
    command: list[str] = field(default_factory=list)
    user: str = "0:0"
    folder: str = "/"


def from_this_machine(*entrypoint, **environment):
    files = ["--dir", "/etc", "--dir", "/var", "--symlink", "/run", "/var/run"]
    files += ["--ro-bind", os.environ["TOOLS"], "/tools", "--ro-bind", str(HERE), "/tests"]
    for path in ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives"]:
        files += ["--ro-bind-try", path, path]
    postgres = max(Path("/usr/lib/postgresql").glob("*/bin"))
    return Image(files, {"PATH": f"/tools/sbin:{postgres}:/usr/bin:/bin", **environment}, list(entrypoint))


IMAGES = {
    "muster": Image(
        ["--bind", str(ROOT), "/"],
        dict(setting.split("=", 1) for setting in CONFIG["Env"]),
        CONFIG["Entrypoint"],
        CONFIG["Cmd"],
        CONFIG["User"],
        CONFIG["WorkingDir"],
    ),
    "nginx:1.30": from_this_machine(),
    "postgres:15-bookworm": from_this_machine("/tests/postgres-entrypoint", PGDATA="/var/lib/postgresql/data"),
    "prom/prometheus:v3.5.0": from_this_machine("prometheus"),
}
