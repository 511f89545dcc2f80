"""Teaches a team to win a map by PPO, with one small network that all its agents share. It needs PyTorch."""

import argparse
import re
import time
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

import muster
from muster.multi_agent import Batch, MultiAgentEnv

BATTLES, STEPS, EPOCHS, MINIBATCHES = 128, 32, 4, 4
DISCOUNT, TRACE_DECAY, CLIP, ENTROPY_BONUS = 0.99, 0.95, 0.2, 0.01


class Step(NamedTuple):
    """Each has the battles and their agents as its last axes but for its own."""

    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_chances: Tensor
    values: Tensor
    rewards: Tensor
    goes_on: Tensor


def layers(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, outputs))


class Policy(nn.Module):
    def __init__(self, env: MultiAgentEnv) -> None:
        super().__init__()
        self.actor, self.critic = layers(env.observation_size, env.num_actions), layers(env.observation_size, 1)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Categorical, Tensor]:
        logits = self.actor(observations).masked_fill(~masks, -1e9)
        return Categorical(logits=logits, validate_args=False), self.critic(observations).squeeze(-1)


@torch.no_grad()
def play(env: MultiAgentEnv, policy: Policy, batch: Batch, wins: list[bool]) -> tuple[Step, Tensor, Batch]:
    """Returns STEPS steps as one, their advantages, and the batch to go on from. It adds each ending to `wins`."""
    steps = []
    for _ in range(STEPS):
        observations, masks = torch.from_numpy(batch.observations), torch.from_numpy(batch.masks)
        choice, values = policy(observations, masks)
        actions = choice.sample()
        batch = env.step(actions.numpy())
        wins += batch.won()[batch.done].tolist()
        rewards, goes_on = torch.from_numpy(batch.rewards) / 10, torch.from_numpy(~batch.done[:, None])
        steps.append(Step(observations, masks, actions, choice.log_prob(actions), values, rewards, goes_on))
    _, next_values = policy(torch.from_numpy(batch.observations), torch.from_numpy(batch.masks))
    advantages = [torch.zeros_like(next_values)]
    for step in reversed(steps):
        advantages.append(
            step.rewards - step.values + DISCOUNT * step.goes_on * (next_values + TRACE_DECAY * advantages[-1])
        )
        next_values = step.values
    return Step(*map(torch.stack, zip(*steps, strict=True))), torch.stack(advantages[:0:-1]), batch


def learn(policy: Policy, optimiser: torch.optim.Optimizer, steps: Step, advantages: Tensor) -> None:
    columns = [each.flatten(0, 2) for each in (*steps[:4], steps.values + advantages, advantages)]
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(columns[0])).chunk(MINIBATCHES):
            observations, masks, actions, old_log_chances, returns, gains = (each[rows] for each in columns)
            choice, values = policy(observations, masks)
            gains = (gains - gains.mean()) / (gains.std() + 1e-8)
            ratio = (choice.log_prob(actions) - old_log_chances).exp()
            gain = torch.min(ratio * gains, ratio.clamp(1 - CLIP, 1 + CLIP) * gains) + ENTROPY_BONUS * choice.entropy()
            optimiser.zero_grad()
            (0.5 * (values - returns).square() - gain).mean().backward()
            nn.utils.clip_grad_norm_(policy.parameters(), 0.5)
            optimiser.step()


def cpu_seconds(client: muster.Client) -> float:
    """Those of this process and of its server together."""
    metrics = client.transport.send("GET", "/metrics").text
    return time.process_time() + float(re.findall(r"^process_cpu_seconds_total (.*)$", metrics, re.MULTILINE)[0])


def train(name: str, seed: int, goal: float, most_seconds: float) -> bool:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    with muster.local_server("--threads", "1") as client, MultiAgentEnv(client, muster.maps.load(name), BATTLES) as env:
        policy = Policy(env)
        optimiser = torch.optim.Adam(policy.parameters(), 2e-3)
        batch, wins, step_count = env.reset(seed * 1_000_000), [False] * 1000, 0
        print("cpu_seconds,steps,win_rate")
        while np.mean(wins[-1000:]) < goal and cpu_seconds(client) < most_seconds:
            steps, advantages, batch = play(env, policy, batch, wins)
            learn(policy, optimiser, steps, advantages)
            step_count += BATTLES * STEPS
            print(f"{cpu_seconds(client):.1f},{step_count},{np.mean(wins[-1000:]):.3f}", flush=True)
        return bool(np.mean(wins[-1000:]) >= goal)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--map", default="3m", choices=muster.maps.NAMES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--goal", type=float, default=0.8, help="it stops once it wins this share of 1,000 episodes")
    parser.add_argument("--cpu-seconds", type=float, default=300, help="it gives up after this many")
    arguments = parser.parse_args()
    raise SystemExit(not train(arguments.map, arguments.seed, arguments.goal, arguments.cpu_seconds))
