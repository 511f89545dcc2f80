"""Fills a server's store with worlds of every kind, and measures their past and their future.

`fill` returns a manifest of what it made. The other functions know the store by that manifest alone, so they also work
on what an earlier `fill` made.
"""

import json
import time
from pathlib import Path
from typing import Any

import battles
from program import Json, Server, digest, run

CHECKPOINT_FLAG = "--checkpoint-ticks=50"
FUTURE_TICKS = 120


def _play_until(server: Server, world: str, name: str, tick: int, **scenario: object) -> None:
    battle = battles.read(name)
    requests = [request for request in battle.get("requests", []) if request["tick"] <= tick]
    battles.play(server, world, {"scenario": battle["scenario"] | scenario, "requests": requests, "ticks": tick})


class _Filler:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.epochs: list[Json] = []
        self.tokens: list[Json] = []
        self.receipts: list[Json] = []

    def end_epoch(self, world: str, first_tick: int = 0) -> None:
        state = self.server.get(f"/{world}")
        self.epochs.append({"world": world, "epoch": state["epoch"], "fromTick": first_tick, "toTick": state["tick"]})

    def send_with_id(self, method: str, path: str, body: Json) -> None:
        body = body | {"requestId": f"request-{len(self.receipts)}"}
        reply = self.server.call(method, path, json=body).json()
        self.receipts.append({"method": method, "path": path, "body": body, "reply": reply})

    def add_world_with_resets(self) -> None:
        _play_until(self.server, "resets", "orders", 145)
        self.end_epoch("resets")
        self.server.post("/resets:reset")
        self.server.post("/resets:step", {"ticks": 70, "orders": [{"team": 0, "type": "ATTACK_MOVE", "to": [44, 30]}]})
        self.end_epoch("resets")
        self.send_with_id("POST", "/resets:reset", {"seed": 77})
        self.send_with_id("POST", "/resets/agents:command", {"orders": [{"team": 1, "type": "PATROL", "to": [22, 30]}]})
        self.server.step_to("resets", 58)
        # These commands come after the last checkpoint, and the last of them after the last tick.
        self.send_with_id("PATCH", "/resets", {"archetypes": {"default": {"damage": {"critProbability": 0.5}}}})
        self.send_with_id("POST", "/resets/agents:spawn", {"spawns": [{"team": 2, "count": 6, "area": [9, 9, 30, 40]}]})
        self.send_with_id("POST", "/resets/fxHosts:spawn", {"hosts": [{"config": {"subTypeIndex": 1}, "ownerId": 1}]})
        self.send_with_id("POST", "/resets:step", {"ticks": 9, "events": {"types": ["hit", "fx"]}})
        self.send_with_id("POST", "/resets/agents:despawn", {"agents": [2, 999]})
        self.end_epoch("resets")

    def add_copies(self) -> None:
        _play_until(self.server, "parent", "fx-triggers", 85)
        self.end_epoch("parent")
        self.send_with_id("POST", "/parent:fork", {"id": "fork", "tick": 60, "seed": 5})
        self.server.step_to("fork", 115)
        self.end_epoch("fork")

        snapshot = self.server.call("GET", "/parent/snapshot", params={"tick": 70}).content
        self.server.call("POST", ":import", params={"id": "imported"}, content=snapshot)
        self.server.step_to("imported", 104)
        self.end_epoch("imported", first_tick=71)

        self.send_with_id("POST", "", battles.read("pits")["scenario"] | {"id": "resynced"})
        self.server.step_to("resynced", 80)
        self.end_epoch("resynced")
        self.server.call("POST", "/resynced:resync", content=snapshot)
        self.server.step_to("resynced", 93)
        self.end_epoch("resynced", first_tick=71)

    def add_world_with_seats(self) -> None:
        receivers = {"medic": {"filter": {"types": ["hit", "death", "fx"], "boundOnly": True}}}
        _play_until(self.server, "seats", "fog", 20, receivers=receivers)
        self.send_with_id("POST", "/seats/agents:bind", {"team": 1, "receiver": "medic"})
        self.server.call("PUT", "/seats/receivers/red", json={"seat": "red", "filter": {"area": [0, 0, 60, 60]}})
        for role in ({"role": "VIEWER"}, {"role": "SEAT", "seat": "red"}, {"role": "SEAT", "seat": "blue"}):
            self.tokens.append(self.server.post("/seats/tokens", role) | {"world": "seats"})
        deleted = self.server.post("/seats/tokens", {"role": "VIEWER"})
        self.server.call("DELETE", f"/seats/tokens/{deleted['id']}")
        self.tokens.append(deleted | {"world": "seats"})
        self.server.post("/seats:step", {"ticks": 55, "orders": [{"team": 1, "type": "ATTACK_MOVE", "to": [20, 30]}]})
        self.end_epoch("seats")

    def add_running_world(self) -> None:
        _play_until(self.server, "running", "waves", 104)
        self.server.post("/running:run")
        while self.server.get("/running")["tick"] < 110:
            time.sleep(0.02)
        self.end_epoch("running")


def fill(server: Server) -> Json:
    filler = _Filler(server)
    filler.add_world_with_resets()
    filler.add_copies()
    filler.add_world_with_seats()
    filler.add_running_world()
    return {"epochs": filler.epochs, "tokens": filler.tokens, "receipts": filler.receipts}


def _latest_epochs(manifest: Json) -> dict[str, Json]:
    return {epoch["world"]: epoch for epoch in manifest["epochs"]}


def _history(server: Server, world: str, **span: Any) -> Json:
    return {"hashes": server.hashes(world, **span), "events": digest(server.events(world, **span))}


def worlds(server: Server, manifest: Json) -> Json:
    """The present of each world. Of a running one, only what its clock does not change."""
    found = {}
    for world in server.get("")["worlds"]:
        name = world["id"]
        if world["running"]:
            assert world["tick"] >= _latest_epochs(manifest)[name]["toTick"], f"{name} has lost ticks"
            found[name] = {key: world[key] for key in ("epoch", "running", "speed", "seed")}
        else:
            found[name] = world | server.get(f"/{name}/hash")
        found[name]["scenario"] = server.get(f"/{name}/scenario")
    return found


def histories(server: Server, manifest: Json) -> Json:
    return {f"{epoch['world']}, epoch {epoch['epoch']}": _history(server, **epoch) for epoch in manifest["epochs"]}


def tokens(server: Server, manifest: Json) -> Json:
    """What each token may do, and the events that it sees."""
    found: Json = {}
    for entry in manifest["tokens"]:
        world, token = entry["world"], entry["token"]
        statuses = [server.send("GET", f"/{world}{path}", token).status_code for path in ("", "/hash", "/tokens")]
        found[entry["id"]] = {"statuses": statuses}
        if statuses[0] == 200:
            last_tick = _latest_epochs(manifest)[world]["toTick"]
            found[entry["id"]]["events"] = digest(server.events(world, token, fromTick=0, toTick=last_tick))
    return found


def receivers(server: Server, manifest: Json) -> Json:
    found = {}
    for world, epoch in _latest_epochs(manifest).items():
        for receiver in server.get(f"/{world}/receivers")["receivers"]:
            events = server.events(world, receiver=receiver["name"], fromTick=0, toTick=epoch["toTick"])
            found[f"{world}, {receiver['name']}"] = receiver | {"events": digest(events)}
    return found


# None of these changes the store.
READINGS = (worlds, histories, tokens, receivers)


def retry_requests(server: Server, manifest: Json) -> list[Json]:
    return [server.call(sent["method"], sent["path"], json=sent["body"]).json() for sent in manifest["receipts"]]


def verify_replays(program: Path, server: Server, manifest: Json, scratch: Path) -> None:
    for epoch in manifest["epochs"]:
        replay = scratch / "replay.json"
        replay.write_bytes(server.call("GET", f"/{epoch['world']}/replay", params={"epoch": epoch["epoch"]}).content)
        result = json.loads(run(program, "replay", replay, "--json"))
        assert result["verified"] and result["hashesChecked"] > 0, f"the replay of {epoch} is not verified"
        assert result["tick"] >= epoch["toTick"]


def futures(server: Server, manifest: Json) -> Json:
    """Runs each world on, and then a fork of its past, and then the world again after a reset."""
    found = {}
    for world, epoch in _latest_epochs(manifest).items():
        span = {"fromTick": epoch["toTick"] + 1, "toTick": epoch["toTick"] + FUTURE_TICKS}
        server.post(f"/{world}:pause")
        server.step_to(world, span["toTick"])
        found[world] = _history(server, world, **span)

        fork = server.post(f"/{world}:fork", {"id": f"{world}-again", "tick": epoch["toTick"] - 3, "seed": 11})["id"]
        server.post(f"/{fork}/agents:command", {"orders": [{"team": 0, "type": "ATTACK_MOVE", "to": [60, 20]}]})
        server.step_to(fork, span["toTick"])
        found[f"{world}, forked"] = _history(server, fork, **span)

        server.post(f"/{world}:reset")
        server.step_to(world, FUTURE_TICKS)
        found[f"{world}, reset"] = _history(server, world, fromTick=0, toTick=FUTURE_TICKS)
    return found
