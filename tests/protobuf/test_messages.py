"""Errors are google.rpc.Status messages, and matchups are google.longrunning.Operation messages."""

import json
import re
import socket
import time
from pathlib import Path

import httpx
import pytest
from google.longrunning.operations_pb2 import Operation
from google.protobuf import json_format
from google.protobuf.struct_pb2 import Struct
from google.rpc import code_pb2, error_details_pb2, status_pb2

import muster

ENDLESS = {"scenario": {}, "runs": 1, "maxTicks": 10**9}


@pytest.fixture
def client():
    with muster.local_server("--max-agents", "10", "--max-body-mib", "1", "--header-timeout-seconds", "1") as client:
        client.create_world({"id": "w", "spawns": [{"count": 10}]})
        client.create_world({"id": "running", "running": True})
        yield client


@pytest.fixture
def http(client):
    return client.transport.http


def parse_error(error):
    """Parses strictly. Over HTTP, Google too sends the code's name as `status`, which the message itself lacks."""
    assert error["status"] in code_pb2.Code.keys()  # noqa: SIM118 - It is no dict.
    status = json_format.ParseDict({key: error[key] for key in error.keys() - {"status"}}, status_pb2.Status())
    assert (status.code, status.message) == (error["code"], error["message"])
    for packed, sent in zip(status.details, error["details"], strict=True):
        violation = error_details_pb2.BadRequest.FieldViolation()
        assert packed.Unpack(violation)
        assert (violation.field, violation.description) == (sent["field"], sent["description"])
    return status


def time_out(url):
    with socket.create_connection((url.host, url.port)) as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\n")
        return json.loads(connection.makefile("rb").read().partition(b"\r\n\r\n")[2])


def unavailable_leader(http):
    """The port is ours, and nothing listens on it."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1/worlds/w"
        return http.post("/v1/worlds:follow", json={"url": url})


def test_every_kind_of_error_parses(client, http):
    viewer = {"Authorization": f"Bearer {client.world('w').create_token()['token']}"}
    responses = [
        http.post("/v1/worlds", json={"spawns": [{'é"\n': 1}]}),
        http.post("/v1/worlds", content="{"),
        http.post("/v1/worlds/running:step"),
        http.get("/v1/worlds", headers={"Authorization": "Bearer wrong"}),
        http.get("/v1/matchups", headers=viewer),
        http.get("/v1/worlds/%ff"),
        http.put("/v1/worlds"),
        http.post("/v1/worlds?worldId=w"),
        http.post("/v1/worlds/w:step", json={"expectedTick": 5}),
        http.post("/v1/worlds", json={"maxAgents": 11}),
        http.post("/v1/worlds/w/agents:spawn", json={"spawns": [{}]}),
        unavailable_leader(http),
    ]
    errors = [body["error"] for body in (*map(httpx.Response.json, responses), time_out(http.base_url))]
    assert sum(len(parse_error(error).details) for error in errors) >= 5

    # The server's own table says which kinds there are. A redirect comes only from a cluster.
    table = re.findall(r'= \{([45]\d\d), "(\w+)"\}', Path("service/protocol/reply.c").read_text())
    assert {(str(error["code"]), error["status"]) for error in errors} == set(table)


def test_the_errors_in_a_batch_parse(client):
    steps = client.call("POST", "/v1/worlds:batchStep", {"steps": [{"id": "nobody"}, {"id": "w", "expectedTick": 5}]})
    assert [len(parse_error(step["error"]).details) for step in steps["steps"]] == [0, 1]


def test_the_gateways_own_errors_parse():
    bodies = re.findall(r"""'(\{"error".*\})\\n'""", Path("deploy/gateway/nginx.conf").read_text())
    assert {parse_error(json.loads(body)["error"]).code for body in bodies} >= {413, 503}


def parse_operation(sent):
    """Parses strictly, but for the members that Muster has besides an Operation's."""
    known = {key: sent[key] for key in sent.keys() - {"id", "progress", "result"}}
    if "error" in known:
        parse_error(known["error"])
        known["error"] = {key: value for key, value in known["error"].items() if key != "status"}
    operation = json_format.ParseDict(known, Operation())
    assert json_format.ParseDict(sent, Operation(), ignore_unknown_fields=True) == operation
    return operation


def unpack(packed):
    struct = Struct()
    assert packed.Unpack(struct)
    return json_format.MessageToDict(struct)


def test_a_matchup_is_an_operation(client, http):
    scenario = json.loads(Path("tests/scenarios/duel.json").read_text())
    operation = parse_operation(client.call("POST", "/v1/matchups", {"scenario": scenario, "runs": 3}))
    assert not operation.done and operation.WhichOneof("result") is None
    while not operation.done:
        time.sleep(0.01)
        sent = http.get(f"/v1/{operation.name}").json()
        operation = parse_operation(sent)
    assert unpack(operation.response) == sent["result"]
    assert unpack(operation.metadata) == {"progress": 1}


def test_a_cancelled_matchup_has_an_error(client):
    name = client.call("POST", "/v1/matchups", ENDLESS)["name"]
    cancelled = parse_operation(client.call("POST", f"/v1/{name}:cancel"))
    assert cancelled.done and cancelled.WhichOneof("result") == "error"
    assert [parse_operation(listed) for listed in client.matchups()] == [cancelled]
