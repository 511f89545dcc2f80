"""Prints the CPU microseconds that client and server together take for one battle's step, under a random policy.

Usage: env_steps.py MAP BATTLES STEPS [OPTIONS_AS_JSON]. Choosing the actions is the policy's work, and is not counted.
"""

import json
import re
import sys
import time

import numpy as np

import muster
from muster.multi_agent import MultiAgentEnv


def server_seconds(client):
    metrics = client.transport.send("GET", "/metrics").text
    return float(re.search(r"^process_cpu_seconds_total (.*)$", metrics, re.MULTILINE)[1])


name, battles, steps = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
options = json.loads(sys.argv[4]) if sys.argv[4:] else {}
rng = np.random.default_rng(1)
with (
    muster.local_server("--threads", "1") as client,
    MultiAgentEnv(client, muster.maps.load(name), battles, **options) as env,
):
    batch = env.reset(seed=1)
    began, client_seconds = server_seconds(client), 0.0
    for _ in range(steps):
        actions = batch.sample(rng)
        start = time.thread_time()
        batch = env.step(actions)
        client_seconds += time.thread_time() - start
    print((server_seconds(client) - began + client_seconds) * 1e6 / (battles * steps))
