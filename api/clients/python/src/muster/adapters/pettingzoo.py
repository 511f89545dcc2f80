"""One battle as PettingZoo's ParallelEnv."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray
from pettingzoo import ParallelEnv  # type: ignore[import-not-found]

from ..client import Client, Scenario
from ..transport import Json
from . import OwnedEnv
from .gymnasium import METADATA, SEED_COUNT, observation_box


class BattleParallelEnv(ParallelEnv):  # type: ignore[misc]
    """An agent is a slot, such as `team0_2`. It stays until the episode ends, since it shares its team's later rewards
    and may get a newcomer. Its info has its `action_mask`."""

    metadata = METADATA | {"name": "muster_v0"}

    def __init__(
        self, scenario: Scenario, client: Client | None = None, render_mode: str | None = None, **options: Any
    ) -> None:
        env = self.battles = OwnedEnv(scenario, client, options, battles=1, auto_reset="DISABLED")
        controlled = [slots for slots in env.description["slots"] if "firstAgent" in slots]
        self._teams = {f"team{slots['team']}_{i}": slots["team"] for slots in controlled for i in range(slots["count"])}
        self.possible_agents = list(self._teams)
        self.agents: list[str] = []
        self.render_mode = render_mode
        self.observation_spaces = {agent: observation_box(env.observation_size) for agent in self.possible_agents}
        self.action_spaces: dict[str, Discrete[np.int64]] = {
            agent: Discrete(env.num_actions) for agent in self.possible_agents
        }
        self.state_space = observation_box(env.state_size)

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _by_agent(self, values: Any) -> Json:
        return dict(zip(self.possible_agents, values, strict=True))

    def _infos(self) -> Json:
        masks, winners = self._batch.masks[0].astype(np.int8), int(self._batch.winners[0])
        return self._by_agent(
            {"action_mask": mask, "won": bool(winners >> team & 1)}
            for mask, team in zip(masks, self._teams.values(), strict=True)
        )

    def reset(self, seed: int | None = None, options: Json | None = None) -> tuple[Json, Json]:
        self._batch = self.battles.reset(None if seed is None else seed % SEED_COUNT)
        self.agents = list(self.possible_agents)
        return self._by_agent(self._batch.observations[0]), self._infos()

    def step(self, actions: Mapping[str, int]) -> tuple[Json, Json, Json, Json, Json]:
        """An agent that is given no action stops."""
        if not self.agents:
            return {}, {}, {}, {}, {}
        for name in actions.keys() - self._teams.keys():
            raise ValueError(f"there is no agent {name!r}; give one of env.agents, such as {self.agents[0]!r}")
        batch = self._batch = self.battles.step([[actions.get(agent, 0) for agent in self.agents]])
        if batch.done[0]:
            self.agents = []
        terminated = dict.fromkeys(self.possible_agents, bool(batch.terminated[0]))
        truncated = dict.fromkeys(self.possible_agents, bool(batch.truncated[0]))
        rewards = self._by_agent(batch.rewards[0].tolist())
        return self._by_agent(batch.observations[0]), rewards, terminated, truncated, self._infos()

    def state(self) -> NDArray[np.float32]:
        state: NDArray[np.float32] = self._batch.state[0]
        return state

    def render(self) -> NDArray[np.uint8] | None:
        return self.battles.render(self._batch) if self.render_mode else None

    def close(self) -> None:
        self.battles.close()


parallel_env = BattleParallelEnv
