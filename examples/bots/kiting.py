"""Archers that run from slower brutes while they reload, and turn to shoot when they are ready."""

from pathlib import Path

import numpy as np
from arena import TICKS_PER_TURN, distances, main

import muster

WARY_METRES = 9
DANGER_METRES = 3.5
STRIDE_METRES = 5


def kite(mine: muster.Observation, theirs: muster.Observation, world: muster.Json) -> muster.Json:
    distance = distances(mine, theirs)
    nearest, gap = theirs[distance.argmin(axis=1)], distance.min(axis=1)
    is_reloading = mine["readyTick"] > world["tick"] + TICKS_PER_TURN
    flees = gap < np.where(is_reloading, WARY_METRES, DANGER_METRES)

    # As complex numbers. The pull of the middle grows near the walls, and bends the flight into a circle.
    width, height = world["size"]
    here = mine["x"] + 1j * mine["y"]
    away = (here - (nearest["x"] + 1j * nearest["y"])) / np.maximum(gap, 0.1)
    inwards = (complex(width, height) / 2 - here) / (min(width, height) / 2)
    heading = away + inwards * abs(inwards) ** 2 * (1 + 1j)
    goal = here + STRIDE_METRES * heading / np.maximum(abs(heading), 0.1)
    return {
        "uniqueId": mine["uniqueId"],
        "targetId": np.where(flees, -1, nearest["uniqueId"]),  # With no target, an agent moves to its goal.
        "x": goal.real.clip(0, width),
        "y": goal.imag.clip(0, height),
    }


if __name__ == "__main__":
    main(kite, Path(__file__).with_name("kiting.json"))
