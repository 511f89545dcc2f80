"""Gymnasium environments in which a policy plays one team against the built-in behaviour."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.spaces import Box, MultiDiscrete, Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .client import Client, Scenario
from .steps import StepReply
from .team import FEATURES, FIRST_ATTACK, TeamLayout, damage_reward, winners_of
from .transport import Json, read_scenario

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


class _Battle:
    """One world, and the last that was seen of it."""

    def __init__(self, client: Client, scenario: Json, rules: Rules) -> None:
        has_limit = any(key.replace("_", "").lower() == "maxticks" and value for key, value in scenario.items())
        limit = {} if has_limit else {"maxTicks": rules.max_ticks}
        self.world = client.create_world(scenario, id=None, running=False, durable=False, **limit)
        self._rules = rules
        self._view_team = rules.team if rules.fog else None
        try:
            self.layout = TeamLayout(self.world, rules.team)
        except ValueError:
            self.world.delete()
            raise
        self._see(self.world.get())

    def _see(self, state: Json) -> None:
        self._state, self._agents = state, self.world.observe(view_team=self._view_team)

    def spaces(self) -> tuple[Space[Any], Space[Any]]:
        layout = self.layout
        choices = np.full(len(layout.own_ids), FIRST_ATTACK + len(layout.enemy_ids))
        return Box(0, 1, (len(layout.ids), len(FEATURES)), np.float32), MultiDiscrete(choices)

    def features(self) -> Features:
        return self.layout.features(self._agents, self._state["tick"])

    def reset(self, seed: int) -> Features:
        self._see(self.world.reset(seed))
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
        self._battle = _Battle(client, read_scenario(scenario), rules or Rules())
        self._is_open = True
        self.observation_space, self.action_space = self._battle.spaces()

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Features, Json]:
        super().reset(seed=seed)
        return self._battle.reset(int(self.np_random.integers(SEED_COUNT)) if seed is None else seed % SEED_COUNT), {}

    def step(self, action: Actions) -> tuple[Features, float, bool, bool, Json]:
        return self._battle.take(self._client.batch_step([self._battle.request(action)])[0])

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._battle.world.delete()


class TeamVectorEnv(VectorEnv[Features, Actions, NDArray[Any]]):
    """Many battles, in one round trip a step. One that ends starts again in that step; see `final_obs` in its info."""

    def __init__(self, client: Client, scenario: Scenario, num_envs: int, rules: Rules | None = None) -> None:
        if num_envs < 1:
            raise ValueError("num_envs must be at least 1")
        self._client = client
        self._battles = [_Battle(client, read_scenario(scenario), rules or Rules()) for _ in range(num_envs)]
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}
        self.single_observation_space, self.single_action_space = self._battles[0].spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def _draw_seed(self) -> int:
        return int(self.np_random.integers(SEED_COUNT))

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Features, Json]:
        """The battles get `seed`, `seed` + 1 and so on."""
        super().reset(seed=seed)
        first = self._draw_seed() if seed is None else seed
        return np.stack([battle.reset((first + i) % SEED_COUNT) for i, battle in enumerate(self._battles)]), {}

    def step(self, actions: Actions) -> tuple[Features, NDArray[Any], NDArray[Any], NDArray[Any], Json]:
        requests = [
            battle.request(action) | {"resetSeed": self._draw_seed()}
            for battle, action in zip(self._battles, actions, strict=True)
        ]
        infos: Json = {}
        rows = []
        for index, reply in enumerate(self._client.batch_step(requests, auto_reset=True)):
            battle = self._battles[index]
            features, reward, terminated, truncated, info = battle.take(reply)
            if reply.reset:
                features, info = battle.show(reply.reset), {"final_obs": features, "final_info": info}
            infos = self._add_info(infos, info, index)
            rows.append((features, reward, terminated, truncated))
        observations, rewards, terminations, truncations = (np.array(column) for column in zip(*rows, strict=True))
        return observations, rewards, terminations, truncations, infos

    def close_extras(self, **_: Any) -> None:
        while self._battles:
            self._battles.pop().world.delete()
