"""The client against a real server."""

import json
import os
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pytest

import muster


def test_the_package_is_an_installed_one():
    folder = Path(muster.__file__).parent
    assert not folder.is_relative_to(Path.cwd())
    assert (folder / "py.typed").exists()


def test_an_observation_has_the_numbers_of_the_json(client, skirmish):
    world = client.create_world(skirmish)
    agents = world.step(100, observe=True).observation
    columns = client.call("GET", f"{world.path}/observation")
    for name in set(agents.dtype.names) - {"attackState"}:
        assert np.array_equal(agents[name], np.array(columns[name], agents[name].dtype)), name
    assert np.array_equal(world.observe(), agents)
    assert world.observe(fields=["x", "y"]).dtype.names == ("uniqueId", "x", "y")
    assert len(world.observe(view_team=9)) == 0


def test_columns_may_be_arrays_with_gaps(client, duel):
    columns = {"uniqueId": np.array([1, 2, 9]), "x": np.array([np.nan, 3, 3]), "y": np.float32(4)}
    reply = client.create_world(duel).step(order_columns=columns | {"targetId": [2, -1, -1]})
    assert reply.results[0]["applied"] == 2
    assert reply.rejected == [{"uniqueId": 9, "reason": "NOT_FOUND"}]


def test_terrain_is_edited_and_read_at_any_tick(client):
    world = client.create_world({"map": {"rows": ["....", "...."]}, "pits": [{"name": "well", "circle": [1, 1, 0.5]}]})
    world.step(2)
    assert world.edit_terrain(cells=[{"column": 2, "row": 0, "rows": ["##"]}])["revision"] == 1
    world.edit_terrain(remove={"pits": [{"name": "well"}]}, add={"obstacles": [{"rect": [0, 0, 1, 1]}]})
    now, before = world.terrain(), world.terrain(tick=1)
    assert (now["map"]["rows"], now["pits"], now["obstacles"]) == (["..##", "...."], [], [{"rect": [0, 0, 1, 1]}])
    assert (before["revision"], before["map"]["rows"], len(before["pits"])) == (0, ["....", "...."], 1)


def test_every_post_takes_the_request_id_that_the_client_adds(client):
    posts = [path["post"] for path in client.call("GET", "/openapi.json")["paths"].values() if "post" in path]
    assert posts
    for post in posts:
        assert "requestId" in [parameter["name"] for parameter in post["parameters"]], post["operationId"]


def test_a_world_can_be_pickled_with_its_client(client, duel):
    world = client.create_world(duel)
    assert pickle.loads(pickle.dumps(world)).step(3).world["tick"] == 3
    assert pickle.loads(pickle.dumps(client)).worlds()[0]["tick"] == 3


def test_effects_land_on_whom_a_query_picks(client):
    world = client.create_world("examples/smac.json")
    stalkers = {"archetypes": ["stalker"]}
    first, *others = world.query(stalkers)
    assert world.query(stalkers | {"relation": "ALLY"}, source_id=first) == others
    assert world.apply(stalkers, {"damage": {"amount": 30}}, source_id=1)["applied"] == 3
    world.step()
    assert world.agent(first)["shield"] == 50
    agents = world.observe(fields=["shield", "energy", "cooldowns"])
    assert agents.dtype.names == ("uniqueId", "shield", "energy", "cooldown0")
    assert agents["shield"][agents["uniqueId"] == first] == 50


def test_a_fork_and_a_reset_repeat_a_battle(client, duel):
    with client.create_world(duel, seed=0) as world:
        fork = world.fork()
        world.spawn({"count": 2})
        world.command({"team": 0, "type": "HOLD"})
        assert world.run()["running"] and not world.pause()["running"]
        world.reset(0)
        assert world.step(until_outcome=True).outcome == fork.step(until_outcome=True).outcome
        assert world.hash() == fork.hash()
    assert [each["id"] for each in client.worlds()] == [fork.id]


def test_errors_carry_the_servers_message(client):
    with pytest.raises(muster.ApiError, match="count") as caught:
        client.create_world({"spawns": [{"cont": 1}]})
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.status, error.field) == (400, "INVALID_ARGUMENT", "spawns[0].cont")
    with pytest.raises(muster.ApiError, match="no world"):
        next(client.world("nobody").events())


def test_a_batch_tells_its_errors_apart(client, duel):
    steps = [{"id": "nobody"}, {"id": client.create_world(duel).id, "untilOutcome": True}]
    missing, ended = client.try_batch_step(steps, auto_reset=True)
    assert missing.code == 404
    assert ended.outcome and ended.reset.world["tick"] == 0
    with pytest.raises(muster.ApiError, match="nobody"):
        client.batch_step(steps)


def test_a_matchup_equals_the_commands(client, duel):
    printed = subprocess.check_output([os.environ["MUSTER"], "matchup", duel, "--runs", "5", "--json"])
    assert client.start_matchup(duel, runs=5).result() == json.loads(printed)
    endless = client.start_matchup({}, runs=1, max_ticks=10**9)
    endless.cancel()
    with pytest.raises(muster.ApiError, match="CANCELLED"):
        endless.result()
    assert endless.id in [each["id"] for each in client.matchups()]
    assert client.matchup(endless.id).get()["done"]


def test_an_update_takes_a_whole_world_and_a_mask(client, duel):
    world = client.create_world(duel)
    assert world.update(world.get() | {"speed": 3})["speed"] == 3
    updated = world.update({"speed": 4, "description": "new"}, update_mask=["description", "tick"])
    assert (updated["speed"], updated["description"]) == (3, "new")


def test_a_local_server_is_private_and_stops():
    with muster.local_server() as client, muster.Client(client.url, retry_seconds=0) as stranger:
        assert client.worlds() == []
        with pytest.raises(muster.ApiError, match="UNAUTHENTICATED"):
            stranger.worlds()
    with muster.Client(client.url, retry_seconds=0) as late, pytest.raises(muster.UnreachableError):
        late.worlds()


def test_a_local_server_says_why_it_did_not_start():
    with pytest.raises(muster.MusterError, match="--threads"), muster.local_server("--threads", "many"):
        pass
    with pytest.raises(muster.MusterError, match="MUSTER"), muster.local_server(program="build/nothing"):
        pass
