"""Prints the Python client's scene after each frame, as print_scenes.c does."""

import json
import sys
from urllib.parse import parse_qsl

import muster

AGENT = ["life", "animation", "clip", "isLaunched", "isSlowed", "hasDamageOverTime", "x", "y", "z", "facing"]
AGENT += ["health", "shield", "progress"]

url, world, token, frames, query = sys.argv[1:]
for scene in muster.Client(url, token=token).world(world).scenes(int(frames), **dict(parse_qsl(query))):
    names, table = scene.archetype_names, scene.tables["agents"]
    agents = zip(
        scene.agents()[["id", "team", "archetype", *AGENT]].tolist(), scene.agents(scene.tick - 1)["x"], strict=True
    )
    shots = scene.projectiles()[["id", "team", "archetype", "x", "y", "z", "vx"]].tolist()
    hosts = scene.hosts()[["id", "config", "attachToId", "x", "y", "z", "age"]].tolist()
    printed = {
        "agents": [[*row[:2], names[row[2]], *map(float, row[3:]), earlier] for row, earlier in agents],
        "statuses": [
            [agent, scene.status_names[status], stacks] for agent, status, stacks in scene.statuses().tolist()
        ],
        "projectiles": [[*row[:2], names[row[2]], *row[3:]] for row in shots],
        "hosts": [[row[0], scene.configs[row[1]]["subTypeIndex"], *row[2:]] for row in hosts],
    }
    print(
        json.dumps(printed | {"entered": table.entered.tolist(), "left": table.left.tolist(), "tick": scene.tick}),
        flush=True,
    )
