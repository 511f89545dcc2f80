"""What an operator would try on any deployment."""

import json

import httpx
from engine import wait_until
from images import HERE

SKIRMISH = json.loads((HERE.parent / "scenarios/skirmish.json").read_text())


def connect(host, token=None, port=8080):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=f"http://{host.address}:{port}", headers=headers, timeout=60)


def answer(client, path, **query):
    """The reply if it is a 200, and otherwise None."""
    try:
        reply = client.get(path, params=query, timeout=10)
    except httpx.TransportError:
        return None
    return reply if reply.status_code == 200 else None


def post(client, path, body):
    reply = client.post(path, json=body)
    assert reply.is_success, reply.text
    return reply.json()


def assert_serves_dashboard(client):
    assert "assets/dashboard.js" in client.get("/").text
    script = client.get("/assets/dashboard.js")
    assert "javascript" in script.headers["Content-Type"]
    assert len(script.content) > 100_000


def fight(client, name):
    """Runs a battle to its end, reads a death from its stream, and returns the world."""
    post(client, "/v1/worlds", {**SKIRMISH, "id": name, "durable": True})
    world = post(client, f"/v1/worlds/{name}:step", {"untilOutcome": True})["world"]
    assert world["outcome"]
    with client.stream("GET", f"/v1/worlds/{name}/events?types=death&fromTick=0") as stream:
        assert any(line.strip() == "event: death" for line in stream.iter_lines())
    return world


def wait_until_kept(client, world):
    kept = wait_until(lambda: answer(client, f"/v1/worlds/{world['id']}"), f"{world['id']} is back").json()
    assert (kept["tick"], kept["outcome"]) == (world["tick"], world["outcome"])


def query(prometheus, expression):
    reply = answer(connect(prometheus, port=9090), "/api/v1/query", query=expression)
    return reply.json()["data"]["result"] if reply else []


def wait_until_scraped(prometheus, instances):
    def scraped():
        return {sample["metric"]["instance"] for sample in query(prometheus, "up == 1")}

    prometheus.wait_until(lambda: scraped() == instances, f"{instances} are scraped")
