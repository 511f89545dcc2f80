"""Gymnasium environments in which a policy plays one team against the built-in behaviour."""

import os
import warnings
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.spaces import Box, MultiDiscrete, Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .client import Client, Scenario
from .errors import MusterError
from .steps import StepReply
from .team import FEATURES, FIRST_ATTACK, TeamLayout, damage_reward, winners_of
from .transport import Json, fold_key, read_scenario
from .world import World

Features: TypeAlias = NDArray[np.float32]
Actions: TypeAlias = NDArray[np.int64]
SEED_COUNT = 2**53


@dataclass(frozen=True)
class Rules:
    """How the policy plays."""

    team: int = 0
    ticks_per_step: int = 4
    max_ticks: int = 1200
    """An episode is truncated here, unless the scenario has a `maxTicks` of its own."""
    fog: bool = False
    reward: Callable[[Json, Json, int], float] = damage_reward
    """From the World before a step, the World after it, and the team."""
    spare_rows: int | None = None
    """The rows for enemies that come later, and as many for friends. By default, enough for the scenario's waves."""


def _delete_quietly(client: Client, worlds: list[World], process_id: int) -> None:
    """For an environment that was never closed. Its server may be gone, and a forked process does not own it."""
    if process_id != os.getpid() or not worlds:
        return
    with suppress(MusterError), client.clone(retry_seconds=0) as own_client:
        for world in worlds:
            own_client.world(world.id).delete()


class _Worlds:
    """The worlds of one environment, which go with it."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._worlds: list[World] = []
        weakref.finalize(self, _delete_quietly, client, self._worlds, os.getpid())

    def add_battles(self, scenario: Scenario, rules: Rules, count: int) -> list["_Battle"]:
        settings = read_scenario(scenario)
        has_limit = any(fold_key(key) == "maxticks" and value for key, value in settings.items())
        limit = {} if has_limit else {"maxTicks": rules.max_ticks}
        try:
            for _ in range(count):
                self._worlds.append(self._client.create_world(settings, id=None, running=False, durable=False, **limit))
            return [_Battle(world, rules) for world in self._worlds]
        except ValueError:
            self.delete()
            raise

    def delete(self) -> None:
        while self._worlds:
            self._worlds.pop().delete()


def _archetypes_in(options: Json | None, *other_keys: str) -> Json | None:
    for key in (options or {}).keys() - {"archetypes", *other_keys}:
        warnings.warn(f"the option {key!r} is unknown, and does nothing", stacklevel=3)
    return (options or {}).get("archetypes")


class _Battle:
    """One world, and the last that was seen of it."""

    def __init__(self, world: World, rules: Rules) -> None:
        self.world = world
        self._rules = rules
        self._view_team = rules.team if rules.fog else None
        self.layout = TeamLayout(world, rules.team, rules.spare_rows)
        self._see(world.get())

    @property
    def has_ended(self) -> bool:
        return bool(self._state["outcome"])

    def _see(self, state: Json) -> None:
        self._state, self._agents = state, self.world.observe(view_team=self._view_team)

    def spaces(self) -> tuple[Space[Any], Space[Any]]:
        layout = self.layout
        choices = np.full(len(layout.own_ids), FIRST_ATTACK + len(layout.enemy_ids))
        return Box(0, 1, (len(layout.ids), len(FEATURES)), np.float32), MultiDiscrete(choices)

    def features(self) -> Features:
        return self.layout.features(self._agents, self._state["tick"])

    def reset(self, seed: int, archetypes: Json | None = None) -> Features:
        if archetypes:
            self.world.update({"archetypes": archetypes})
        self._see(self.world.reset(seed))
        if archetypes:
            self.layout.read_health(self.world.observe(), self.world.scenario())
        self.layout.free_spare_rows()
        return self.features()

    def request(self, actions: Actions) -> Json:
        return {
            "id": self.world.id,
            "ticks": self._rules.ticks_per_step,
            "untilOutcome": True,
            "orderColumns": self.layout.order_columns(self._agents, actions),
            "observe": {"viewTeam": self._view_team},
        }

    def show(self, reply: StepReply) -> Features:
        self._state, self._agents = reply.world, reply.observation
        return self.features()

    def take(self, reply: StepReply) -> tuple[Features, float, bool, bool, Json]:
        reward = self._rules.reward(self._state, reply.world, self._rules.team)
        outcome = reply.outcome or {}
        truncated = outcome.get("reason") == "TIME_LIMIT"
        info = {"tick": reply.world["tick"], "won": self._rules.team in winners_of(outcome)}
        return self.show(reply), reward, bool(outcome) and not truncated, truncated, info


class TeamEnv(gymnasium.Env[Features, Actions]):
    """One battle. An observation has a row of FEATURES for each agent, and an action has one for each of the team's."""

    def __init__(self, client: Client, scenario: Scenario, rules: Rules | None = None) -> None:
        self._client = client
        self._worlds = _Worlds(client)
        [self._battle] = self._worlds.add_battles(scenario, rules or Rules(), 1)
        self.observation_space, self.action_space = self._battle.spaces()

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Features, Json]:
        super().reset(seed=seed)
        chosen = int(self.np_random.integers(SEED_COUNT)) if seed is None else seed % SEED_COUNT
        return self._battle.reset(chosen, _archetypes_in(options)), {}

    def step(self, action: Actions) -> tuple[Features, float, bool, bool, Json]:
        return self._battle.take(self._client.batch_step([self._battle.request(action)])[0])

    def close(self) -> None:
        self._worlds.delete()


class TeamVectorEnv(VectorEnv[Features, Actions, NDArray[Any]]):
    """Many battles, in one round trip a step. `autoreset_mode` says when one that has ended starts again."""

    def __init__(
        self,
        client: Client,
        scenario: Scenario,
        num_envs: int,
        rules: Rules | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
    ) -> None:
        if num_envs < 1:
            raise ValueError("num_envs must be at least 1")
        self._client = client
        self._mode = AutoresetMode(autoreset_mode)
        self._worlds = _Worlds(client)
        self._battles = self._worlds.add_battles(scenario, rules or Rules(), num_envs)
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": self._mode}
        self.single_observation_space, self.single_action_space = self._battles[0].spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def __del__(self) -> None:
        """Gymnasium's would close it through a client that may be closed. Its worlds see to themselves."""

    def _draw_seed(self) -> int:
        return int(self.np_random.integers(SEED_COUNT))

    def _choose_seeds(self, seed: int | Sequence[int | None] | None) -> list[int]:
        if seed is None or isinstance(seed, int | np.integer):
            super().reset(seed=None if seed is None else int(seed))
            first = self._draw_seed() if seed is None else int(seed)
            return [first + i for i in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise ValueError(f"seed has {len(seed)} items; give one for each of the {self.num_envs} battles")
        if given := [int(each) for each in seed if each is not None]:
            self.np_random = np.random.default_rng(given)
        return [self._draw_seed() if each is None else int(each) for each in seed]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Json | None = None
    ) -> tuple[Features, Json]:
        """The battles get `seed`, `seed` + 1 and so on, or each its own from a list."""
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise ValueError(f"reset_mask must have {self.num_envs} booleans, one for each battle")
        archetypes = _archetypes_in(options, "reset_mask")
        rows = [
            battle.reset(chosen % SEED_COUNT, archetypes) if is_reset else battle.features()
            for battle, chosen, is_reset in zip(self._battles, self._choose_seeds(seed), mask, strict=True)
        ]
        return np.stack(rows), {}

    def _step_open_battles(self, actions: Actions) -> dict[_Battle, StepReply]:
        requests = {
            battle: battle.request(action) | {"resetSeed": self._draw_seed()}
            for battle, action in zip(self._battles, actions, strict=True)
            if not battle.has_ended
        }
        if self._mode == AutoresetMode.DISABLED and len(requests) < self.num_envs:
            raise ValueError("a battle has ended; reset it first, with options={'reset_mask': terminated | truncated}")
        auto_reset = self._mode == AutoresetMode.SAME_STEP
        replies = self._client.batch_step(list(requests.values()), auto_reset=auto_reset) if requests else []
        return dict(zip(requests, replies, strict=True))

    def step(self, actions: Actions) -> tuple[Features, NDArray[Any], NDArray[Any], NDArray[Any], Json]:
        replies = self._step_open_battles(actions)
        infos: Json = {}
        rows = []
        for index, battle in enumerate(self._battles):
            if not (reply := replies.get(battle)):
                rows.append((battle.reset(self._draw_seed()), 0.0, False, False))
                continue
            features, reward, terminated, truncated, info = battle.take(reply)
            if reply.reset:
                battle.layout.free_spare_rows()
                features, info = battle.show(reply.reset), {"final_obs": features, "final_info": info}
            infos = self._add_info(infos, info, index)
            rows.append((features, reward, terminated, truncated))
        observations, rewards, terminations, truncations = (np.array(column) for column in zip(*rows, strict=True))
        return observations, rewards, terminations, truncations, infos

    def close_extras(self, **_: Any) -> None:
        self._worlds.delete()
