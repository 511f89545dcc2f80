"""The round robin, and its ratings."""

import json
import subprocess
import sys

import numpy as np

from muster.tournament.ratings import rate

HUNTER = f"{sys.executable} examples/bots/seat.py"
IDLER = """import os, sys, muster
world = muster.Client(sys.argv[1], token=os.environ["SEAT_TOKEN"]).world(sys.argv[2])
while not world.step(10000).outcome: pass
"""


def tournament(*arguments):
    return subprocess.run([sys.executable, "-m", "muster.tournament", *arguments], capture_output=True, text=True)


def test_a_round_robin_ranks_its_bots_and_keeps_the_replays(client, tmp_path):
    (tmp_path / "idler.py").write_text(IDLER)
    army = {"count": 3, "archetype": "default"}
    spawns = [army | {"at": [10, 15]}, army | {"team": 1, "at": [20, 15]}]
    seats = {"a": {"teams": [0]}, "b": {"teams": [1]}}
    (tmp_path / "duel.json").write_text(
        json.dumps({"size": [30, 30], "manualTeams": [0, 1], "seats": seats, "spawns": spawns, "turnTicks": 20})
    )
    bots = [f"{sys.executable} {tmp_path}/idler.py", f"hunter={HUNTER}", "false"]
    arguments = [f"{tmp_path}/duel.json", *bots, "--seeds", "1", "--replays", f"{tmp_path}/replays", "--json"]
    rows = json.loads(tournament(*arguments).stdout)
    assert [(row["bot"], row["won"], row["forfeits"]) for row in rows] == [
        ("hunter", 4, 0),
        ("idler", 2, 0),
        ("false", 0, 4),
    ]
    assert len(list(tmp_path.glob("replays/*.replay.json"))) == 6
    replay = (tmp_path / "replays/001-idler-hunter.replay.json").read_bytes()
    assert client.transport.http.post("/v1/worlds:import", content=replay).json()["outcome"]["winner"] == 1
    assert "has replays already" in tournament(*arguments).stderr


def test_mistakes_are_explained(tmp_path):
    folder = ("--replays", str(tmp_path))
    assert "has 0 seats; give two" in tournament("tests/scenarios/duel.json", HUNTER, HUNTER, *folder).stderr
    assert "names no program" in tournament("examples/bots/fog.json", HUNTER, "no-such-bot", *folder).stderr


def test_ratings_follow_elos_scale_and_their_intervals_narrow():
    ratings, low, high = rate(np.array([[0, 7600.0], [2400, 0]]))
    assert abs(ratings[0] - ratings[1] - 200) < 1 and ratings.mean().round() == 1500
    assert (high - low < 10).all()
    ratings, low, high = rate(np.array([[0, 4.0], [0, 0]]))
    assert (high - low > 50).all() and (low <= ratings).all() and (ratings <= high).all()
