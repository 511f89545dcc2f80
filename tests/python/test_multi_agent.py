"""The multi-agent env, its maps, and SMAC's interface to it."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from plain_env import PlainEnv

import muster
from muster import maps
from muster.adapters.smac import SmacEnv
from muster.multi_agent import MultiAgentEnv

ZAP = {"range": 6, "cooldown": 1, "select": {"relation": "ENEMY"}, "effects": [{"status": "weak"}]}
MEDIC = {"attack": {"targets": {"relation": "ALLY", "healthBelow": 1}, "effects": [{"heal": {"amount": 9}}]}}
MAGE = {"abilities": {"rage": {"range": 0, "cooldown": 2, "effects": [{"status": "fast"}]}, "zap": ZAP}}
MELEE = {
    "size": [44, 30],
    "fog": True,
    "maxTicks": 320,
    "alliances": [[0, 3]],
    "obstacles": [{"rect": [20, 8, 23, 22]}],
    "statuses": {"weak": {"duration": 2, "damage": 0.5}, "fast": {"duration": 1, "speed": 2}},
    "archetypes": {"default": {"trace": {"radius": 9}, "damage": {"amount": 30}}, "mage": MAGE, "medic": MEDIC},
    "spawns": [
        {"count": 20, "area": [5, 5, 18, 25]},
        {"archetype": "mage", "count": 2, "area": [5, 5, 18, 25]},
        {"archetype": "medic", "count": 2, "area": [5, 5, 18, 25]},
        {"team": 1, "count": 25, "area": [25, 5, 40, 25], "order": {"type": "ATTACK_MOVE", "to": [9, 9]}},
        {"team": 2, "count": 5, "area": [15, 24, 30, 28]},
        {"team": 3, "count": 2, "area": [15, 1, 30, 6]},
        {"team": 2, "count": 3, "area": [1, 1, 9, 9], "atTick": 30, "everyTicks": 60, "times": 2},
    ],
}


def attack_nearest(env, batch):
    attacks = env.actions_of("ATTACK")
    can_attack = batch.masks[..., attacks]
    return np.where(can_attack.any(-1), attacks[0] + can_attack.argmax(-1), 1)


def play_out(env, policy, seed=1):
    """Returns each battle's return by agent, and the last batch. The env must not reset by itself."""
    batch, returns = env.reset(seed), 0
    while not batch.done.all():
        batch = env.step(policy(env, batch))
        returns += batch.rewards
    return returns, batch


@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        (maps.load("2s3z"), {"teams": [0]}),
        (maps.load("MMM2"), {"teams": [0, 1], "sight": "OWN", "attack_range": 6, "ticks_per_step": 24}),
        (MELEE, {"teams": [0, 2], "directions": 8, "allies": 3, "enemies": 5}),
    ],
)
def test_an_episode_is_that_of_a_world_with_the_same_orders(client, scenario, options):
    env = MultiAgentEnv(client, scenario, 3, auto_reset="DISABLED", **options)
    spawns = [
        spawn | ({"order": None} if spawn.get("team", 0) in options["teams"] else {}) for spawn in scenario["spawns"]
    ]
    world = client.create_world(scenario, seed=12, spawns=spawns, manualTeams=options["teams"])
    plain, rng = PlainEnv(env, world), np.random.default_rng(1)
    batch, mirror = env.reset(seed=10), env.watch(2)
    while not batch.done[2]:
        observations, choices = plain.look(batch.unique_ids[2])
        np.testing.assert_allclose(batch.observations[2], observations, atol=1e-5)
        only_none = [True] + [False] * (env.num_actions - 1)
        assert batch.masks[2].tolist() == [[bool(order) for order in row] if row else only_none for row in choices]
        actions = np.where(rng.random(batch.unique_ids.shape) < 0.1, rng.integers(env.num_actions), batch.sample(rng))
        orders = [
            {"agents": [unique_id], **(row[action] or {"type": "STOP"})}
            for unique_id, row, action in zip(batch.unique_ids[2], choices, actions[2], strict=True)
            if row
        ]
        batch = env.step(actions)
        reply = world.step(env.description["ticksPerStep"], orders=orders, until_outcome=True)
        assert np.array_equal(world.observe(), mirror.observe())
    assert reply.outcome == mirror.get()["outcome"] and reply.world["tick"] > 100


def test_the_state_has_a_row_for_each_slot(client):
    env = MultiAgentEnv(client, maps.load("10m_vs_11m"), neighbour_order="SLOT")
    batch, mirror = env.reset(seed=1), env.watch()
    while batch.unique_ids.all():
        batch = env.step(attack_nearest(env, batch))
    agents, state = mirror.observe(), env.section(batch.state[0], "agents")
    assert (np.flatnonzero(state["alive"]) + 1).tolist() == agents["uniqueId"].tolist()
    np.testing.assert_allclose(state["health"][state["alive"] > 0] * 45, agents["health"], rtol=1e-6)
    survivor = batch.unique_ids[0].argmax()
    assert np.array_equal(env.section(batch.observations[0, survivor], "enemies")["health"], state["health"][10:])
    assert env.section(batch.state[0], "clock")["time"] == np.float32(mirror.get()["tick"] / 1200)
    assert len(np.unique(env.render(batch).reshape(-1, 3), axis=0)) > 3


def test_rewards(client):
    def returns(scenario, **options):
        return play_out(MultiAgentEnv(client, scenario, 16, auto_reset="DISABLED", **options), attack_nearest)

    smac, batch = returns(maps.load("3m"), opponent="IDLE")
    assert batch.won().all() and batch.terminated.all()
    np.testing.assert_allclose(smac, 20, rtol=1e-5)
    zero_sum, batch = returns(maps.load("3m"), teams=[0, 1], reward="ZERO_SUM")
    np.testing.assert_allclose(zero_sum[:, :3], -zero_sum[:, 3:], atol=1e-5)
    sparse, batch = returns(maps.load("3m"), teams=[0, 1], reward="SPARSE")
    assert np.array_equal(sparse[:, 0], batch.won(0) * 1 - batch.won(1)) and len(set(sparse[:, 0])) > 1


def test_a_team_is_not_paid_for_others_fights_or_for_friendly_fire(client):
    bomber = {"damage": {"radius": 5, "friendlyFire": True}, "trace": {"radius": 3}}
    spawns = [{"count": 2, "at": [10, 10]}, {"team": 1, "at": [150, 150]}, {"team": 2, "at": [152, 150]}]
    scenario = {
        "maxTicks": 400,
        "archetypes": {"default": bomber, "post": {"health": {"locked": True}, "attack": {"enable": False}}},
    }
    scenario["spawns"] = [*spawns, {"archetype": "post", "team": 1, "at": [13, 10]}]
    env = MultiAgentEnv(client, scenario, auto_reset="DISABLED", reward="ZERO_SUM")
    mirror = env.watch()
    returns, batch = play_out(env, attack_nearest)
    teams = mirror.get()["teams"]
    assert teams[0]["friendlyDamage"] > 0 and teams[2]["damage"] > 0
    assert not returns.any() and batch.truncated.all()


def test_opponents_have_rising_strength(client):
    def health_left(opponent):
        env = MultiAgentEnv(client, maps.load("27m_vs_30m"), 8, auto_reset="DISABLED", opponent=opponent)
        health = env.section(play_out(env, attack_nearest)[1].state, "agents")["health"]
        return health[:, 27:].sum() - health[:, :27].sum()

    strengths = [health_left(opponent) for opponent in ("IDLE", "RANDOM", "NEAREST", "FOCUS_FIRE")]
    assert strengths == sorted(set(strengths))


def test_battles_start_again_as_asked(client):
    short = maps.load("3m") | {"maxTicks": 16}
    same = MultiAgentEnv(client, short, 2, final_observations=True)
    later = MultiAgentEnv(client, short, 2, auto_reset="NEXT_STEP")
    for env in same, later:
        env.reset(seed=5)
    for _ in range(2):
        ended, waiting = same.step([[4] * 3] * 2), later.step([[4] * 3] * 2)
    assert ended.truncated.all() and waiting.truncated.all() and not ended.terminated.any()
    assert ended.seeds.tolist() == [7, 8] and waiting.seeds.tolist() == [5, 6]
    assert np.array_equal(ended.final_observations, waiting.observations)
    again = later.step([[1] * 3] * 2)
    assert np.array_equal(again.observations, ended.observations) and not again.done.any()
    picked = same.reset([8], battles=[True, False])
    assert np.array_equal(picked.observations[0], picked.observations[1])


def test_later_agents_take_spare_slots_and_then_those_of_the_dead(client):
    waves = {"at": [20, 20], "atTick": 0, "everyTicks": 8}
    scenario = {"archetypes": {"default": {"death": {"lifeSpan": 1}}}, "spawns": [waves, {"team": 1, "atTick": 900}]}
    env = MultiAgentEnv(client, scenario, spare_slots=1)
    ids = [env.step([[1, 1]]).unique_ids[0].tolist() for _ in range(4)]
    assert ids == [[1, 2], [1, 2], [3, 2], [3, 4]]


@pytest.mark.parametrize("places", ["SCENARIO", "OPPOSITE", "SURROUNDED", "EITHER"])
def test_armies_and_places_are_drawn_anew_and_alike_for_both_teams(client, places):
    env = MultiAgentEnv(client, maps.load("3s5z"), 64, armies={"stalker": 3, "zealot": 1}, places=places)
    agents = env.section(env.reset(seed=1).state, "agents")
    stalkers = agents["type:stalker"]
    assert np.array_equal(stalkers[:, :8], stalkers[:, 8:]) and 0.68 < stalkers.mean() < 0.82
    assert (agents["x"][:, 8:].std(axis=0).min() > 0.05) == (places != "SCENARIO")
    assert np.allclose(agents["x"][:, :8] + agents["x"][:, 8:], 1, atol=0.07) == (places in ("SCENARIO", "OPPOSITE"))
    assert np.array_equal(env.section(env.reset(seed=2).state, "agents")["x"][0], agents["x"][1])


def test_the_result_does_not_depend_on_the_threads():
    def play(threads):
        with muster.local_server("--threads", threads) as client:
            env, rng = (
                MultiAgentEnv(client, maps.load("1000_vs_1000"), 2, opponent="FOCUS_FIRE"),
                np.random.default_rng(1),
            )
            batch = env.reset(seed=1)
            for _ in range(12):
                batch = env.step(batch.sample(rng))
            assert batch.rewards.any()
            return batch.observations

    assert np.array_equal(play("1"), play("3"))


@pytest.mark.parametrize("name", maps.NAMES)
def test_each_map_comes_to_blows(client, name):
    with MultiAgentEnv(client, maps.load(name)) as env:
        batch = env.reset(seed=1)
        assert "warnings" not in env.description and env.num_actions <= 22
        assert any((batch := env.step(attack_nearest(env, batch))).rewards.any() for _ in range(20))
    assert client.call("GET", "/v1/envs")["envs"] == []


def test_the_maps_have_the_units_of_the_example():
    example = json.loads(Path("examples/smac.json").read_text())["archetypes"]
    units = {name: unit for each in maps.NAMES for name, unit in maps.load(each)["archetypes"].items()}
    for name, unit in units.items():  # A medivac heals once in a step, and a colossus climbs.
        unit["move"].pop("maxSlope", None)
        assert unit | {"abilities": None} == example[name] | {"abilities": None}


def test_bad_actions_step_nothing(client):
    env = MultiAgentEnv(client, maps.load("3m"), 2)
    first = env.reset(seed=1)
    for actions, words in ([1] * 6, "shape"), (np.ones((2, 3)), "whole numbers"), (np.full((2, 3), 2**32 + 1), "range"):
        with pytest.raises(ValueError, match=words):
            env.step(actions)
    with pytest.raises(muster.ApiError, match=r"actions\[1\]\[2\]: is 9; give an action from 0 to 8"):
        env.step([[4, 4, 4], [4, 4, 9]])
    assert env.section(env.step(first.masks.argmax(-1)).state, "clock")["time"][0] == np.float32(8 / 480)
    assert pickle.loads(pickle.dumps(env._connection))


def test_smacs_interface(client, tmp_path):
    env, rng = SmacEnv("MMM2", client, seed=3, replay_dir=str(tmp_path)), np.random.default_rng(1)
    info = env.get_env_info()
    assert (info["n_agents"], info["n_actions"], info["episode_limit"]) == (10, 18, 180)
    observations, state = env.reset()
    assert np.shape(observations) == (10, info["obs_shape"]) and state.shape == (info["state_shape"],)
    with pytest.raises(ValueError, match="agent 0 cannot take action 6"):
        env.step([6] * 10)
    is_over = False
    while not is_over:
        choices = [np.flatnonzero(available) for available in env.get_avail_actions()]
        _, is_over, ending = env.step([rng.choice(each[each > 5] if each.max() > 5 else each[:1]) for each in choices])
    assert ending["dead_allies"] == 10 and not ending["battle_won"] and env.get_stats()["battles_game"] == 1
    replay = client.transport.http.post("/v1/worlds:import", content=env.save_replay().read_bytes()).json()
    assert replay["outcome"]["winner"] == 1 and replay["teams"][0]["healing"] > 0


def test_the_scripted_example():
    command = [sys.executable, "examples/bots/scripted.py", "3m", "3s_vs_5z", "--episodes", "5"]
    assert subprocess.check_output(command, text=True).splitlines()[1] == "3s_vs_5z: won 0 of 5"


def test_self_play_from_opposite_places_has_winners(client):
    env = MultiAgentEnv(client, "3m", battles=40, teams=[0, 1], places="OPPOSITE", auto_reset="DISABLED")
    batch = play_out(env, attack_nearest)[1]
    assert batch.won(0).sum() > 5 and batch.won(1).sum() > 5
