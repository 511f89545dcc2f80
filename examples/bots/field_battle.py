"""Wins examples/field-battle.json from either allied seat, when the other plays it too.

The foot holds the hill. The knights ride round the host, run down its archers, and then charge its line from behind.
"""

import numpy as np
from games import Turn, main, thickest

import muster

TICKS = 20
AMBUSH = [105, 8]


def middle(agents: muster.Observation) -> list[float]:
    return [float(np.median(agents[axis])) for axis in "xy"]


def send(turn: Turn, agents: muster.Observation, order: str, to: list[float]) -> None:
    turn.orders.append({"agents": agents["uniqueId"], "type": order, "to": to, "keepFormation": order == "MOVE_TO"})


def ride(turn: Turn, knights: muster.Observation) -> None:
    archers, line = turn.of_kind(turn.enemies, "archer"), turn.of_kind(turn.enemies, "swordsman", "spearman")
    if len(line) and middle(line)[0] > 80:
        send(turn, knights, "MOVE_TO", list(map(float, AMBUSH)))
    else:
        send(turn, knights, "ATTACK_MOVE", middle(archers if len(archers) > 8 else turn.enemies))


def decide(turn: Turn) -> None:
    ride(turn, turn.of_kind(turn.mine, "knight"))
    if middle(turn.enemies)[0] < 75 or len(turn.enemies) < 100:
        send(turn, turn.of_kind(turn.mine, "spearman", "swordsman"), "ATTACK_MOVE", middle(turn.enemies))
    wounded, place = thickest(turn.friends[turn.friends["health"] < 80], 14)
    if wounded >= 15:
        turn.use("rally", place)


if __name__ == "__main__":
    main(decide, TICKS)
