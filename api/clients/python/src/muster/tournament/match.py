"""One game between two bots."""

import os
import shlex
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from ..client import Client
from ..errors import ApiError
from ..team import winners_of
from ..transport import Json
from ..world import World

POLL_SECONDS = 0.02
LAST_WORDS_SECONDS = 2
CRASH_SECONDS = 0.2
"""Bots that exit within this time of each other have both forfeited."""


@dataclass(frozen=True)
class Bot:
    name: str
    command: str


@dataclass(frozen=True)
class Result:
    points: tuple[float, float]
    """For the bot in the first seat and in the second: 1 for a win, and a half for a draw."""
    late_turns: tuple[int, int]
    forfeits: tuple[bool, bool]


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """Ends the bot's whole process group, since its command may be a script that starts others."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _start(bot: Bot, client: Client, world: World, seat: str, log: Path) -> "subprocess.Popen[bytes]":
    environment = {name: value for name, value in os.environ.items() if name != "MUSTER_TOKEN"}
    environment["SEAT_TOKEN"] = world.create_token(seat=seat)["token"]
    with log.open("wb") as output:
        return subprocess.Popen(
            [*shlex.split(bot.command), client.url, world.id],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )


def _referee(world: World, processes: "list[subprocess.Popen[bytes]]", most_late: int, silence: float) -> list[bool]:
    """Waits for the outcome, and returns who has forfeited. If neither plays for `silence` seconds, both have."""
    tick, heard_at = -1, 0.0
    while True:
        if any(process.poll() is not None for process in processes):
            time.sleep(CRASH_SECONDS)
        has_left = [process.poll() is not None for process in processes]
        state = world.get()
        if state["outcome"]:
            return [False, False]
        seats = state["match"]["seats"]
        if state["tick"] != tick or any("secondsLeft" in seat for seat in seats):
            tick, heard_at = state["tick"], time.monotonic()
        is_silent = time.monotonic() - heard_at > silence
        forfeits = [
            left or is_silent or seat["lateTurns"] > most_late for left, seat in zip(has_left, seats, strict=True)
        ]
        if any(forfeits):
            with suppress(ApiError):  # The game may have ended just now.
                world.declare_outcome(None if all(forfeits) else seats[forfeits.index(False)]["teams"][0])
                return forfeits
        time.sleep(POLL_SECONDS)


def play(client: Client, scenario: Json, bots: tuple[Bot, Bot], stem: Path, most_late: int) -> Result:
    """Leaves the replay and each bot's output in files whose names start with `stem`."""
    with client.create_world(scenario, id=None, running=False, durable=False) as world, ExitStack() as stack:
        match = world.get()["match"]
        processes = []
        for bot, seat in zip(bots, match["seats"], strict=True):
            processes.append(_start(bot, client, world, seat["name"], Path(f"{stem}.{bot.name}.log")))
            stack.callback(_stop, processes[-1])
        silence = 2 * (match["stepDeadline"] + match["seats"][0]["timeBank"])
        forfeits = _referee(world, processes, most_late, silence)
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0 if any(forfeits) else LAST_WORDS_SECONDS)
        stack.close()
        Path(f"{stem}.replay.json").write_bytes(world.replay())
        end = world.get()
    first, second = end["match"]["seats"]
    winners = winners_of(end["outcome"])
    has_won = [bool(set(seat["teams"]) & set(winners)) for seat in (first, second)]
    share = (1 + has_won[0] - has_won[1]) / 2
    return Result((share, 1 - share), (first["lateTurns"], second["lateTurns"]), (forfeits[0], forfeits[1]))
