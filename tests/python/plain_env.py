"""What an env's arrays should hold, worked out the slow way from a world's `observation`."""

import math

import numpy as np

DIRECTIONS = [(0, 1), (0, -1), (1, 0), (-1, 0)] + [(x * 0.70710678, y * 0.70710678) for x in (1, -1) for y in (1, -1)]
FIELDS = ["team", "archetype", "x", "y", "health", "readyTick", "shield", "energy", "statuses", "cooldowns"]


class PlainEnv:
    """It knows terrain of rectangles, and selectors that go by relation, tags and health."""

    def __init__(self, env, world):
        self.env, self.world, self.settings = env, world, env.description
        self.scenario = world.scenario()
        self.names = ["default", *sorted(set(self.scenario["archetypes"]) - {"default"})]
        self.sections = {section["name"]: section for section in self.settings["observationSections"]}

    def type_of(self, agent):
        return self.scenario["archetypes"][self.names[agent["archetype"]]]

    def are_allied(self, one, other):
        teams = {int(one["team"]), int(other["team"])}
        return len(teams) == 1 or any(teams <= set(alliance) for alliance in self.scenario["alliances"])

    def body(self, agent, tick):
        kind, rate = self.type_of(agent), self.scenario["tickRate"]
        features = {
            "health": agent["health"] / kind["health"]["max"],
            "cooldown": (agent["readyTick"] - tick - 1) / rate,
            "shield": agent["shield"] / (kind["shield"]["max"] or 1),
            "energy": agent["energy"] / (kind["energy"]["max"] or 1),
            f"type:{self.names[agent['archetype']]}": 1,
        }
        for i, (_, ability) in enumerate(sorted(kind["abilities"].items())):
            features[f"ability:{i}"] = agent[f"cooldown{i}"] / round(ability["cooldown"] * rate)
        for i, name in enumerate(sorted(self.scenario["statuses"])):
            features[f"status:{name}"] = agent["statuses"] >> i & 1
        return features

    def has_room(self, agent, direction, metres):
        x, y = agent["x"] + metres * direction[0], agent["y"] + metres * direction[1]
        radius, (width, height) = self.type_of(agent)["collider"]["radius"], self.scenario["size"]
        walls = [] if self.type_of(agent)["move"]["flying"] else [shape["rect"] for shape in self.scenario["obstacles"]]
        gaps = [math.hypot(max(x0 - x, 0, x - x1), max(y0 - y, 0, y - y1)) for x0, y0, x1, y1 in walls]
        return min(x, y, width - x, height - y, *gaps) >= 0.99 * radius

    def neighbours(self, agent, seen, name):
        reach = self.type_of(agent)["trace"]["radius"] if self.settings["sight"] == "OWN" else math.inf
        others = [
            other
            for other in seen
            if other["uniqueId"] != agent["uniqueId"] and self.are_allied(agent, other) == (name == "allies")
            if distance(agent, other) <= reach
        ]
        others.sort(key=lambda other: (distance(agent, other), other["uniqueId"]))
        return (others + [None] * 256)[: self.sections[name]["rows"]]

    def is_in_range(self, agent, other):
        radii = self.type_of(agent)["collider"]["radius"] + self.type_of(other)["collider"]["radius"]
        return distance(agent, other) <= self.type_of(agent)["attack"]["range"] + radii + 0.001

    def observe(self, agent, allies, enemies, tick):
        width, height = self.scenario["size"]
        rows = [("own", {"alive": 1, "x": agent["x"] / width, "y": agent["y"] / height} | self.body(agent, tick))]
        for name, others in ("allies", allies), ("enemies", enemies):
            rows += [
                (name, {} if other is None else self.relate(agent, other) | self.body(other, tick)) for other in others
            ]
        for ring in range(self.settings["terrainRings"]):
            rows += [("terrain", {"blocked": not self.has_room(agent, way, 2 << ring)}) for way in DIRECTIONS]
        return [row.get(feature, 0) for name, row in rows for feature in self.sections[name]["features"]]

    def relate(self, agent, other):
        dx, dy = (other["x"] - agent["x"]) / 10, (other["y"] - agent["y"]) / 10
        return {
            "seen": 1,
            "distance": math.hypot(dx, dy),
            "dx": dx,
            "dy": dy,
            "inRange": self.is_in_range(agent, other),
        }

    def keeps(self, selector, agent, other, usual_relation):
        kind = self.type_of(other)
        tags = set(kind["tags"]) | ({"flying"} if kind["move"]["flying"] else set())
        relation = selector.get("relation", usual_relation)
        return (
            relation in ("ANY", "ALLY" if self.are_allied(agent, other) else "ENEMY")
            and ("tags" not in selector or bool(tags & set(selector["tags"])))
            and not tags & set(selector.get("withoutTags", []))
            and other["health"] < selector.get("healthBelow", 2) * kind["health"]["max"]
        )

    def options(self, agent, allies, enemies):
        """The order that each action stands for, or None where it is masked."""
        kind, options = self.type_of(agent), []
        for block in self.settings["actions"]:
            others = allies if block["type"] in ("HEAL", "CAST_AT_ALLY") else enemies
            if block["type"] in ("NONE", "STOP"):
                options.append({"type": "STOP"} if block["type"] == "STOP" else None)
            elif block["type"] == "MOVE":
                for way in DIRECTIONS[: block["count"]]:
                    is_open = kind["move"]["speed"] > 0 and self.has_room(agent, way, 1)
                    options.append({"type": "STEER", "direction": np.float32(way).tolist()} if is_open else None)
            elif "ability" in block:
                options += self.casts(agent, block, others)
            else:
                options += [self.attack(agent, other) for other in others]
        return options

    def is_near_enough(self, agent, other):
        return other is not None and distance(agent, other) <= self.settings.get("attackRange", math.inf)

    def attack(self, agent, other):
        attack = self.type_of(agent)["attack"]
        if (
            self.is_near_enough(agent, other)
            and attack["enable"]
            and self.keeps(attack.get("targets", {}), agent, other, "ENEMY")
        ):
            return {"type": "ATTACK", "targetId": other["uniqueId"]}
        return None

    def casts(self, agent, block, others):
        abilities, index = sorted(self.type_of(agent)["abilities"].items()), block["ability"]
        if index >= len(abilities) or agent[f"cooldown{index}"] or agent["energy"] < abilities[index][1]["energy"]:
            return [None] * block["count"]
        name, ability = abilities[index]
        if (block["type"] == "CAST") != (ability["range"] == 0):
            return [None] * block["count"]
        if block["type"] == "CAST":
            return [{"type": "CAST", "ability": name}]
        return [
            {"type": "CAST", "ability": name, "targetId": other["uniqueId"]}
            if self.is_near_enough(agent, other) and self.keeps(ability.get("select", {}), agent, other, "ANY")
            else None
            for other in others
        ]

    def look(self, unique_ids):
        """Returns the observations, and each agent's options. An empty slot has None for those."""
        tick, observations, options = self.world.get()["tick"], [], []
        everyone = self.world.observe(fields=FIELDS)
        sights = {
            team: self.world.observe(fields=FIELDS, view_team=team) if self.scenario["fog"] else everyone
            for team in self.settings["teams"]
        }
        for unique_id in unique_ids:
            if not unique_id:
                observations.append([0] * self.env.observation_size)
                options.append(None)
                continue
            [agent] = everyone[everyone["uniqueId"] == unique_id]
            allies, enemies = (self.neighbours(agent, sights[agent["team"]], name) for name in ("allies", "enemies"))
            observations.append(self.observe(agent, allies, enemies, tick))
            options.append(self.options(agent, allies, enemies))
        return np.array(observations, np.float32), options


def distance(one, other):
    return math.sqrt((one["x"] - other["x"]) ** 2 + (one["y"] - other["y"]) ** 2)
