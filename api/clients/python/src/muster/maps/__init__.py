"""The standard battles of multi-agent research, as scenarios. Team 0 is the learner's, and team 1 attacks it.

The armies, their places and the units' figures follow those published for the StarCraft Multi-Agent Challenge. A tick
is one of that game's 16 a second, so a step of 8 ticks is one of its steps.
"""

import json
import math
from importlib import resources
from typing import NamedTuple

from ..transport import Json

TICKS_PER_STEP = 8
MOST_SINGLE_SPAWNS = 64
MASS_SPACING = 1.5
Point = tuple[float, float]
Army = dict[str, int]


class _Map(NamedTuple):
    allies: Army
    enemies: Army
    steps: int
    size: Point = (32, 16)
    starts: tuple[Point, Point] = ((9, 8), (23, 8))
    terrain: Json | None = None
    enemy_goal: Point | None = None


def _ridge() -> Json:
    """A wall of cliffs between the armies. Zerglings must go round it, and a colossus strides over."""
    rows = [[3.0 * (row == 6 and 4 <= column < 28) for column in range(32)] for row in range(16)]
    return {"map": {"heights": rows}}


def _mass_battle(count: int) -> _Map:
    side = math.ceil(math.sqrt(count)) * MASS_SPACING
    width, height = 2 * side + 28, side + 16
    army = {"marine": count * 7 // 10, "marauder": count * 3 // 10}
    starts = ((8 + side / 2, height / 2), (width - 8 - side / 2, height / 2))
    return _Map(army, army, 150 + round(3 * side), (width, height), starts)


_CHOKE = {"obstacles": [{"rect": [10, 0, 14, 8]}, {"rect": [10, 12, 14, 20]}]}
_BANES = {"zergling": 20, "baneling": 4}
_MAPS = {
    "3m": _Map({"marine": 3}, {"marine": 3}, 60),
    "2s3z": _Map({"stalker": 2, "zealot": 3}, {"stalker": 2, "zealot": 3}, 120),
    "3s5z": _Map({"stalker": 3, "zealot": 5}, {"stalker": 3, "zealot": 5}, 150),
    "3s_vs_5z": _Map({"stalker": 3}, {"zealot": 5}, 250, (32, 32), ((9, 16), (23, 16))),
    "10m_vs_11m": _Map({"marine": 10}, {"marine": 11}, 150),
    "27m_vs_30m": _Map({"marine": 27}, {"marine": 30}, 180),
    "MMM2": _Map({"marine": 7, "marauder": 2, "medivac": 1}, {"marine": 8, "marauder": 3, "medivac": 1}, 180),
    "corridor": _Map({"zealot": 6}, {"zergling": 24}, 400, (38, 20), ((20, 10), (33, 10)), _CHOKE, (3, 10)),
    "bane_vs_bane": _Map(_BANES, _BANES, 200, (22, 22), ((5, 11), (17, 11))),
    "2c_vs_64zg": _Map({"colossus": 2}, {"zergling": 64}, 400, (32, 16), ((16, 13), (16, 4)), _ridge()),
    **{f"{count}_vs_{count}": _mass_battle(count) for count in (100, 1000, 10000)},
}
NAMES = tuple(_MAPS)


def _blocks(army: Army, team: int, at: Point, forwards: float) -> list[Json]:
    """A large army stands in one block for each unit, scattered by the seed."""
    count = sum(army.values())
    side = math.ceil(math.sqrt(count)) * MASS_SPACING
    front = at[0] + forwards * side / 2
    spawns = []
    for name, number in army.items():
        back = front - forwards * side * number / count
        area = [min(front, back), at[1] - side / 2, max(front, back), at[1] + side / 2]
        spawns.append(
            {"archetype": name, "team": team, "count": number, "area": area, "facing": 0 if forwards > 0 else 180}
        )
        front = back
    return spawns


def _spawns(units: Json, army: Army, team: int, at: Point, towards: Point) -> list[Json]:
    """A block of ranks that face the enemy, with the army's first unit in front. Each stands a little off its place,
    by the seed, so that episodes differ."""
    count = sum(army.values())
    abreast = math.ceil(math.sqrt(count))
    spacing = 2 * max(units[name]["collider"]["radius"] for name in army) + 0.1
    angle = math.atan2(towards[1] - at[1], towards[0] - at[0])
    if count > MOST_SINGLE_SPAWNS:
        return _blocks(army, team, at, math.cos(angle))
    spawns = []
    for index, name in enumerate(name for name, number in army.items() for _ in range(number)):
        ahead = ((math.ceil(count / abreast) - 1) / 2 - index // abreast) * spacing
        aside = (index % abreast - (abreast - 1) / 2) * spacing
        x = at[0] + ahead * math.cos(angle) - aside * math.sin(angle)
        y = at[1] + ahead * math.sin(angle) + aside * math.cos(angle)
        area = [round(value, 3) for value in (x - 0.2, y - 0.2, x + 0.2, y + 0.2)]
        spawns.append({"archetype": name, "team": team, "area": area, "facing": round(math.degrees(angle))})
    return spawns


def load(name: str) -> Json:
    """Returns a new copy of the scenario, which works for a world too."""
    if name not in _MAPS:
        raise ValueError(f"there is no map {name!r}; give one of {', '.join(NAMES)}")
    plan = _MAPS[name]
    units = json.loads(resources.files(__name__).joinpath("units.json").read_text())
    own_start, enemy_start = plan.starts
    attack = {"order": {"type": "ATTACK_MOVE", "to": list(plan.enemy_goal or own_start)}}
    enemies = [spawn | attack for spawn in _spawns(units, plan.enemies, 1, enemy_start, own_start)]
    scenario = {
        "description": name,
        "tickRate": 16,
        "size": list(plan.size),
        "maxTicks": plan.steps * TICKS_PER_STEP,
        "durable": False,
        "archetypes": {unit: units[unit] for unit in plan.allies | plan.enemies},
        "spawns": _spawns(units, plan.allies, 0, own_start, enemy_start) + enemies,
    }
    copy: Json = json.loads(json.dumps(scenario | (plan.terrain or {})))
    return copy
