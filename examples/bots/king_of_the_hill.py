"""Wins examples/king-of-the-hill.json: the hero meets the enemy beyond the hill, and gold buys archers and ogres."""

import numpy as np
from arena import distances
from games import Turn, main

import muster

TICKS = 5
FRONT, REAR = np.array([56, 30]), np.array([36, 30])
# The abilities are in the order of their names.
COOLDOWNS = {"quake": "cooldown1", "rally": "cooldown2"}


def choose_ability(turn: Turn, hero: muster.Observation) -> str | None:
    near = (distances(hero, turn.enemies) < 5).sum()
    hurt = (distances(hero, turn.mine[turn.mine["health"] < 60]) < 9).sum()
    for name, is_wanted in (("quake", near >= 3), ("rally", hurt >= 5)):
        if is_wanted and hero[COOLDOWNS[name]][0] == 0 and hero["energy"][0] >= 40:
            return name
    return None


def steer(turn: Turn, hero: muster.Observation) -> muster.Json:
    here = np.array([hero["x"][0], hero["y"][0]])
    goal = FRONT if hero["health"][0] > 200 else REAR
    if goal is FRONT and len(turn.enemies) and len(turn.mine) > 2:
        nearest = turn.enemies[distances(hero, turn.enemies).argmin()]
        goal = np.array([min(nearest["x"], 66), nearest["y"]])
    way = goal - here
    return {"type": "STEER", "direction": way / np.hypot(*way) if np.hypot(*way) > 2 else [0, 0]}


def decide(turn: Turn) -> None:
    guards, archers = turn.of_kind(turn.mine, "footman", "ogre"), turn.of_kind(turn.mine, "archer")
    turn.use("ogre" if len(archers) > 5 * len(guards) else "archers")
    hero = turn.of_kind(turn.mine, "hero")
    if len(hero):
        ability = choose_ability(turn, hero)
        order = {"type": "CAST", "ability": ability} if ability else steer(turn, hero)
        turn.orders.append({"agents": hero["uniqueId"], **order})


if __name__ == "__main__":
    main(decide, TICKS)
