"""Wins examples/tower-defence.json: three walls make the creeps wind past towers that stand between them."""

import numpy as np
from games import Turn, main, thickest

TICKS = 20


def fence(x: int, first_y: int, last_y: int, towers: dict[int, str]) -> list[tuple[str, int, int]]:
    """A line of walls with some towers in it. The towers come first."""
    places = sorted(range(first_y, last_y + 1, 2), key=lambda y: y not in towers)
    return [(towers.get(y, "wall"), x, y) for y in places]


PLAN = [
    *fence(31, 3, 27, {17: "arrow", 23: "arrow", 27: "arrow"}),
    *fence(35, 7, 31, {15: "cannon", 21: "frost", 11: "arrow"}),
    *fence(39, 3, 27, {13: "arrow", 19: "cannon", 7: "arrow", 23: "arrow"}),
    *[(kind, x, y) for x in (41, 43, 45) for kind, y in (("cannon", 15), ("arrow", 17), ("arrow", 19), ("arrow", 13))],
    *[("arrow", x, y) for x in (41, 43, 45, 47) for y in (11, 9, 7, 5)],
]


def decide(turn: Turn) -> None:
    crowd, place = thickest(turn.enemies, 4)
    if crowd >= 12:
        turn.use("fireball", place)
    towers = turn.of_kind(turn.mine, "arrow", "cannon", "frost")
    if len(towers) and towers["health"].min() < 100:
        turn.use("heal", [float(towers[axis][towers["health"].argmin()]) for axis in "xy"])
    for kind, x, y in PLAN:
        stands = np.any((turn.mine["x"] == x) & (turn.mine["y"] == y))
        if not stands and not turn.use(kind, [x, y]):
            break


if __name__ == "__main__":
    main(decide, TICKS)
