"""Plays the battles of battles/*.json, and measures what a program makes of their replays and snapshots.

A battle has a `scenario`, the `ticks` to run it for, and optionally `requests` to send on the way and a `snapshotTick`.
One that has been recorded is never changed.
"""

import json
from pathlib import Path

from program import Json, Server, digest, run

FOLDER = Path(__file__).parent / "battles"
TICKS_AFTER_SNAPSHOT = 150


def read(name: str) -> Json:
    return dict(json.loads((FOLDER / f"{name}.json").read_text()))


def play(server: Server, world: str, battle: Json) -> str:
    """Returns the id of the world in which the battle ended, which after a `:fork` is the fork."""
    server.post("", battle["scenario"] | {"id": world})
    for request in battle.get("requests", []):
        server.step_to(world, request["tick"])
        path = request["path"]
        if path == ":resync":
            server.call("POST", f"/{world}:resync", content=server.call("GET", f"/{world}/snapshot").content)
        elif path == ":fork":
            world = server.post(f"/{world}:fork", request["body"] | {"id": f"{world}-fork"})["id"]
        else:
            server.call(request.get("method", "POST"), f"/{world}{path}", json=request["body"])
    server.step_to(world, battle["ticks"])
    return world


def run_replay(program: Path, replay: Path, events: Path) -> Json:
    """Checks each of the replay's hashes, and leaves its events in a file."""
    result = json.loads(run(program, "replay", replay, "--json", "--events", events))
    assert result["verified"], f"{replay} is not verified"
    kept = {key: result[key] for key in ("tick", "hash", "hashesChecked", "outcome", "teams")}
    return kept | {"events": digest(events.read_bytes().splitlines())}


def resume_snapshot(server: Server, world: str, snapshot: Path) -> Json:
    tick = server.call("POST", ":import", params={"id": world}, content=snapshot.read_bytes()).json()["tick"]
    loaded = server.get(f"/{world}/hash")
    last_tick = tick + TICKS_AFTER_SNAPSHOT
    server.step_to(world, last_tick)
    events = server.events(world, fromTick=tick + 1, toTick=last_tick)
    return {"loaded": loaded, "hashes": server.hashes(world), "events": digest(events)}
