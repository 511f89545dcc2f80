"""The Gymnasium environments."""

import gc
import subprocess
import sys

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AsyncVectorEnv, AutoresetMode
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics

from muster.env import Rules, TeamEnv, TeamVectorEnv
from muster.team import CARRY_ON, EAST, FEATURES, FIRST_ATTACK, NORTH

APART = {
    "size": [60, 60],
    "spawns": [{"team": 0, "positions": [[5, 5], [58, 5]]}, {"team": 1, "positions": [[30, 50]]}],
}


@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_passes(client, skirmish):
    check_env(TeamEnv(client, skirmish), skip_render_check=True)


def test_actions_move_and_attack(client):
    env = TeamEnv(client, APART, Rules(ticks_per_step=10))
    before, _ = env.reset(seed=1)
    after, *_ = env.step(np.array([NORTH, EAST]))
    x, y = FEATURES.index("x"), FEATURES.index("y")
    assert after[0, y] > before[0, y] and after[0, x] == before[0, x] and after[1, x] > before[1, x]
    total, terminated, truncated = 0, False, False
    while not terminated and not truncated:
        after, reward, terminated, truncated, info = env.step(np.full(2, FIRST_ATTACK))
        total += reward
    assert terminated and info["won"] and not after[2].any()
    assert total == pytest.approx(1 + 1 - (2 - after[:2, FEATURES.index("health")].sum()))
    with pytest.raises(ValueError, match="2 actions"):
        env.step(np.array([0, FIRST_ATTACK + 1]))


def test_fog_hides_and_time_truncates(client):
    env = TeamEnv(client, APART, Rules(fog=True, max_ticks=3))
    assert env.reset()[0][:, 0].tolist() == [1, 1, 0]
    assert env.step(np.full(2, CARRY_ON))[1:] == (0, False, True, {"tick": 3, "won": False})
    env.close()
    env.close()
    with pytest.raises(ValueError, match="team 5"):
        TeamEnv(client, APART, Rules(team=5))
    assert client.worlds() == []


def test_the_vector_equals_single_battles_and_starts_again(client, skirmish):
    rules = Rules(ticks_per_step=60, max_ticks=180)
    vector, single = TeamVectorEnv(client, skirmish, 3, rules), TeamEnv(client, skirmish, rules)
    assert np.array_equal(vector.reset(seed=10)[0][2], single.reset(seed=12)[0])
    vector.action_space.seed(1)
    for _ in range(3):
        actions = vector.action_space.sample()
        observations, rewards, _, truncated, infos = vector.step(actions)
        alone, reward, *_ = single.step(actions[2])
        assert observations in vector.observation_space
        assert rewards[2] == reward
    assert truncated.all() and np.array_equal(infos["final_obs"][2], alone)
    assert observations[:, :, FEATURES.index("health")].min() == 1
    vector.close()
    assert len(client.worlds()) == 1


def total_reward(client, scenario):
    env = TeamEnv(client, scenario, Rules(ticks_per_step=60))
    env.reset(seed=1)
    return env.step(np.full(env.action_space.shape, CARRY_ON))[1]


def test_the_fight_of_two_others_costs_nothing(client):
    spawns = [{"at": [5, 5]}, {"team": 1, "at": [50, 50]}, {"team": 2, "at": [52, 50]}]
    assert total_reward(client, {"spawns": spawns}) == 0


def test_friendly_fire_does_not_pay(client):
    bomb = {"attack": {"mode": "SUICIDE"}, "damage": {"amount": 30, "radius": 5, "friendlyFire": True}}
    archetypes = {"bomb": bomb, "post": {"move": {"speed": 0}, "trace": {"enable": False}}}
    spawns = [
        {"archetype": "bomb", "at": [10, 10]},
        {"archetype": "post", "positions": [[10, 12], [10, 8]]},
        {"archetype": "post", "team": 1, "at": [12, 10]},
    ]
    assert total_reward(client, {"archetypes": archetypes, "spawns": spawns}) == pytest.approx(0.3 - 0.6)


WAVES = {
    "archetypes": {"default": {"damage": {"amount": 100}}, "lamb": {"trace": {"enable": False}}},
    "spawns": [{"at": [5, 5]}, {"archetype": "lamb", "team": 1, "at": [30, 5], "atTick": 18, "everyTicks": 200}],
}


def test_later_enemies_are_seen_and_can_be_attacked(client):
    waves = WAVES | {"spawns": [WAVES["spawns"][0], WAVES["spawns"][1] | {"times": 2, "growth": 1}]}
    env = TeamEnv(client, waves, Rules(ticks_per_step=20))
    for _ in range(2):
        assert env.reset()[0][:, 0].tolist() == [1, 0, 0, 0]
        assert env.step(np.array([CARRY_ON]))[0][1].tolist() == pytest.approx([1, 0, 0.15, 0.025, 1, 1])
        assert sum(env.step(np.array([FIRST_ATTACK]))[1] for _ in range(9)) == 1
        assert env.step(np.array([CARRY_ON]))[0][:, 0].tolist() == [1, 0, 1, 1]


def test_a_spare_row_is_used_again(client):
    env = TeamEnv(client, WAVES, Rules(ticks_per_step=20, spare_rows=1))
    env.reset()
    assert sum(env.step(np.array([FIRST_ATTACK]))[1] for _ in range(30)) == 3


def test_gymnasiums_wrappers_work_with_a_reset_in_the_next_step(client):
    vector = TeamVectorEnv(client, APART, 2, Rules(max_ticks=8), autoreset_mode=AutoresetMode.NEXT_STEP)
    env = NormalizeObservation(RecordEpisodeStatistics(vector))
    env.reset(seed=1)
    steps = [env.step(np.full((2, 2), CARRY_ON)) for _ in range(5)]
    assert [step[3].all() for step in steps] == [False, True, False, False, True]
    assert steps[4][4]["episode"]["l"].tolist() == [2, 2]


def test_a_mask_resets_some_battles_with_their_own_seeds(client, skirmish):
    rules = Rules(ticks_per_step=8, max_ticks=8)
    vector = TeamVectorEnv(client, skirmish, 2, rules, autoreset_mode=AutoresetMode.DISABLED)
    single, actions = TeamEnv(client, skirmish, rules), vector.action_space.sample()
    assert np.array_equal(vector.reset(seed=[30, 20])[0][1], single.reset(seed=20)[0])
    ended = vector.step(actions)[0]
    mixed, _ = vector.reset(seed=[None, 7], options={"reset_mask": np.array([False, True])})
    assert np.array_equal(mixed, [ended[0], single.reset(seed=7)[0]])
    with pytest.raises(ValueError, match="reset_mask"):
        vector.step(actions)
    with pytest.raises(ValueError, match="each of the 2"):
        vector.reset(seed=[1])


def test_options_change_archetypes(client):
    env = TeamEnv(client, APART)
    features, _ = env.reset(options={"archetypes": {"default": {"health": {"max": 40}}}})
    assert features[:, FEATURES.index("health")].tolist() == [1, 1, 1]
    assert client.worlds()[0]["teams"][1]["health"] == 40
    with pytest.warns(UserWarning, match="archetype"):
        env.reset(options={"archetype": {}})


def test_workers_share_a_client(client, skirmish):
    workers = AsyncVectorEnv([lambda: TeamEnv(client, skirmish)] * 3, context="fork")
    vector = TeamVectorEnv(client, skirmish, 3)
    assert np.array_equal(workers.reset(seed=5)[0], vector.reset(seed=5)[0])
    for _ in range(10):
        actions = vector.action_space.sample()
        assert np.array_equal(workers.step(actions)[0], vector.step(actions)[0])
    workers.close()


def test_an_env_that_is_not_closed_goes_quietly(client, duel):
    TeamVectorEnv(client, duel, 2)
    gc.collect()
    assert client.worlds() == []
    program = f"import muster.env\nwith muster.local_server() as c: e = muster.env.TeamVectorEnv(c, {duel!r}, 2)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stderr == b""
