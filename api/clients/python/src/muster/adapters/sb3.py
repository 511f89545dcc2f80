"""Many battles as a VecEnv of Stable-Baselines3, in which each agent is one environment. So all share a policy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from ..client import Client, Scenario
from ..transport import Json
from . import OwnedEnv
from .gymnasium import METADATA, SEED_COUNT, observation_box


class AgentVecEnv(VecEnv):
    """Its `num_envs` is the battles times their agents. `action_masks` is what MaskablePPO asks for."""

    def __init__(
        self,
        scenario: Scenario,
        battles: int = 1,
        client: Client | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if "num_envs" in options:
            raise ValueError("num_envs counts agents in this adapter; give battles")
        env = OwnedEnv(scenario, client, options, battles=battles, auto_reset="SAME_STEP", final_observations=True)
        self.battles = env
        self.render_mode = render_mode
        self._teams = [
            slots["team"] for slots in env.description["slots"] if "firstAgent" in slots for _ in range(slots["count"])
        ]
        super().__init__(battles * env.num_agents, observation_box(env.observation_size), Discrete(env.num_actions))
        self.metadata = dict(METADATA)

    def reset(self) -> NDArray[np.float32]:
        seed = self._seeds[0]
        self._reset_seeds()
        self._batch = self.battles.reset(None if seed is None else seed % SEED_COUNT)
        return self._batch.observations.reshape(self.num_envs, -1)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = np.reshape(actions, (self.battles.num_envs, -1))

    def step_wait(self) -> VecEnvStepReturn:
        batch = self._batch = self.battles.step(self._actions)
        assert batch.final_observations is not None
        done = np.repeat(batch.done, self.battles.num_agents)
        infos: list[Json] = [{} for _ in range(self.num_envs)]
        for index in np.flatnonzero(done):
            battle, agent = divmod(int(index), self.battles.num_agents)
            infos[index] = {
                "terminal_observation": batch.final_observations[battle, agent],
                "TimeLimit.truncated": bool(batch.truncated[battle]),
                "is_success": bool(batch.winners[battle] >> self._teams[agent] & 1),
            }
        return batch.observations.reshape(self.num_envs, -1), batch.rewards.ravel(), done, infos

    def action_masks(self) -> NDArray[np.bool_]:
        return self._batch.masks.reshape(self.num_envs, -1)

    def get_images(self) -> Sequence[NDArray[np.uint8] | None]:
        return [self.battles.render(self._batch, battle) for battle in range(self.battles.num_envs)]

    def close(self) -> None:
        self.battles.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        """The method must give a row for each environment, as `action_masks` does."""
        rows = getattr(self, method_name)(*args, **kwargs)
        return [rows[index] for index in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: Any, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
