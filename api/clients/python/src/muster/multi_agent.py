"""Many battles in which a policy gives each agent its own action. It needs NumPy alone."""

import json
import math
import os
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import maps
from .binary import BinaryConnection
from .client import Client, Scenario
from .errors import MusterError
from .transport import Json, read_scenario
from .world import World

CELL_TYPES = {"int64": "<i8", "int32": "<i4", "float32": "<f4", "bool": "?"}
TEAM_COLOURS = np.array(
    [(230, 85, 70), (70, 140, 235), (90, 190, 100), (235, 195, 60), (175, 110, 220), (60, 200, 200)]
)
PICTURE_PIXELS = 512


@dataclass(frozen=True)
class Batch:
    """What a step or a reset gives. The first axis of each array is the battles, and the second the agents."""

    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    """True for each action that the agent can take."""
    state: NDArray[np.float32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    unique_ids: NDArray[np.int32]
    """The agent in each slot, or 0 for an empty one."""
    winners: NDArray[np.int32]
    """For a battle that has ended, bit i is set if team i has won."""
    seeds: NDArray[np.int64]
    """That of the episode which the observations are of."""
    final_observations: NDArray[np.float32] | None
    """If asked for: those of the episodes that this step has ended. The other battles' rows mean nothing."""

    @property
    def done(self) -> NDArray[np.bool_]:
        return self.terminated | self.truncated

    def won(self, team: int = 0) -> NDArray[np.bool_]:
        return (self.winners >> team & 1).astype(bool)

    def sample(self, rng: np.random.Generator) -> NDArray[np.intp]:
        """An action for each agent, drawn evenly from those that it can take."""
        actions: NDArray[np.intp] = ((rng.random(self.masks.shape, np.float32) + 1) * self.masks).argmax(axis=-1)
        return actions


def _delete(client: Client, path: str, process_id: int) -> None:
    """Its server may be gone, and a forked process does not own the env."""
    if process_id == os.getpid():
        with suppress(MusterError), client.clone(retry_seconds=0) as own_client:
            own_client.call("DELETE", path)


class MultiAgentEnv:
    """`options` are the other keys of `POST /v1/envs`, such as `opponent="FOCUS_FIRE"` or `ticks_per_step=4`."""

    def __init__(
        self, client: Client, scenario: Scenario, num_envs: int = 1, teams: Sequence[int] = (0,), **options: Any
    ) -> None:
        if isinstance(scenario, str) and scenario in maps.NAMES:
            scenario = maps.load(scenario)
        body = {"scenario": read_scenario(scenario), "battles": num_envs, "teams": np.ravel(teams), **options}
        self.description: Json = client.call("POST", "/v1/envs", body)
        self.num_envs: int = self.description["battles"]
        self.num_agents: int = self.description["agentCount"]
        self.num_actions: int = self.description["actionCount"]
        self.observation_size: int = self.description["observationSize"]
        self.state_size: int = self.description["stateSize"]
        self._client = client
        self._path = f"/v1/{self.description['name']}"
        self._connection = BinaryConnection(client.transport)
        self._delete = weakref.finalize(self, _delete, client, self._path, os.getpid())

    def __enter__(self) -> "MultiAgentEnv":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()
        self._delete()

    def _post(self, verb: str, body: bytes, media_type: str) -> Batch:
        reply = self._connection.post(f"{self._path}:{verb}", body, media_type, self.description["batchBytes"])
        arrays: dict[str, NDArray[Any]] = {
            array["name"]: np.ndarray(array["shape"], CELL_TYPES[array["type"]], reply.data, array["offset"])
            for array in self.description["arrays"]
        }
        state = arrays["state"] if self.state_size else np.empty((self.num_envs, 0), np.float32)
        return Batch(
            arrays["observations"],
            arrays["masks"],
            state,
            arrays["rewards"],
            arrays["terminated"],
            arrays["truncated"],
            arrays["uniqueIds"],
            arrays["winners"],
            arrays["seeds"],
            arrays.get("finalObservations"),
        )

    def reset(self, seed: ArrayLike | None = None, *, battles: ArrayLike | None = None) -> Batch:
        """Battle i gets `seed` + i, or its own from a list. `battles` picks some, by their indices or by a mask."""
        seeds = np.asarray(seed)
        body: Json = {"seeds" if seeds.ndim else "seed": seeds.tolist()}
        if battles is not None:
            picked = np.asarray(battles)
            body["battles"] = (np.flatnonzero(picked) if picked.dtype == bool else picked).tolist()
        return self._post("reset", json.dumps(body).encode(), "application/json")

    def step(self, actions: ArrayLike) -> Batch:
        """Takes whole numbers of the shape (battles, agents). An action that is masked counts as STOP."""
        given = np.asarray(actions)
        if given.shape != (self.num_envs, self.num_agents):
            raise ValueError(
                f"actions has the shape {given.shape}; give {(self.num_envs, self.num_agents)}, for battles and agents"
            )
        if given.dtype.kind not in "iu":
            raise ValueError(f"actions has the type {given.dtype}; give whole numbers")
        cells = given.astype("<i4")
        if (cells != given).any():
            raise ValueError(f"actions has a number out of range; give each from 0 to {self.num_actions - 1}")
        return self._post("step", cells.tobytes(), "application/octet-stream")

    def agents_of(self, team: int) -> slice:
        """Where a controlled team's agents are on the agents' axis."""
        for slots in self.description["slots"]:
            if slots["team"] == team and "firstAgent" in slots:
                return slice(slots["firstAgent"], slots["firstAgent"] + slots["count"])
        raise ValueError(f"team {team} is not controlled; give one of {self.description['teams']}")

    def actions_of(self, kind: str, ability: int = 0) -> range:
        """The actions of one type, such as "MOVE" or "ATTACK". It is empty if the env has none."""
        for block in self.description["actions"]:
            if block["type"] == kind.upper() and block.get("ability", ability) == ability:
                return range(block["first"], block["first"] + block["count"])
        return range(0)

    def section(self, numbers: NDArray[np.float32], name: str) -> dict[str, NDArray[np.float32]]:
        """Splits a section of observations, or of the state, by feature. Each view's last axis is the rows."""
        sections = {
            each["name"]: each for key in ("observationSections", "stateSections") for each in self.description[key]
        }
        if name not in sections:
            raise ValueError(f"there is no section {name!r}; give one of {', '.join(sections)}")
        first, features = sections[name]["first"], sections[name]["features"]
        end = first + sections[name]["rows"] * len(features)
        return {feature: numbers[..., first + i : end : len(features)] for i, feature in enumerate(features)}

    def watch(self, battle: int = 0, world_id: str | None = None) -> World:
        """Makes a world that repeats one battle from now on, for the dashboard and for replays."""
        return self._client.world(
            self._client.call("POST", f"{self._path}:watch", {"battle": battle, "id": world_id})["id"]
        )

    def render(self, batch: Batch, battle: int = 0) -> NDArray[np.uint8]:
        """A picture of the state, as rows of RGB. Each agent is a dot that darkens as it loses health."""
        if not self.state_size:
            raise ValueError("a picture is drawn from the state; leave out state=False")
        width, height = self.description["size"]
        scale = PICTURE_PIXELS / max(width, height)
        picture = np.full((math.ceil(height * scale), math.ceil(width * scale), 3), 28, np.uint8)
        agents = self.section(batch.state[battle], "agents")
        teams = np.concatenate([np.full(slots["count"], slots["team"]) for slots in self.description["slots"]])
        alive = agents["alive"] > 0
        colours = TEAM_COLOURS[teams[alive] % len(TEAM_COLOURS)] * (0.4 + 0.6 * agents["health"][alive, None])
        rows, columns = (1 - agents["y"][alive]) * height * scale, agents["x"][alive] * width * scale
        radius = max(1, round(0.4 * scale))
        for down, across in np.ndindex(2 * radius + 1, 2 * radius + 1):
            if math.hypot(down - radius, across - radius) <= radius:
                pixel_rows = np.clip(rows.astype(int) + down - radius, 0, picture.shape[0] - 1)
                picture[pixel_rows, np.clip(columns.astype(int) + across - radius, 0, picture.shape[1] - 1)] = colours
        return picture
