"""Records what a release stores and offers, in a new folder that is named after its commit. `record` runs this."""

import json
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import battles
import names
import postgres
import stores
from program import Json, Server, serve
from recording import FOLDER, Recording


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=1) + "\n")


def record_interfaces(program: Path, checkout: Path, folder: Path) -> None:
    with serve(program, ":memory:") as server:
        (folder / "openapi.json").write_bytes(server.http.get("/openapi.json").content)
    (folder / "names.txt").write_text("".join(f"{name}\n" for name in sorted(names.everything(program, checkout))))


def record_battles(program: Path, folder: Path, scratch: Path) -> None:
    results: Json = {"replays": {}, "snapshots": {}}
    for kind in results:
        (folder / kind).mkdir()
    with serve(program, ":memory:") as server:
        for name in sorted(path.stem for path in battles.FOLDER.glob("*.json")):
            battle = battles.read(name)
            world = battles.play(server, name, battle)
            replay = folder / "replays" / f"{name}.json"
            replay.write_bytes(server.call("GET", f"/{world}/replay").content)
            results["replays"][name] = battles.run_replay(program, replay, scratch / "events")
            if tick := battle.get("snapshotTick"):
                snapshot = folder / "snapshots" / f"{name}.snapshot"
                snapshot.write_bytes(server.call("GET", f"/{world}/snapshot", params={"tick": tick}).content)
                results["snapshots"][name] = battles.resume_snapshot(server, f"{name}-resumed", snapshot)
    write_json(folder / "battles.json", results)


def a_century_ahead() -> dict[str, str]:
    """A receipt lasts for a day, so the server that writes those of a recording has its calendar set far ahead."""
    (library,) = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    settings = {"FAKETIME": "+100y", "FAKETIME_DONT_FAKE_MONOTONIC": "1", "FAKETIME_FORCE_MONOTONIC_FIX": "0"}
    return {**os.environ, **settings, "LD_PRELOAD": str(library)}


def fill_store(server: Server) -> Json:
    """The past is read from the server that made it, so that no loading is part of what the tests expect."""
    manifest = stores.fill(server)
    return {"manifest": manifest} | {read.__name__: read(server, manifest) for read in stores.READINGS}


def record_folder(program: Path, folder: Path, scratch: Path, *, kill: bool) -> Json:
    data = scratch / folder.name
    with serve(program, data, stores.CHECKPOINT_FLAG, env=a_century_ahead()) as server:
        expected = fill_store(server)
        if kill:
            server.process.kill()
    shutil.make_archive(str(folder / "data"), "xztar", data, owner="root", group="root")
    return expected


def record_database(program: Path, folder: Path) -> Json:
    with postgres.empty_database() as url:
        with serve(program, url, stores.CHECKPOINT_FLAG, env=a_century_ahead()) as server:
            expected = fill_store(server)
        (folder / "dump.sql.xz").write_bytes(lzma.compress(postgres.dump(url)))
    return expected


def record_stores(program: Path, recording: Recording, scratch: Path) -> None:
    for name in ("stopped", "killed", "postgres"):
        folder = recording.folder / name
        folder.mkdir()
        if name == "postgres":
            expected = record_database(program, folder)
        else:
            expected = record_folder(program, folder, scratch, kill=name == "killed")
        with recording.restore(name) as data, serve(program, data) as server:
            expected["futures"] = stores.futures(server, expected["manifest"])
        write_json(folder / "expected.json", expected)


def main(program: Path, checkout: Path) -> None:
    commit = subprocess.check_output(["git", "-C", checkout, "rev-parse", "--short=7", "HEAD"], text=True).strip()
    recording = Recording(FOLDER / commit)
    recording.folder.mkdir()  # This fails if it exists, since a recording is never made again.
    with tempfile.TemporaryDirectory() as scratch:
        record_interfaces(program, checkout, recording.folder)
        record_battles(program, recording.folder, Path(scratch))
        record_stores(program, recording, Path(scratch))
    print(f"Recorded {recording.folder}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
