"""Each recorded battle gives the released hashes and events, and together they leave nothing out."""

import functools
import json

import battles
import pytest
from openapi import resolve
from recording import recordings, without_additions


def cases(kind):
    return [(recording, name) for recording in recordings() for name in recording.read("battles.json")[kind]]


def facts(value, key=""):
    """Yields (key, value) for each plain value within some JSON."""
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from facts(inner, inner_key)
    elif isinstance(value, list):
        for inner in value:
            yield from facts(inner, key)
    else:
        yield key, value


@pytest.fixture(scope="module")
def replay(program, tmp_path_factory):
    """Runs each replay once, for its result and for the (type, key, value) of each text in its events."""
    events = tmp_path_factory.mktemp("replay") / "events"

    @functools.cache
    def run(recording, name):
        result = battles.run_replay(program, recording.folder / "replays" / f"{name}.json", events)
        parsed = map(json.loads, events.read_bytes().splitlines())
        return result, {(event["type"], *item) for event in parsed for item in event.items() if type(item[1]) is str}

    return run


@pytest.mark.parametrize(("recording", "name"), cases("replays"), ids=str)
def test_a_replay_gives_the_released_hashes_and_events(replay, recording, name):
    expected = recording.read("battles.json")["replays"][name]
    result, _ = replay(recording, name)
    assert without_additions(result, expected) == expected


@pytest.mark.parametrize(("recording", "name"), cases("replays"), ids=str)
def test_a_scenario_that_asks_for_the_released_rules_gives_the_same(program, server, recording, name, tmp_path):
    """A replay spells out every default, so only this test would notice that one has changed."""
    battle = battles.read(name)
    battle["scenario"]["rules"] = recording.read(f"replays/{name}.json")["rulesVersion"]
    world = battles.play(server, f"{recording}-{name}", battle)
    (tmp_path / "replay").write_bytes(server.call("GET", f"/{world}/replay").content)
    expected = recording.read("battles.json")["replays"][name]
    result = battles.run_replay(program, tmp_path / "replay", tmp_path / "events")
    assert without_additions(result, expected) == expected


@pytest.mark.parametrize(("recording", "name"), cases("snapshots"), ids=str)
def test_a_snapshot_goes_on_with_the_released_bits(server, recording, name):
    snapshot = recording.folder / "snapshots" / f"{name}.snapshot"
    expected = recording.read("battles.json")["snapshots"][name]
    assert battles.resume_snapshot(server, f"{recording}-{name}-resumed", snapshot) == expected


@pytest.mark.parametrize("recording", recordings(), ids=str)
def test_the_battles_raise_every_type_and_state_of_event(replay, recording):
    document = recording.read("openapi.json")
    possible = set()
    for reference in document["components"]["schemas"]["Event"]["oneOf"]:
        fields = resolve(document, reference)["properties"]
        event_type = fields["type"]["const"]
        possible.add((event_type, "type", event_type))
        possible |= {(event_type, key, value) for key, field in fields.items() for value in field.get("enum", [])}
    raised = set().union(*(replay(recording, name)[1] for name in recording.read("battles.json")["replays"]))
    assert possible - raised == {("animStateChange", "previousState", "DYING")}  # Nothing follows death.


def settings(document, schema, key=""):
    """Yields (key, schema) for each field with a plain value, or a list of them, within a schema."""
    schema = resolve(document, schema)
    parts = [(key, form) for form in schema.get("oneOf", [])] + list(schema.get("properties", {}).items())
    parts += [(key, schema[part]) for part in ("items", "additionalProperties") if isinstance(schema.get(part), dict)]
    for inner_key, inner in parts:
        yield from settings(document, inner, inner_key)
    if not parts:
        yield key, schema


@pytest.mark.parametrize("recording", recordings(), ids=str)
def test_the_battles_use_every_command_choice_and_setting(recording):
    document = recording.read("openapi.json")
    used = {fact for path in recording.folder.glob("replays/*") for fact in facts(json.loads(path.read_text()))}
    unused = set()
    for key, schema in settings(document, document["components"]["schemas"]["Replay"]):
        values = {value for used_key, value in used if used_key == key}
        choices = [schema["const"]] if "const" in schema else schema.get("enum", [])
        unused |= {f"{key} {choice}" for choice in choices if choice not in values}
        if not values - {schema.get("default")}:
            unused.add(key)
    assert unused == {"durable", "receiver", "running"}  # These are the server's business, and change no tick.
