"""One battle with the interface of the StarCraft Multi-Agent Challenge, as PyMARL and its heirs use it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..client import Client, Scenario
from ..transport import Json
from ..world import World
from . import OwnedEnv

FIRST_TARGET = 6
SMAC_OPTIONS = {"sight": "OWN", "neighbour_order": "SLOT", "attack_range": 6}
"""An agent sees by its own sight, knows each other by a fixed row, and may aim at those within 6 m."""

GAME_OPTIONS = ("difficulty", "game_version", "replay_prefix", "debug", "window_size_x", "window_size_y")
"""These say how SMAC starts StarCraft, and are ignored."""


class SmacEnv:
    """The actions are no-op, stop, north, south, east and west. Then 6 + n attacks enemy n, or for a healer heals agent
    n. With a `replay_dir`, `save_replay` writes the present episode there."""

    def __init__(
        self,
        map_name: Scenario = "3m",
        client: Client | None = None,
        *,
        seed: int | None = None,
        step_mul: int = 8,
        replay_dir: str = "",
        **options: Any,
    ) -> None:
        options = {key: value for key, value in options.items() if key not in GAME_OPTIONS}
        settings = SMAC_OPTIONS | {"auto_reset": "DISABLED", "ticks_per_step": step_mul} | options
        env = self.battles = OwnedEnv(map_name, client, settings, battles=1)
        self.n_agents = env.num_agents
        self.n_enemies = len(env.actions_of("ATTACK"))
        self.episode_limit = -(-env.description["maxTicks"] // step_mul)
        self.battles_won = self.battles_game = self.timeouts = 0
        self._heals = env.actions_of("HEAL") or env.actions_of("CAST_AT_ALLY")
        self.n_actions = FIRST_TARGET + max(self.n_enemies, self.n_agents if self._heals else 0)
        self._seed = self._next_seed = seed
        self._replay_dir = Path(replay_dir)
        self._mirror: World | None = env.watch() if replay_dir else None

    def reset(self) -> tuple[list[NDArray[np.float32]], NDArray[np.float32]]:
        self._batch = self.battles.reset(self._next_seed)
        self._next_seed = None
        return self.get_obs(), self.get_state()

    def _own_action(self, agent: int, action: int) -> int | None:
        """Returns the env's action that stands for one of SMAC's, or None if the agent cannot take it."""
        target, mask = action - FIRST_TARGET, self._batch.masks[0, agent]
        if target < self.n_enemies and mask[action]:
            return action
        row = target - (target > agent)  # An agent is not among its own allies.
        can_heal = target != agent and 0 <= row < len(self._heals) and mask[self._heals[row]]
        return self._heals[row] if can_heal else None

    def step(self, actions: Sequence[int]) -> tuple[float, bool, Json]:
        chosen = []
        for agent, action in enumerate(map(int, actions)):
            own = self._own_action(agent, action) if 0 <= action < self.n_actions else None
            if own is None:
                raise ValueError(f"agent {agent} cannot take action {action}; see get_avail_agent_actions({agent})")
            chosen.append(own)
        batch = self._batch = self.battles.step([chosen])
        won = bool(batch.won(self.battles.description["teams"][0])[0])
        self.battles_won += won
        self.battles_game += bool(batch.done[0])
        self.timeouts += bool(batch.truncated[0])
        dead_allies = int((batch.unique_ids == 0).sum())
        dead = int((self.battles.section(batch.state, "agents")["alive"] == 0).sum())
        info = {"battle_won": won, "dead_allies": dead_allies, "dead_enemies": dead - dead_allies}
        return (
            float(batch.rewards[0, 0]),
            bool(batch.done[0]),
            info | ({"episode_limit": True} if batch.truncated[0] else {}),
        )

    def get_obs(self) -> list[NDArray[np.float32]]:
        return list(self._batch.observations[0])

    def get_obs_agent(self, agent_id: int) -> NDArray[np.float32]:
        return self.get_obs()[agent_id]

    def get_state(self) -> NDArray[np.float32]:
        state: NDArray[np.float32] = self._batch.state[0]
        return state

    def get_avail_agent_actions(self, agent_id: int) -> list[int]:
        return [int(self._own_action(agent_id, action) is not None) for action in range(self.n_actions)]

    def get_avail_actions(self) -> list[list[int]]:
        return [self.get_avail_agent_actions(agent) for agent in range(self.n_agents)]

    def get_obs_size(self) -> int:
        return self.battles.observation_size

    def get_state_size(self) -> int:
        return self.battles.state_size

    def get_total_actions(self) -> int:
        return self.n_actions

    def get_env_info(self) -> Json:
        return {
            "state_shape": self.get_state_size(),
            "obs_shape": self.get_obs_size(),
            "n_actions": self.n_actions,
            "n_agents": self.n_agents,
            "episode_limit": self.episode_limit,
        }

    def get_stats(self) -> Json:
        return {
            "battles_won": self.battles_won,
            "battles_game": self.battles_game,
            "battles_draw": self.timeouts,
            "win_rate": self.battles_won / max(self.battles_game, 1),
            "timeouts": self.timeouts,
            "restarts": 0,
        }

    def seed(self) -> int | None:
        return self._seed

    def render(self) -> NDArray[np.uint8]:
        return self.battles.render(self._batch)

    def save_replay(self) -> Path:
        if not self._mirror:
            raise ValueError("no replay is being recorded; give a replay_dir")
        self._replay_dir.mkdir(parents=True, exist_ok=True)
        path = self._replay_dir / f"seed-{self._batch.seeds[0]}.replay.json"
        path.write_bytes(self._mirror.replay())
        return path

    def close(self) -> None:
        if self._mirror:
            self._mirror.delete()
            self._mirror = None
        self.battles.close()
