"""The example bots."""

import re
import subprocess
import sys


def count_wins(bot, seeds):
    printed = subprocess.check_output([sys.executable, f"examples/bots/{bot}.py", "--seeds", str(seeds)], text=True)
    return int(re.fullmatch(rf"won (\d+) of {seeds}\n", printed)[1])


def test_focus_fire_beats_the_built_in_behaviour():
    assert count_wins("focus_fire", 100) >= 80


def test_kiting_wins_a_fight_that_standing_loses(client):
    assert client.start_matchup("examples/bots/kiting.json", runs=10).result()["teams"][0]["wins"] == 0
    assert count_wins("kiting", 10) >= 8
