"""Plays a seat against other programs: it makes for the middle, and sets on the weakest enemy near that it sees.

Its token is in the environment variable SEAT_TOKEN.
"""

import argparse
import os

import numpy as np
from arena import TICKS_PER_TURN, distances

import muster


def hunt(agents: muster.Observation, world: muster.Json) -> muster.Json:
    # A seat is told the totals of its own side alone.
    mine = agents[np.isin(agents["team"], world["seat"]["teams"])]
    theirs = agents[~np.isin(agents["team"], [each["team"] for each in world["teams"]])]
    if not len(theirs):
        width, height = world["size"]
        return {"uniqueId": mine["uniqueId"], "type": "ATTACK_MOVE", "x": width / 2, "y": height / 2}
    cost = distances(mine, theirs) + theirs["health"] / 10
    return {"uniqueId": mine["uniqueId"], "targetId": theirs["uniqueId"][cost.argmin(axis=1)]}


def play(seat: muster.World) -> None:
    world, agents = seat.get(), seat.observe()
    while not world["outcome"]:
        reply = seat.step(TICKS_PER_TURN, order_columns=hunt(agents, world), observe=True)
        world, agents = reply.world, reply.observation
        late = "".join(f" ({name} is late)" for name in reply.late_seats)
        print(f"tick {world['tick']}: sees {len(agents)}{late}", flush=True)
    print("the winner is team", world["outcome"]["winner"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="of the server")
    parser.add_argument("world", help="its id")
    arguments = parser.parse_args()
    with muster.Client(arguments.url, token=os.environ["SEAT_TOKEN"]) as client:
        play(client.world(arguments.world))
