"""Gymnasium environments in which one policy gives all of a team's actions. Importing this registers `muster/3m-v0`
and the other maps."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.spaces import Box, MultiDiscrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .. import maps
from ..client import Client, Scenario
from ..multi_agent import Batch, MultiAgentEnv
from ..transport import Json
from . import OwnedEnv

Observations: TypeAlias = NDArray[np.float32]
Actions: TypeAlias = NDArray[np.int64]
SEED_COUNT = 2**52
METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 8}


def observation_box(*shape: int) -> Box:
    """No feature is larger than the field's diagonal, or than a cooldown in seconds."""
    return Box(-1e7, 1e7, shape, np.float32)


def _spaces(env: MultiAgentEnv) -> tuple[Box, gymnasium.Space[Any]]:
    return observation_box(env.num_agents, env.observation_size), MultiDiscrete([env.num_actions] * env.num_agents)


def _infos(env: MultiAgentEnv, batch: Batch) -> Json:
    return {"action_mask": batch.masks, "state": batch.state, "won": batch.won(env.description["teams"][0])}


class BattleEnv(gymnasium.Env[Observations, Actions]):
    """One battle. The reward is that of the first controlled team."""

    metadata = METADATA

    def __init__(
        self, scenario: Scenario, client: Client | None = None, render_mode: str | None = None, **options: Any
    ) -> None:
        self.battles = OwnedEnv(scenario, client, options, battles=1, auto_reset="DISABLED")
        self.observation_space, self.action_space = _spaces(self.battles)
        self.render_mode = render_mode

    def _info(self) -> Json:
        return {key: value[0] for key, value in _infos(self.battles, self._batch).items()}

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Observations, Json]:
        super().reset(seed=seed)
        self._batch = self.battles.reset(self.np_random.integers(SEED_COUNT) if seed is None else seed % SEED_COUNT)
        return self._batch.observations[0], self._info()

    def step(self, action: Actions) -> tuple[Observations, float, bool, bool, Json]:
        batch = self._batch = self.battles.step(np.asarray(action)[None])
        reward, terminated, truncated = batch.rewards[0, 0], batch.terminated[0], batch.truncated[0]
        return batch.observations[0], float(reward), bool(terminated), bool(truncated), self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """All agents' masks in one row, as MaskablePPO takes them."""
        return self._batch.masks.ravel()

    def render(self) -> Any:
        return self.battles.render(self._batch) if self.render_mode else None

    def close(self) -> None:
        self.battles.close()


class BattleVectorEnv(VectorEnv[Observations, Actions, NDArray[Any]]):
    """Many battles, in one round trip a step. By default one that has ended starts again in the next step."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        scenario: Scenario,
        num_envs: int = 1,
        client: Client | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        mode = AutoresetMode(autoreset_mode)
        if "auto_reset" in options:
            mode = AutoresetMode[options.pop("auto_reset").upper()]
        self.num_envs = num_envs = options.pop("battles", num_envs)
        self.metadata = self.metadata | {"autoreset_mode": mode}
        has_finals = mode == AutoresetMode.SAME_STEP
        self.battles = OwnedEnv(
            scenario, client, options, battles=num_envs, auto_reset=mode.name, final_observations=has_finals
        )
        self.render_mode = render_mode
        self.single_observation_space, self.single_action_space = _spaces(self.battles)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def _infos(self) -> Json:
        infos = _infos(self.battles, self._batch)
        return infos | {f"_{key}": np.ones(self.num_envs, bool) for key in infos}

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: Json | None = None
    ) -> tuple[Observations, Json]:
        """The battles get `seed`, `seed` + 1 and so on, or each its own from a list."""
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if seed is None or isinstance(seed, int | np.integer):
            super().reset(seed=None if seed is None else int(seed))
            seeds = (self.np_random.integers(SEED_COUNT) if seed is None else seed % SEED_COUNT) + np.arange(
                self.num_envs
            )
        else:
            seeds = np.asarray(seed)
        self._batch = self.battles.reset(seeds) if mask.all() else self.battles.reset(seeds[mask], battles=mask)
        return self._batch.observations, self._infos()

    def step(self, actions: Actions) -> tuple[Observations, NDArray[Any], NDArray[Any], NDArray[Any], Json]:
        batch = self._batch = self.battles.step(actions)
        infos = self._infos()
        if batch.final_observations is not None and batch.done.any():
            infos |= {"final_obs": batch.final_observations, "_final_obs": batch.done}
            infos |= {"final_info": {"won": infos["won"], "_won": batch.done}, "_final_info": batch.done}
        return batch.observations, batch.rewards[:, 0], batch.terminated, batch.truncated, infos

    def render(self) -> Any:
        return tuple(self.battles.render(self._batch, i) for i in range(self.num_envs)) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "battles"):  # Gymnasium also closes one whose options were refused.
            self.battles.close()


for _name in maps.NAMES:
    gymnasium.register(
        f"muster/{_name}-v0",
        f"{__name__}:BattleEnv",
        vector_entry_point=f"{__name__}:BattleVectorEnv",
        kwargs={"scenario": _name},
    )
