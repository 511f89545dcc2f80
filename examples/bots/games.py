"""What the bots of the example games share: playing one seat to the end, by its token alone."""

import argparse
import os
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from arena import distances

import muster

FIELDS = ["team", "archetype", "x", "y", "health", "energy", "cooldowns"]


@dataclass
class Turn:
    """What a seat knows, and what it has decided so far."""

    world: muster.Json
    scenario: muster.Json
    agents: muster.Observation
    orders: list[muster.Json] = field(default_factory=list)
    powers: list[muster.Json] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.team: muster.Json = next(each for each in self.world["teams"] if each["team"] == self.teams[0])
        self.counters: dict[str, float] = dict(self.team.get("counters", {}))
        is_friendly = np.isin(self.agents["team"], [each["team"] for each in self.world["teams"]])
        self.friends, self.enemies = self.agents[is_friendly], self.agents[~is_friendly]
        self.mine = self.agents[np.isin(self.agents["team"], self.teams)]

    @property
    def teams(self) -> list[int]:
        return list(self.world["seat"]["teams"])

    def of_kind(self, agents: muster.Observation, *names: str) -> muster.Observation:
        kinds = [list(self.scenario["archetypes"]).index(name) for name in names]
        return agents[np.isin(agents["archetype"], kinds)]

    def use(self, name: str, at: list[float] | None = None) -> bool:
        """Uses the power if it is ready and can be paid for."""
        cost = self.scenario["powers"][name]["cost"]
        if self.team["powerReadyTicks"][name] > self.world["tick"] or any(self.counters[c] < cost[c] for c in cost):
            return False
        for counter in cost:
            self.counters[counter] -= cost[counter]
        self.powers.append({"name": name, "at": at})
        return True


def thickest(agents: muster.Observation, radius: float) -> tuple[int, list[float]]:
    """The most of these agents that are within the radius of one of them, and its place."""
    if not len(agents):
        return 0, []
    counts = (distances(agents, agents) <= radius).sum(axis=1)
    return int(counts.max()), [float(agents[axis][counts.argmax()]) for axis in "xy"]


def play(seat: muster.World, decide: Callable[[Turn], None], ticks: int) -> muster.Json:
    """Returns the outcome."""
    scenario, world, agents = seat.scenario(), seat.get(), seat.observe(fields=FIELDS)
    while not world["outcome"]:
        turn = Turn(world, scenario, agents)
        decide(turn)
        reply = seat.step(ticks, orders=turn.orders, powers=turn.powers, observe={"fields": FIELDS}, until_outcome=True)
        world, agents = reply.world, reply.observation
    return dict(world["outcome"])


def main(decide: Callable[[Turn], None], ticks: int) -> None:
    parser = argparse.ArgumentParser(description="Plays the seat whose token is in SEAT_TOKEN.")
    parser.add_argument("url", help="of the server")
    parser.add_argument("world", help="its id")
    arguments = parser.parse_args()
    with muster.Client(arguments.url, token=os.environ["SEAT_TOKEN"]) as client:
        print("the winner is team", play(client.world(arguments.world), decide, ticks)["winner"])
