"""The adapters for Gymnasium, Stable-Baselines3 and PettingZoo, each under its library's own checks where those can be
installed."""

import subprocess
import sys
import types

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env as check_for_sb3
from stable_baselines3.common.vec_env import VecCheckNan, VecMonitor

import muster.adapters.gymnasium  # noqa: F401
from muster.adapters.sb3 import AgentVecEnv


@pytest.mark.filterwarnings("error", "ignore:.*unconventional shape")
def test_the_checkers_pass():
    with gymnasium.make("muster/2s3z-v0", render_mode="rgb_array") as env:
        check_env(env.unwrapped)
        check_for_sb3(env.unwrapped)
        env.reset()
        assert env.render().shape == (256, 512, 3)


def test_the_vector_works_under_gymnasiums_wrappers(client):
    env = RecordEpisodeStatistics(gymnasium.make_vec("muster/3m-v0", 4, client=client))
    first, _ = env.reset(seed=1)
    for _ in range(130):
        observations, *_ = env.step(env.action_space.sample())
        assert observations in env.observation_space
    assert env.episode_count >= 8
    again, _ = env.unwrapped.reset(seed=1, options={"reset_mask": np.arange(4) == 2})
    assert np.array_equal(again[2], first[2]) and np.array_equal(again[:2], observations[:2])


def test_ppo_of_stable_baselines_runs_on_the_vec_env(client):
    env = VecMonitor(VecCheckNan(AgentVecEnv("3m", 4, client), raise_exception=True))
    model = PPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=1).learn(768)
    assert len(model.ep_info_buffer) >= 12 and len(model.ep_success_buffer) == len(model.ep_info_buffer)
    assert np.stack(env.env_method("action_masks")).shape == (12, 9)


def test_pettingzoos_interface(client, monkeypatch):
    """No registry of ours has PettingZoo, so its base class, which only declares the interface, is stood in for."""
    monkeypatch.setitem(sys.modules, "pettingzoo", types.SimpleNamespace(ParallelEnv=object))
    from muster.adapters.pettingzoo import parallel_env

    env = parallel_env("3m", client, teams=[0, 1], reward="SPARSE")
    observations, infos = env.reset(seed=1)
    assert env.agents == [f"team{team}_{i}" for team in (0, 1) for i in range(3)]
    while env.agents:
        assert all(observations[agent] in env.observation_space(agent) for agent in env.agents)
        observations, rewards, terminated, _, infos = env.step({agent: 6 for agent in env.agents[:3]})
    assert all(terminated.values()) and list(rewards.values()) == [1] * 3 + [-1] * 3
    assert infos["team0_0"]["won"] and env.state() in env.state_space


def test_the_training_example_takes_its_steps():
    command = [sys.executable, "examples/bots/train.py", "--goal", "0.001"]
    assert subprocess.check_output(command, text=True).startswith("cpu_seconds,steps,win_rate\n")


def test_options_reach_the_env_or_are_refused(client):
    env = gymnasium.make_vec("muster/3m-v0", 2, client=client, autoreset_mode="SameStep", ticks_per_step=1000)
    env.reset(seed=1)
    *_, terminated, _, infos = env.step(env.action_space.sample() * 0)
    assert terminated.all() and not infos["final_obs"].any()
    with pytest.raises(ValueError, match="battles is 1"):
        gymnasium.make("muster/3m-v0", client=client, battles=4)
