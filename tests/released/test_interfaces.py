"""All that a release offered is still there, and the comparisons that say so do notice a loss."""

import ast

import names
import pytest
from openapi import breaking_changes
from recording import FOLDER, recordings


@pytest.mark.parametrize("recording", recordings(), ids=str)
def test_the_api_keeps_all_that_was_released(server, recording):
    assert list(breaking_changes(recording.read("openapi.json"), server.http.get("/openapi.json").json())) == []


@pytest.mark.parametrize("recording", recordings(), ids=str)
def test_the_command_line_and_the_clients_keep_all_that_was_released(program, recording):
    released = set((recording.folder / "names.txt").read_text().splitlines())
    assert {name.split()[0] for name in released} == {"muster", "python", "typescript"}
    assert released - names.everything(program, FOLDER.parent.parent) == set()


def changes_after(edit):
    old, new = (recordings()[0].read("openapi.json") for _ in range(2))
    edit(new["paths"], new["components"]["schemas"])
    return list(breaking_changes(old, new))


EVENTS = "/v1/worlds/{id}/events"
STEP = "/v1/worlds/{id}:step"
BREAKING_EDITS = {
    "GET /healthz is gone": lambda paths, _: paths.pop("/healthz"),
    "DELETE /v1/worlds/{id} is gone": lambda paths, _: paths["/v1/worlds/{id}"].pop("delete"),
    "is no longer called stepWorld": lambda paths, _: paths[STEP]["post"].update(operationId="advance"),
    "query lastEventId is gone": lambda paths, _: paths[EVENTS]["get"]["parameters"].pop(),
    "query types has become required": lambda paths, _: paths[EVENTS]["get"]["parameters"][1].update(required=True),
    "body has become required": lambda paths, _: paths[STEP]["post"]["requestBody"].update(required=True),
    "as text/event-stream is gone": lambda paths, _: paths[EVENTS]["get"]["responses"]["200"]["content"].clear(),
    "body.archetypes[].move.speed is gone": lambda _, schemas: schemas["Move"]["properties"].pop("speed"),
    "200.teams[].kills is gone": lambda _, schemas: schemas["Team"]["properties"].pop("kills"),
    "200.teams[].kills may now be missing": lambda _, schemas: schemas["Team"]["required"].remove("kills"),
    "state has lost KILL_Z": lambda _, schemas: schemas["DeathEvent"]["properties"]["state"]["enum"].remove("KILL_Z"),
    "is no longer outcome": lambda _, schemas: schemas["Event"]["oneOf"].pop(),
    "hash is no longer string": lambda _, schemas: schemas["StateHash"]["properties"]["hash"].update(type="integer"),
    "winner may now be string": lambda _, s: s["Outcome"]["properties"]["winner"]["oneOf"].append({"type": "string"}),
    "body.seed has become required": lambda _, schemas: schemas["ResetWorldBody"].update(required=["seed"]),
    "team has a lower maximum": lambda _, schemas: schemas["Spawn"]["properties"]["team"].update(maximum=7),
    "team has a higher minimum": lambda _, schemas: schemas["Spawn"]["properties"]["team"].update(minimum=1),
    "speed has another default": lambda _, schemas: schemas["Move"]["properties"]["speed"].update(default=7),
}


@pytest.mark.parametrize("complaint", BREAKING_EDITS)
def test_a_breaking_change_of_the_api_is_noticed(complaint):
    assert any(change.endswith(complaint) for change in changes_after(BREAKING_EDITS[complaint]))


def test_additions_to_the_api_are_accepted():
    def add(paths, schemas):
        paths["/v1/maps"] = paths["/v1/worlds"]
        paths[EVENTS]["get"]["parameters"].append({"name": "squads", "in": "query", "schema": {"type": "string"}})
        schemas["Move"]["properties"]["flies"] = {"type": "boolean"}
        schemas["Team"]["properties"]["gold"] = {"type": "integer"}
        schemas["Team"]["required"].append("gold")
        schemas["Order"]["properties"]["type"]["enum"].append("FLEE")
        schemas["Spawn"]["properties"]["team"]["maximum"] = 31
        schemas["Event"]["oneOf"].append({"type": "object", "properties": {"type": {"const": "heal"}}})

    assert changes_after(add) == []


HELP = """Flags:
  --log-level NAME          The least that is logged. One of debug,
                            info. Default: info.
  --json                    Prints JSON.

Each flag is also an environment variable: --json is MUSTER_JSON.
"""


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("  --json  ", "  --yaml  ", {"run --json", "run reads MUSTER_JSON"}),
        ("--json     ", "--json FILE", {"run --json"}),
        ("debug,", "trace,", {"run --log-level debug"}),
        ("Default: info", "Default: debug", {"run --log-level is info by default"}),
        ("Each flag is also", "No flag is", {"run reads MUSTER_JSON", "run reads MUSTER_LOG_LEVEL"}),
        ("Flags:", "Flags:\n  --csv   Prints CSV.", set()),
    ],
)
def test_a_lost_flag_is_noticed(old, new, lost):
    assert set(names.flags("run", HELP)) - set(names.flags("run", HELP.replace(old, new))) == lost


@pytest.mark.parametrize(
    ("signature", "is_compatible"),
    [
        ("step(ticks, seed=1, more=2, *, observe=False)", True),
        ("advance(ticks, seed=1)", False),
        ("step(count, seed=1)", False),
        ("step(ticks, seed)", False),
        ("step(ticks, *, seed=1)", False),
    ],
)
def test_a_lost_parameter_of_the_python_client_is_noticed(signature, is_compatible):
    def facts(text):
        return set(names.python_definitions("muster", ast.parse(f"def {text}: pass").body))

    assert (facts("step(ticks, seed=1)") <= facts(signature)) == is_compatible
