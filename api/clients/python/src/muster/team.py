"""One team's side of a battle as arrays of a fixed shape, which is what a learning algorithm needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .steps import Observation
from .transport import Json
from .world import World

FEATURES = ("present", "own", "x", "y", "health", "ready")
"""The columns of an observation, each from 0 to 1."""

CARRY_ON, HOLD, EAST, NORTH, WEST, SOUTH, FIRST_ATTACK = range(7)
"""An agent's actions. `FIRST_ATTACK + k` attacks the k-th enemy, by id."""

STRIDE_METRES = 4.0
_HEADINGS = np.array([[0, 0], [0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [0, 0]])
_ORDER_TYPES = np.array(["", "HOLD", "MOVE_TO", "MOVE_TO", "MOVE_TO", "MOVE_TO", "ATTACK"])


def winners_of(outcome: Json) -> list[int]:
    """The teams that won, with their allies."""
    return list(outcome.get("winners", [] if outcome.get("winner") is None else [outcome["winner"]]))


def damage_reward(before: Json, after: Json, team: int) -> float:
    """The damage that the team dealt less what the others did, in hundreds of points, and 1 or -1 at a win or loss."""

    def lead(world: Json) -> float:
        return float(sum(each["damage"] if each["team"] == team else -each["damage"] for each in world["teams"]))

    winners = winners_of(after["outcome"] or {})
    return (lead(after) - lead(before)) / 100 + (0 if not winners else 1 if team in winners else -1)


class TeamLayout:
    """Which agent each row and each action stands for. Only those that a world starts with have any."""

    def __init__(self, world: World, team: int) -> None:
        agents, scenario = world.observe(), world.scenario()
        self.team = team
        self.ids = agents["uniqueId"]
        self.own_ids = self.ids[agents["team"] == team]
        side = next((teams for teams in scenario.get("alliances", []) if team in teams), [team])
        self.enemy_ids = self.ids[~np.isin(agents["team"], side)]
        if not len(self.own_ids) or not len(self.enemy_ids):
            raise ValueError(f"the scenario must start with agents of team {team}, and of another team")
        self._size = np.array(scenario["size"], dtype=float)
        self._full_health = agents["health"]

    def features(self, observation: Observation, tick: int) -> NDArray[np.float32]:
        """The row of an agent that is dead or out of sight is all zero."""
        seen = observation[np.isin(observation["uniqueId"], self.ids)]
        rows = np.searchsorted(self.ids, seen["uniqueId"])
        features = np.zeros((len(self.ids), len(FEATURES)), np.float32)
        features[rows] = np.column_stack(
            [
                np.ones(len(seen)),
                seen["team"] == self.team,
                seen["x"] / self._size[0],
                seen["y"] / self._size[1],
                seen["health"] / self._full_health[rows],
                seen["readyTick"] <= tick + 1,
            ]
        ).clip(0, 1)
        return features

    def order_columns(self, observation: Observation, actions: NDArray[np.int64]) -> dict[str, Any]:
        """The dead get no order, and nor does one that would attack an enemy who is dead or out of sight."""
        actions = np.asarray(actions)
        action_count = FIRST_ATTACK + len(self.enemy_ids)
        if actions.shape != self.own_ids.shape or actions.min() < 0 or actions.max() >= action_count:
            raise ValueError(f"give {len(self.own_ids)} actions, each from 0 to {action_count - 1}")
        own = observation[np.isin(observation["uniqueId"], self.own_ids)]
        chosen = actions[np.searchsorted(self.own_ids, own["uniqueId"])]
        kinds = np.minimum(chosen, FIRST_ATTACK)
        targets = self.enemy_ids[np.maximum(chosen - FIRST_ATTACK, 0)]
        given = np.where(kinds == FIRST_ATTACK, np.isin(targets, observation["uniqueId"]), kinds != CARRY_ON)
        goals = (np.column_stack([own["x"], own["y"]]) + STRIDE_METRES * _HEADINGS[kinds]).round(2).clip(0, self._size)
        columns = {"uniqueId": own["uniqueId"], "type": _ORDER_TYPES[kinds], "targetId": targets}
        return {name: column[given] for name, column in (columns | {"x": goals[:, 0], "y": goals[:, 1]}).items()}
