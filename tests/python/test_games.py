"""The example games, each played to its end by seats' tokens alone."""

import importlib
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import muster

PLAYERS = {"tower-defence": ["player"], "field-battle": ["foot", "horse"], "king-of-the-hill": ["player"]}
TOKEN = "secret"


class Server:
    """One with a data folder, which can be killed and started again."""

    def __init__(self, folder):
        self.folder, self.port = folder, "0"
        self.start()

    def start(self):
        command = [os.environ["MUSTER"], "serve", "--port", self.port, "--data", self.folder, "--token", TOKEN]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.url = self.process.stdout.readline().split()[-1]
        self.port = self.url.rsplit(":", 1)[1]

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "data")
    yield server
    server.kill()


@pytest.fixture
def client(server):
    with muster.Client(server.url, token=TOKEN) as client:
        yield client


@pytest.fixture(params=PLAYERS)
def game(request, monkeypatch):
    monkeypatch.syspath_prepend("examples/bots")
    return request.param


def create(client, game):
    seats = {name: {"teams": [team]} for team, name in enumerate(PLAYERS[game])}
    return client.create_world(f"examples/{game}.json", seats=seats, stepDeadline=3600)


def play(client, world, game, decide, ticks):
    def play_seat(token):
        with muster.Client(client.url, token=token, retry_seconds=60) as guest:
            return importlib.import_module("games").play(guest.world(world.id), decide, ticks)

    with ThreadPoolExecutor() as pool:
        outcome, *others = pool.map(play_seat, [world.create_token(seat=seat)["token"] for seat in PLAYERS[game]])
    assert all(other == outcome for other in others)
    return outcome


def assert_replay_verifies(world, folder):
    replay, report = folder / "replay.json", folder / "report.json"
    replay.write_bytes(world.replay())
    again = json.loads(subprocess.check_output([os.environ["MUSTER"], "replay", "--json", replay, "--report", report]))
    assert again["verified"]
    assert again["hash"] == world.hash()
    assert json.loads(report.read_text()) == world.report()


def test_its_bot_wins_through_a_kill(server, client, game, tmp_path):
    bot, world = importlib.import_module(game.replace("-", "_")), create(client, game)
    restart = threading.Thread(target=server.start)

    def decide(turn):
        if turn.world["tick"] == 1000 and turn.teams == [0]:
            server.kill()
            restart.start()
        bot.decide(turn)

    outcome = play(client, world, game, decide, bot.TICKS)
    restart.join()
    assert (outcome["winner"], outcome["reason"]) == (0, "TRIGGER")
    assert_replay_verifies(world, tmp_path)


def test_doing_nothing_loses(client, game, tmp_path):
    world = create(client, game)
    outcome = play(client, world, game, lambda turn: None, 500)
    assert (outcome["winner"], outcome["reason"]) == (len(PLAYERS[game]), "TRIGGER")
    assert_replay_verifies(world, tmp_path)


def test_a_bot_is_a_program(client):
    world = client.create_world("examples/tower-defence.json", seed=2, durable=False)
    environment = os.environ | {"SEAT_TOKEN": world.create_token(seat="player")["token"]}
    command = [sys.executable, "examples/bots/tower_defence.py", client.url, world.id]
    assert subprocess.check_output(command, env=environment, text=True) == "the winner is team 0\n"


def test_the_client_has_a_games_calls(client):
    world = client.create_world("examples/tower-defence.json")
    assert world.use_power("arrow", [20.2, 10.7])["teams"][0]["counters"]["gold"] == 90
    with pytest.raises(muster.ApiError) as refusal:
        world.use_power("wall", [21, 11])
    assert refusal.value.field == "at"
    world.step(2)
    assert (len(world.observe(tick=0)), len(world.observe(tick=1))) == (0, 1)
    assert client.start_matchup_from(world, tick=1, runs=2).result()["teams"][1]["wins"] == 2
    assert world.declare_outcome(None)["outcome"]["winner"] is None
