"""Rifles that wait in a line, so that all can shoot at once, and then each shoot the weakest enemy in reach.

A wounded enemy hits as hard as a fresh one, so damage counts only once it kills.
"""

from pathlib import Path

import numpy as np
from arena import distances, main

import muster

REACH_METRES = 5.75  # The rifle's range, and the radius of both circles.
LINE_FORMED_TICK = 80
PATIENCE_TICKS = 300


def form_line(mine: muster.Observation) -> muster.Json:
    place = mine["y"].argsort().argsort()
    return {"uniqueId": mine["uniqueId"], "x": 14 + 0.7 * (place % 2), "y": 18 + 0.44 * place}


def focus_fire(mine: muster.Observation, theirs: muster.Observation, world: muster.Json) -> muster.Json:
    if world["tick"] < LINE_FORMED_TICK:
        return form_line(mine) if world["tick"] == 0 else {"uniqueId": []}
    distance = distances(mine, theirs)
    if distance.min() > REACH_METRES and world["tick"] < PATIENCE_TICKS:
        return {"uniqueId": mine["uniqueId"], "type": "HOLD"}
    # With nobody in reach, the nearest is the best.
    cost = np.where(distance <= REACH_METRES, theirs["health"], 1000) + distance / 100
    return {"uniqueId": mine["uniqueId"], "targetId": theirs["uniqueId"][cost.argmin(axis=1)]}


if __name__ == "__main__":
    main(focus_fire, Path(__file__).parents[2] / "tests/scenarios/skirmish.json")
