"""Each client's scene equals the server's state on every frame."""

import json
import math
import os
import subprocess
import sys
from collections import defaultdict

import pytest

import muster
from muster.scene import ANIMATIONS

EVERY = 2
PAGEANT = "tests/clients/pageant.json"
MOST_HEALTH = {"knight": 60, "mage": 100, "default": 100}
READERS = {
    "c": [f"{os.environ['SCRATCH']}/print_scenes"],
    "python": [sys.executable, "tests/clients/print_scenes.py"],
    "typescript": ["node", f"{os.environ['SCRATCH']}/node/print_scenes.js"],
}


class Truth:
    """What the routes and the events say of each tick, for one caller and area."""

    def __init__(self, world, caller, area):
        self.world, self.caller, self.area = world, caller, area or [-1e9, -1e9, 1e9, 1e9]
        self.begin()

    def begin(self):
        self.states, self.tick, self.spawn_ticks = {}, 0, defaultdict(set)
        self.clips = defaultdict(lambda: (0, 0, 1, True))
        self.note()

    def listed(self, kind, place):
        x0, y0, x1, y1 = self.area
        items = self.caller.call("GET", f"{self.world.path}/{kind}", pageSize=10000)[kind]
        return [item for item in items if x0 <= place(item)[0] <= x1 and y0 <= place(item)[1] <= y1]

    def step(self):
        self.tick += EVERY
        for event in self.world.step(EVERY, events={"types": ["animStateChange", "fx"]}).events:
            if event["type"] == "animStateChange":
                info = event["currentAnimInfo"]
                seconds = event["animData"]["length"] / info["playRate"]
                self.clips[event["uniqueId"]] = (info["index"], event["tick"], seconds, info["looping"])
            elif event.get("operation") == "SPAWN":
                self.spawn_ticks[event["subTypeIndex"]].add(event["tick"])
        self.note()

    def note(self):
        agents = self.listed("agents", lambda agent: agent["position"])
        hosts = self.listed("fxHosts", lambda host: host["spawnTransform"]["translation"])
        self.states[self.tick] = {
            "agents": [agent | {"clip": self.clips[agent["uniqueId"]]} for agent in agents],
            "projectiles": self.listed("projectiles", lambda shot: shot["position"]),
            "hosts": [host for host in hosts if host["state"] == "ACTIVE"],
        }


def near(value, tolerance=0.0021):
    return pytest.approx(value, abs=tolerance)


def check_agent(row, agent, tick, earlier_x):
    unique_id, team, archetype, life, animation, clip, launched, slowed, burning, *place = row[:12]
    facing, health, shield, progress, x_before = row[12:]
    assert (unique_id, team, archetype) == (agent["uniqueId"], agent["team"], agent["archetype"])
    assert (life != 3, ANIMATIONS[int(animation)], place) == (
        agent["alive"],
        agent["animState"],
        near(agent["position"]),
    )
    assert math.remainder(facing - math.radians(agent["facing"]), math.tau) == near(0, 0.02)
    assert (health, shield) == near((agent["health"] / MOST_HEALTH[archetype], agent.get("shield", 0) / 20), 0.004)
    debuffs = agent["debuffs"]
    assert (launched, slowed, burning) == (
        debuffs["isLaunched"],
        debuffs["slowStacks"] > 0,
        debuffs["damageOverTimeStacks"] > 0,
    )
    index, start_tick, seconds, loops = agent["clip"]
    plays = (tick - start_tick) / 20 / seconds
    assert clip == index and (math.remainder(progress - plays, 1) if loops else progress - min(plays, 1)) == near(
        0, 0.01
    )
    assert x_before == near((place[0] + earlier_x.get(unique_id, place[0])) / 2)


class Reader:
    def __init__(self, name, server, world, token="sesame", query=""):
        command = [*READERS[name], server.url, world.id, token, str(EVERY), query]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.places, self.seen = {}, set()

    def check(self, truth, tick, is_new_epoch=False):
        scene, state = json.loads(self.process.stdout.readline()), truth.states[tick]
        assert scene["tick"] == tick
        kept = {} if is_new_epoch else self.places
        for row, agent in zip(scene["agents"], state["agents"], strict=True):
            check_agent(row, agent, tick, kept)
        held = [
            [agent["uniqueId"], each["name"], each["stacks"]]
            for agent in state["agents"]
            for each in agent.get("statuses", [])
        ]
        assert scene["statuses"] == sorted(held)
        for row, shot in zip(scene["projectiles"], state["projectiles"], strict=True):
            assert (row[:3], row[3:]) == (
                [shot["id"], shot["team"], "mage"],
                near([*shot["position"], shot["velocity"][0]]),
            )
        for row, host in zip(scene["hosts"], state["hosts"], strict=True):
            assert row[:3] == [host["id"], host["subTypeIndex"], host["attachToId"]]
            assert row[3:6] == near(host["spawnTransform"]["translation"])
            assert round(tick - row[6] * 20) in truth.spawn_ticks[row[1]]
        places = {row[0]: row[9] for row in scene["agents"]}
        assert scene["entered"] == sorted(places.keys() - kept.keys())
        assert scene["left"] == sorted(self.places.keys() - (kept.keys() & places.keys()))
        self.places = places
        self.seen |= {key for key, rows in scene.items() if rows} | {f"life {row[3]:.0f}" for row in scene["agents"]}


@pytest.fixture
def start_readers(server):
    started = []

    def start(world, **options):
        started.extend(Reader(name, server, world, **options) for name in READERS)
        return started[-len(READERS) :]

    yield start
    for reader in started:
        reader.process.kill()
        reader.process.communicate()


def follow(truth, readers, frames):
    for _ in range(frames):
        truth.step()
        for reader in readers:
            reader.check(truth, truth.tick)


@pytest.mark.parametrize(("seat", "area"), [(None, None), (None, [0, 0, 29, 16]), ("red", None)])
def test_from_the_start_late_across_a_restart_and_a_reset(server, start_readers, seat, area):
    world = server.client.create_world(PAGEANT)
    token = world.create_token(seat=seat)["token"] if seat else "sesame"
    options = {"token": token, "query": f"area={','.join(map(str, area))}&" if area else ""}
    truth = Truth(world, muster.Client(server.url, token=token), area)

    def join(from_tick=None):
        query = options["query"] + ("batch=false" if from_tick is None else f"fromTick={from_tick}")
        readers = start_readers(world, token=token, query=query)
        for tick in range(truth.tick if from_tick is None else from_tick, truth.tick + 1, EVERY):
            for reader in readers:
                reader.check(truth, tick)
        return readers

    readers = join()
    follow(truth, readers, 30)
    readers += join()
    follow(truth, readers, 15)
    server.client.call(
        "POST",
        f"{world.path}/fxHosts:spawn",
        {"hosts": [{"position": [20, 12, 0], "config": {"subTypeIndex": 9, "lifeSpan": 1}}]},
    )
    follow(truth, readers, 5)
    server.kill()
    server.start()
    follow(truth, readers, 10)
    readers += join(from_tick=0)
    follow(truth, readers, 40)
    assert readers[0].seen >= {"statuses", "projectiles", "hosts", "left", "life 0", "life 1", "life 2", "life 3"}
    world.reset()
    truth.begin()
    for reader in readers:
        reader.check(truth, 0, is_new_epoch=True)
    follow(truth, readers, 5)


@pytest.mark.parametrize("area", [[0, 0, 50, 40], [50, 0, 100, 40]])
def test_a_host_that_crosses_an_areas_edge_is_in_one_half_at_a_time(server, start_readers, area):
    world = server.client.create_world("tests/cases/area-stream-leaks-fx.json", size=[100, 40], durable=False)
    server.client.call("PATCH", world.path, {"archetypes": {"default": {"move": {"speed": 10}}}})
    truth, readers = Truth(world, server.client, area), start_readers(world, query=f"area={','.join(map(str, area))}")
    for reader in readers:
        reader.check(truth, 0)
    follow(truth, readers, 85)
    counts = [len(state["hosts"]) for state in truth.states.values()]
    assert 25 < sum(counts) < 55 and counts[-1] == 0
