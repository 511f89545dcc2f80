"""Two processes that play each other under fog."""

import json
import os
import subprocess
import sys
import time

import pytest

import muster

SCENARIO = "examples/bots/fog.json"


@pytest.fixture
def start_bot(client):
    bots = []

    def start(world, seat):
        command = [sys.executable, "examples/bots/seat.py", client.url, world.id]
        environment = os.environ | {"SEAT_TOKEN": world.create_token(seat=seat)["token"]}
        bots.append(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True))
        return bots[-1]

    yield start
    for bot in bots:
        bot.kill()
        bot.communicate()


def test_a_match_is_repeated_by_its_replay(client, start_bot, tmp_path):
    world = client.create_world(SCENARIO, stepDeadline=3600)
    bots = [start_bot(world, seat) for seat in ("red", "blue")]
    red, blue = (bot.stdout.read().splitlines() for bot in bots)
    assert red[0] == blue[0] == "tick 4: sees 16"
    assert any(int(line.split()[-1]) > 16 for line in red[:-1])
    assert red[-1] == blue[-1] == f"the winner is team {world.get()['outcome']['winner']}"
    assert world.get()["outcome"]["reason"] == "LAST_TEAM_STANDING"

    replay = tmp_path / "replay.json"
    replay.write_bytes(world.replay())
    again = json.loads(subprocess.check_output([os.environ["MUSTER"], "replay", "--json", replay]))
    assert again["hash"] == world.hash()


def test_killing_one_costs_the_other_a_single_deadline(client, start_bot):
    # Far more turns than there is time for, if each took a deadline. The two sides never meet.
    spawns = [{"archetype": "post", "team": team, "positions": [[4 + 56 * team, 4]]} for team in (0, 1)]
    changes = {"archetypes": {"post": {"move": {"speed": 0}}}, "spawns": spawns, "maxTicks": None, "turnTicks": None}
    world = client.create_world(SCENARIO, stepDeadline=2, **changes)
    red, blue = start_bot(world, "red"), start_bot(world, "blue")
    assert any("late" not in line for line in blue.stdout)
    blue.kill()
    late_turns, give_up = 0, time.monotonic() + 300
    while late_turns < 500:
        line = red.stdout.readline()
        assert line
        assert time.monotonic() < give_up
        late_turns += line.endswith("(blue is late)\n")


def test_a_token_holds_its_client_to_its_seat(client):
    world = client.create_world(SCENARIO, stepDeadline=0.01)
    token = world.create_token(seat="blue")
    with muster.Client(client.url, token=token["token"]) as guest:
        seat = guest.world(world.id)
        reply = seat.step(observe=True)
        assert reply.late_seats == ["red"]
        assert set(reply.observation["team"]) == {1}
        with pytest.raises(muster.ApiError, match="only plays seat blue"):
            seat.hash()
        world.delete_token(token["id"])
        with pytest.raises(muster.ApiError, match="deleted"):
            seat.get()
