"""Plays the standard maps by a fixed rule, through SMAC's interface, and prints how often it wins.

Each agent heals the first ally that it can, or attacks the first enemy that it can, so that all fire at the same one.
If it can do neither it waits, or with --advance walks towards where the enemy began.
"""

import argparse
from collections.abc import Sequence

import muster
from muster.adapters.smac import FIRST_TARGET, SmacEnv

STOP, NORTH, SOUTH, EAST, WEST = range(1, 6)


def choose(available: Sequence[int], forwards: int) -> int:
    wishes = (*range(FIRST_TARGET, len(available)), forwards, STOP, 0)
    return int(next(action for action in wishes if available[action]))


def count_wins(client: muster.Client, name: str, episodes: int, advances: bool) -> int:
    env = SmacEnv(name, client, seed=1)
    forwards = STOP if not advances else SOUTH if name == "2c_vs_64zg" else EAST
    for _ in range(episodes):
        env.reset()
        is_over = False
        while not is_over:
            _, is_over, _ = env.step([choose(available, forwards) for available in env.get_avail_actions()])
    env.close()
    return env.battles_won


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=muster.maps.NAMES[:10])
    parser.add_argument("--episodes", type=int, default=20)
    parser.add_argument("--advance", action="store_true")
    arguments = parser.parse_args()
    with muster.local_server() as client:
        for name in arguments.maps:
            wins = count_wins(client, name, arguments.episodes, arguments.advance)
            print(f"{name}: won {wins} of {arguments.episodes}", flush=True)
