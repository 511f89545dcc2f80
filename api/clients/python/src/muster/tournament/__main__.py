"""Plays a round robin among bots, and prints their standings and ratings.

Each bot is a command, or NAME=COMMAND. It is run with the server's URL and a world's id as further arguments, and with
its seat's token in SEAT_TOKEN. Each pair plays each seed twice, with the seats swapped.
"""

import argparse
import itertools
import json
import os
import re
import secrets
import shlex
import shutil
import sys
from collections import Counter
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np

from ..client import Client
from ..errors import MusterError
from ..server import local_server
from ..transport import Json, fold_key, read_scenario
from .match import Bot, play
from .ratings import rate

FAIR_TERMS = {"turnTicks": 4, "timeBank": 10, "maxTicks": 6000}
"""These apply unless the scenario has its own."""
COLUMNS = ("won", "drawn", "lost", "late", "forfeits")


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m muster.tournament", description=__doc__)
    parser.add_argument("scenario", help="a file with two seats")
    parser.add_argument("bots", nargs="+", metavar="bot", help="two or more")
    parser.add_argument("--seeds", type=int, default=5, help="how many each pair plays (default: 5)")
    parser.add_argument(
        "--replays", type=Path, default=Path("replays"), help="a new or empty folder (default: replays)"
    )
    parser.add_argument("--late-turns", type=int, default=10, help="a bot that misses more forfeits (default: 10)")
    parser.add_argument(
        "--secret-seeds", action="store_true", help="draw a new seed for each game, which no bot can know"
    )
    parser.add_argument("--url", help="a server to use, with its token in MUSTER_TOKEN; by default one is started")
    parser.add_argument("--json", action="store_true", help="print the standings as JSON")
    return parser.parse_args()


def _read_bots(arguments: list[str]) -> list[Bot]:
    bots: list[Bot] = []
    for argument in arguments:
        named = re.fullmatch(r"([\w-]+)=(.+)", argument, re.DOTALL)
        words = shlex.split(named[2] if named else argument)
        if not words or not shutil.which(words[0]):
            raise ValueError(f"the bot {argument!r} names no program that can be run; give a command")
        file = next((word for word in reversed(words) if os.path.isfile(word)), words[0])
        name = named[1] if named else re.sub(r"\W", "_", Path(file).stem)
        if name in (bot.name for bot in bots):
            name = f"{name}-{len(bots) + 1}"
        bots.append(Bot(name, shlex.join(words)))
    if len(bots) < 2:
        raise ValueError("there is only one bot; give two or more")
    return bots


def _fair_scenario(client: Client, path: str) -> Json:
    with client.create_world(read_scenario(path), id=None, running=False, durable=False) as world:
        filled = world.scenario()
    if len(filled["seats"]) != 2:
        raise ValueError(
            f'{path} has {len(filled["seats"])} seats; give two, as in "seats": {{"red": {{"teams": [0]}}, ...}}'
        )
    given = {fold_key(key) for key, value in read_scenario(path).items() if value is not None}
    return filled | {key: value for key, value in FAIR_TERMS.items() if key.lower() not in given}


def _play_all(client: Client, bots: list[Bot], arguments: argparse.Namespace) -> list[Json]:
    scenario = _fair_scenario(client, arguments.scenario)
    arguments.replays.mkdir(parents=True, exist_ok=True)
    points = np.zeros((len(bots), len(bots)))
    records: list[Counter[str]] = [Counter() for _ in bots]
    games = itertools.product(range(arguments.seeds), itertools.permutations(range(len(bots)), 2))
    for number, (offset, pair) in enumerate(games, 1):
        first, second = (bots[index] for index in pair)
        stem = arguments.replays / f"{number:03}-{first.name}-{second.name}"
        seed = secrets.randbits(52) if arguments.secret_seeds else scenario["seed"] + offset
        result = play(client, scenario | {"seed": seed}, (first, second), stem, arguments.late_turns)
        for seat, index in enumerate(pair):
            points[index, pair[1 - seat]] += result.points[seat]
            records[index][{1: "won", 0.5: "drawn", 0: "lost"}[result.points[seat]]] += 1
            records[index].update(late=result.late_turns[seat], forfeits=int(result.forfeits[seat]))
        note = ", by forfeit; see its log" if any(result.forfeits) else ""
        print(f"{stem.name}: {result.points[0]:g} to {result.points[1]:g}{note}", file=sys.stderr)
    rows = [
        {"bot": bot.name, "rating": round(rating), "interval": [round(low), round(high)]}
        | {key: record[key] for key in COLUMNS}
        for bot, record, rating, low, high in zip(bots, records, *rate(points), strict=True)
    ]
    return sorted(rows, key=lambda row: -float(row["rating"]))


def _print_table(rows: list[Json]) -> None:
    width = max(len("bot"), *(len(row["bot"]) for row in rows))
    print(f"{'bot':{width}}  rating  95% interval", *(f"{column:>8}" for column in COLUMNS))
    for row in rows:
        interval = "{} to {}".format(*row["interval"])
        print(f"{row['bot']:{width}}  {row['rating']:6}  {interval:12}", *(f"{row[column]:8}" for column in COLUMNS))


def _open_server(url: str | None) -> AbstractContextManager[Client]:
    if url:
        return Client(url, token=os.environ.get("MUSTER_TOKEN"))
    return local_server()


def main() -> None:
    arguments = _parse_arguments()
    try:
        bots = _read_bots(arguments.bots)
        if arguments.seeds < 1:
            raise ValueError("--seeds must be at least 1")
        if any(arguments.replays.glob("*.replay.json")):
            raise ValueError(f"{arguments.replays} has replays already; give another folder with --replays")
        with _open_server(arguments.url) as client:
            rows = _play_all(client, bots, arguments)
    except (MusterError, OSError, ValueError) as error:
        sys.exit(f"muster.tournament: {error}")
    if arguments.json:
        print(json.dumps(rows))
    else:
        _print_table(rows)


if __name__ == "__main__":
    main()
