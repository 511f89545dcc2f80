"""What the Python bots share: playing team 0 of a scenario over many seeds at once."""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np

import muster

TICKS_PER_TURN = 4
# Survivors can pass each other out of sight, and then neither side would ever win.
MAX_TICKS = 1500

# From the bot's agents, the enemy's and the World, to order columns.
Policy = Callable[[muster.Observation, muster.Observation, muster.Json], muster.Json]


def distances(mine: muster.Observation, theirs: muster.Observation) -> muster.Observation:
    """A row for each of mine, and a column for each of theirs."""
    return np.asarray(np.hypot(mine["x"][:, None] - theirs["x"], mine["y"][:, None] - theirs["y"]))


def turn(policy: Policy, world: muster.Json, agents: muster.Observation) -> muster.Json:
    mine, theirs = agents[agents["team"] == 0], agents[agents["team"] != 0]
    orders = policy(mine, theirs, world) if len(mine) and len(theirs) else None
    return {"id": world["id"], "ticks": TICKS_PER_TURN, "orderColumns": orders, "observe": True}


def count_wins(client: muster.Client, policy: Policy, scenario: Path, seeds: range) -> int:
    worlds = [client.create_world(scenario, seed=seed, maxTicks=MAX_TICKS) for seed in seeds]
    steps = [turn(policy, world.get(), world.observe()) for world in worlds]
    wins = 0
    while steps:
        replies = client.batch_step(steps)
        wins += sum(reply.outcome["winner"] == 0 for reply in replies if reply.outcome)
        steps = [turn(policy, reply.world, reply.observation) for reply in replies if not reply.outcome]
    return wins


def main(policy: Policy, scenario: Path) -> None:
    parser = argparse.ArgumentParser(description=f"Plays team 0 of {scenario.name} on a server of its own.")
    parser.add_argument("--seeds", type=int, default=10, help="how many battles to play")
    count = parser.parse_args().seeds
    with muster.local_server() as client:
        print(f"won {count_wins(client, policy, scenario, range(1, count + 1))} of {count}")
