"""The example bots, and the Python in the manual."""

import re
import subprocess
import sys
from pathlib import Path

import pytest


def count_wins(bot, seeds):
    printed = subprocess.check_output([sys.executable, f"examples/bots/{bot}.py", "--seeds", str(seeds)], text=True)
    return int(re.fullmatch(rf"won (\d+) of {seeds}\n", printed)[1])


def test_focus_fire_beats_the_built_in_behaviour():
    assert count_wins("focus_fire", 100) >= 80


def test_kiting_wins_a_fight_that_standing_loses(client):
    assert client.start_matchup("examples/bots/kiting.json", runs=10).result()["teams"][0]["wins"] == 0
    assert count_wins("kiting", 10) >= 8


@pytest.mark.parametrize("index", [0, 1])
def test_the_manual_runs(index):
    blocks = re.findall(r"```python\n(.*?)```", Path("docs/bots.md").read_text(), re.DOTALL)
    assert len(blocks) == 2
    subprocess.run([sys.executable, "-c", blocks[index]], check=True)
