"""The Gymnasium environments."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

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
