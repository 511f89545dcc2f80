"""A server, and its matchups."""

import os
import time
from collections.abc import Mapping, Sequence
from typing import Any

from .errors import ApiError
from .steps import StepReply, step_body
from .transport import Json, Transport, read_scenario
from .world import World

Scenario = Mapping[str, Any] | str | os.PathLike[str]
"""A scenario, or the path of its file."""


class Matchup:
    """A scenario that the server is running over many seeds."""

    def __init__(self, transport: Transport, matchup_id: str) -> None:
        self.id = matchup_id
        self._transport = transport

    def get(self) -> Json:
        """Its `done` and `progress`."""
        return self._transport.call("GET", f"/v1/matchups/{self.id}")

    def cancel(self) -> Json:
        return self._transport.call("POST", f"/v1/matchups/{self.id}:cancel")

    def result(self) -> Json:
        """Waits for it. Raises ApiError if it failed or was cancelled."""
        while not (operation := self.get())["done"]:
            time.sleep(0.05)
        if "error" in operation:
            raise ApiError(operation["error"])
        return dict(operation["result"])


class Client:
    """A request that gets no answer, or a 502, 503 or 504, is sent again for `retry_seconds`, and applied once."""

    def __init__(
        self, url: str = "http://127.0.0.1:8080", *, token: str | None = None, retry_seconds: float = 10
    ) -> None:
        self.url = url
        self.transport = Transport(url, token, retry_seconds)

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.transport.http.close()

    def clone(self, *, retry_seconds: float) -> "Client":
        """Another client of the same server, which has connections of its own and outlives this one."""
        return Client(self.url, token=self.transport.token, retry_seconds=retry_seconds)

    def call(self, method: str, path: str, body: Mapping[str, Any] | None = None, **query: Any) -> Json:
        """Any route that answers in JSON, for those that have no method here."""
        return self.transport.call(method.upper(), path, body, **query)

    def create_world(self, scenario: Scenario, **changes: Any) -> World:
        """`changes` replace keys of the scenario, and are spelled as it spells them: `seed=7, maxTicks=600`."""
        return self.world(self.call("POST", "/v1/worlds", read_scenario(scenario) | changes)["id"])

    def world(self, world_id: str) -> World:
        return World(self.transport, world_id)

    def worlds(self) -> list[Json]:
        return self._list("worlds")

    def matchup(self, matchup_id: str) -> Matchup:
        return Matchup(self.transport, matchup_id)

    def matchups(self) -> list[Json]:
        """Those that are running or kept. In a cluster, it lacks those of a replica that does not answer."""
        return self._list("matchups")

    def _list(self, collection: str) -> list[Json]:
        page = self.call("GET", f"/v1/{collection}")
        items = list(page[collection])
        while "nextPageToken" in page:
            page = self.call("GET", f"/v1/{collection}", pageToken=page["nextPageToken"])
            items += page[collection]
        return items

    def try_batch_step(
        self, steps: Sequence[Mapping[str, Any]], *, auto_reset: bool = False
    ) -> list[StepReply | ApiError]:
        """Steps many worlds at once. Each step is `{"id": ...}` and the keys of a step's body."""
        body = {"steps": [step_body(step) for step in steps], "autoReset": auto_reset}
        replies = self.call("POST", "/v1/worlds:batchStep", body)["steps"]
        errors = (reply.get("reset", reply).get("error") for reply in replies)
        return [
            ApiError(error) if error else StepReply.read(reply) for reply, error in zip(replies, errors, strict=True)
        ]

    def batch_step(self, steps: Sequence[Mapping[str, Any]], *, auto_reset: bool = False) -> list[StepReply]:
        """The same, but raises the first error. The other steps have been applied all the same."""
        replies = []
        for reply in self.try_batch_step(steps, auto_reset=auto_reset):
            if isinstance(reply, ApiError):
                raise reply
            replies.append(reply)
        return replies

    def start_matchup_from(
        self, world: World, *, tick: int | None = None, runs: int | None = None, max_ticks: int | None = None
    ) -> Matchup:
        """Each run goes on from the world's present, or from that tick."""
        body = {"tick": tick, "runs": runs, "maxTicks": max_ticks}
        return self.matchup(self.call("POST", f"{world.path}:matchup", body)["id"])

    def start_matchup(
        self,
        scenario: Scenario,
        *,
        against: Scenario | None = None,
        runs: int | None = None,
        max_ticks: int | None = None,
    ) -> Matchup:
        body = {
            "scenario": read_scenario(scenario),
            "against": None if against is None else read_scenario(against),
            "runs": runs,
            "maxTicks": max_ticks,
        }
        return self.matchup(self.call("POST", "/v1/matchups", body)["id"])
