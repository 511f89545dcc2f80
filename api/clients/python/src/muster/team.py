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
"""An agent's actions. `FIRST_ATTACK + k` attacks the enemy in the k-th of the enemies' rows."""

MOST_SPARE_ROWS = 1000
NOBODY = 0

STRIDE_METRES = 4.0
_HEADINGS = np.array([[0, 0], [0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [0, 0]])
_ORDER_TYPES = np.array(["", "HOLD", "MOVE_TO", "MOVE_TO", "MOVE_TO", "MOVE_TO", "ATTACK"])


def winners_of(outcome: Json) -> list[int]:
    """The teams that won, with their allies."""
    return list(outcome.get("winners", [] if outcome.get("winner") is None else [outcome["winner"]]))


def _lead(world: Json, team: int) -> float:
    own = next(each for each in world["teams"] if each["team"] == team)
    if world["rules"] == 1:  # Those keep only what each team has dealt.
        return float(2 * own["damage"] - sum(each["damage"] for each in world["teams"]))
    return float(own["damage"] - own["friendlyDamage"] - own["damageTaken"])


def damage_reward(before: Json, after: Json, team: int) -> float:
    """The team's damage to enemies less what it took, in hundreds of points, and 1 or -1 at a win or loss."""
    winners = winners_of(after["outcome"] or {})
    return (_lead(after, team) - _lead(before, team)) / 100 + (0 if not winners else 1 if team in winners else -1)


def _later_count(spawn: Json, last_tick: int) -> int:
    """How many agents a spawn brings after tick 0."""
    first = spawn.get("atTick", 0)
    times = range(first, last_tick + 1, spawn.get("everyTicks", last_tick + 1))[: spawn.get("times")]
    total = len(times) * spawn["count"] + spawn.get("growth", 0) * len(times) * (len(times) - 1) // 2
    return int(total - (spawn["count"] if first == 0 else 0))


class TeamLayout:
    """Which agent each row and each action stands for.

    The agents that a world starts with come first, by id. Spare rows follow, for later enemies and then friends.
    """

    def __init__(self, world: World, team: int, spare_rows: int | None = None) -> None:
        agents, scenario = world.observe(), world.scenario()
        self.team = team
        self._side = next((teams for teams in scenario.get("alliances", []) if team in teams), [team])
        enemies, friends = (self._spare_count(scenario, is_enemy, spare_rows) for is_enemy in (True, False))
        self._first_spare = len(agents)
        self.ids = np.concatenate([agents["uniqueId"], np.full(enemies + friends, NOBODY)])
        self._is_enemy = np.concatenate([~np.isin(agents["team"], self._side), np.arange(enemies + friends) < enemies])
        self.own_ids = agents["uniqueId"][agents["team"] == team]
        if not len(self.own_ids) or not len(self.enemy_ids):
            raise ValueError(f"the scenario must start with agents of team {team}, and have some of another team")
        self._size = np.array(scenario["size"], dtype=float)
        self.read_health(agents, scenario)

    def _spare_count(self, scenario: Json, is_enemy: bool, given: int | None) -> int:
        if given is not None:
            return given
        spawns = [spawn for spawn in scenario["spawns"] if (spawn["team"] not in self._side) == is_enemy]
        return min(sum(_later_count(spawn, scenario.get("maxTicks", 2**31)) for spawn in spawns), MOST_SPARE_ROWS)

    @property
    def enemy_ids(self) -> NDArray[Any]:
        return np.asarray(self.ids[self._is_enemy])

    def read_health(self, agents: Observation, scenario: Json) -> None:
        """Takes the full health from a world at tick 0, whose archetypes may have changed."""
        self._archetype_health = np.array([kind["health"]["max"] for kind in scenario["archetypes"].values()])
        self._full_health = np.resize(agents["health"], len(self.ids))

    def free_spare_rows(self) -> None:
        self.ids[self._first_spare :] = NOBODY

    def _admit(self, observation: Observation) -> None:
        """A newcomer gets a spare row that was never used, or else one whose agent is dead or out of sight."""
        newcomers = observation[~np.isin(observation["uniqueId"], self.ids)]
        is_free = ~np.isin(self.ids, observation["uniqueId"]) & (np.arange(len(self.ids)) >= self._first_spare)
        for is_enemy in (True, False):
            rows = np.flatnonzero(is_free & (self._is_enemy == is_enemy))
            admitted = newcomers[np.isin(newcomers["team"], self._side) != is_enemy][: len(rows)]
            rows = rows[np.argsort(self.ids[rows], kind="stable")][: len(admitted)]
            self.ids[rows] = admitted["uniqueId"]
            self._full_health[rows] = self._archetype_health[admitted["archetype"]]

    def features(self, observation: Observation, tick: int) -> NDArray[np.float32]:
        """The row of an agent that is dead or out of sight is all zero."""
        if len(self.ids) > self._first_spare:
            self._admit(observation)
        rows = np.flatnonzero(np.isin(self.ids, observation["uniqueId"]))
        seen = observation[np.searchsorted(observation["uniqueId"], self.ids[rows])]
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
