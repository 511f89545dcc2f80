"""The last release, which OLD_MUSTER names, meets worlds of newer rules: it refuses them, and damages nothing."""

import os
import subprocess
import time
from pathlib import Path

import pytest
from postgres import dump, empty_database
from program import TOKEN, run, serve

BATTLE = {"size": [60, 40], "spawns": [{"count": 9, "at": [26, 20]}, {"team": 1, "count": 9, "at": [34, 20]}]}


@pytest.fixture
def old_program():
    return Path(os.environ["OLD_MUSTER"])


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def make_worlds(server):
    """Makes one world of rules 1, and one of rules 2 in each way that there is. Returns their hashes."""
    server.post("", BATTLE | {"id": "new"})
    for world in ("old", "reset"):
        server.post("", BATTLE | {"id": world, "rules": 1})
        server.step_to(world, 30)
    server.post("/old:fork", {"id": "forked", "rules": 2})
    server.post("/reset:reset", {"rules": 2})
    worlds = ("new", "old", "forked", "reset")
    for world in worlds:
        server.step_to(world, 50)
    return {world: server.get(f"/{world}/hash") for world in worlds}


def assert_whole(server, hashes):
    for world, expected in hashes.items():
        wait_for(lambda world=world: server.send("GET", f"/{world}/hash").status_code == 200)
        assert server.get(f"/{world}/hash") == expected
        assert server.get(f"/{world}")["epoch"] == (2 if world == "reset" else 1)
        assert server.events(world, fromTick=0, toTick=50)


def assert_refuses(program, *arguments):
    result = subprocess.run([program, *arguments], capture_output=True, text=True, timeout=60, check=False)
    assert result.returncode != 0
    assert "use a newer Muster" in result.stderr


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_data_folder(program, old_program, tmp_path, is_killed):
    data = tmp_path / "data"
    with serve(program, data) as server:
        hashes = make_worlds(server)
        if is_killed:
            server.process.kill()
    assert_refuses(old_program, "serve", "--port=0", f"--data={data}")
    assert_refuses(old_program, "backup", data, tmp_path / "backup")
    with serve(program, data) as server:
        assert_whole(server, hashes)


def test_a_database(program, old_program):
    def statements(url):
        """Leaves out psql's own commands, which hold a random key."""
        return [line for line in dump(url).splitlines() if not line.startswith(b"\\")]

    with empty_database() as url:
        with serve(program, url) as server:
            make_worlds(server)
        before = statements(url)
        assert_refuses(old_program, "serve", "--port=0", f"--data={url}")
        assert statements(url) == before


@pytest.mark.parametrize("is_killed", [False, True])
def test_an_old_replica_that_takes_over_in_a_rolling_upgrade(program, old_program, is_killed):
    with empty_database() as url:
        with serve(old_program, url, "--max-worlds=9") as old:
            with serve(program, url, "--lease-seconds=2") as new:
                # A replica with more load is given none of the other's new worlds.
                old.post("", {"id": "ballast", "size": [900, 900], "spawns": [{"count": 40000}]})
                wait_for(lambda: b"\t41\tt\t" in dump(url))
                hashes = make_worlds(new)
                if is_killed:
                    new.process.kill()
            wait_for(lambda: old.send("GET", "/old/hash").status_code == 200)
            assert old.get("/old/hash") == hashes["old"]
            for world in ("new", "forked", "reset"):
                wait_for(lambda world=world: "cannot be loaded" in old.send("POST", f"/{world}:step").text)
        with serve(program, url) as new:
            assert_whole(new, hashes)


@pytest.mark.parametrize("form", ["snapshot", "replay"])
def test_snapshots_and_replays(program, old_program, form):
    with serve(program, ":memory:") as new, serve(old_program, ":memory:") as old:
        for world, expected in make_worlds(new).items():
            reply = old.send("POST", f":import?id={world}", content=new.call("GET", f"/{world}/{form}").content)
            assert reply.status_code == (200 if world == "old" else 400)
            assert world != "old" or old.get("/old/hash") == expected


def test_a_leader(program, old_program):
    with serve(program, ":memory:") as leader, serve(old_program, ":memory:") as follower:
        hashes = make_worlds(leader)

        def follow(world):
            url = str(leader.http.base_url.join(f"/v1/worlds/{world}"))
            return follower.send("POST", ":follow", json={"id": world, "url": url, "token": TOKEN})

        assert "upgrade Muster" in follow("new").text
        assert follower.send("GET", "/new").status_code == 404
        assert follow("old").is_success
        assert follower.get("/old/hash") == hashes["old"]
        leader.step_to("old", 60)
        last = leader.get("/old/hash")
        wait_for(lambda: follower.get("/old/hash") == last)
        leader.post("/old:reset", {"rules": 2})
        wait_for(lambda: "upgrade Muster" in follower.get("/old")["follow"].get("lastError", ""))
        assert follower.get("/old/hash") == last


def test_a_backup_or_transfer_leaves_an_old_folder_fit_for_the_old_release(program, old_program, tmp_path):
    with serve(old_program, tmp_path / "data") as old:
        old.post("", BATTLE | {"id": "old"})
        old.step_to("old", 50)
        hashes = {"old": old.get("/old/hash")}
        run(program, "backup", tmp_path / "data", tmp_path / "backup")
    with empty_database() as url:
        run(program, "transfer", tmp_path / "data", url)
        for reader, data in ((program, url), (program, tmp_path / "backup"), (old_program, tmp_path / "data")):
            with serve(reader, data) as server:
                assert_whole(server, hashes)
