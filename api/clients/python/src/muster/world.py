"""One world on a server."""

from collections.abc import Generator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from numpy.typing import ArrayLike

from .scene import Scene
from .steps import Observation, StepReply, read_npy, step_body
from .stream import stream_events
from .transport import Json, Transport


def _given(**values: object) -> Json:
    return {key: value for key, value in values.items() if value is not None}


class World:
    """Holds only the world's id: each method asks the server. A `with` block deletes the world at its end."""

    def __init__(self, transport: Transport, world_id: str) -> None:
        self.id = world_id
        self.path = f"/v1/worlds/{quote(world_id, safe='')}"
        self._transport = transport

    def __repr__(self) -> str:
        return f"World({self.id!r})"

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *_: object) -> None:
        self.delete()

    def get(self) -> Json:
        """Its tick, teams, outcome and so on."""
        return self._transport.call("GET", self.path)

    def update(self, changes: Mapping[str, Any], *, update_mask: Sequence[str] | None = None) -> Json:
        """Changes its `speed`, `description` or `archetypes`, or else just the paths in `update_mask`."""
        return self._transport.call("PATCH", self.path, changes, updateMask=update_mask)

    def scenario(self) -> Json:
        """With the defaults filled in."""
        return self._transport.call("GET", f"{self.path}/scenario")

    def terrain(self, *, tick: int | None = None) -> Json:
        """Its shapes and its map, with all edits up to now or up to that tick."""
        return self._transport.call("GET", f"{self.path}/terrain", tick=tick)

    def edit_terrain(
        self,
        *,
        add: Mapping[str, Any] | None = None,
        remove: Mapping[str, Any] | None = None,
        cells: Sequence[Mapping[str, Any]] | None = None,
    ) -> Json:
        """`add` and `remove` take `obstacles` and `pits`. Each of `cells` has a `column`, a `row` and `rows`."""
        return self._transport.call("POST", f"{self.path}/terrain:edit", _given(add=add, remove=remove, cells=cells))

    def hash(self) -> str:
        return str(self._transport.call("GET", f"{self.path}/hash")["hash"])

    def observe(
        self, *, view_team: int | None = None, fields: Sequence[str] | None = None, tick: int | None = None
    ) -> Observation:
        query = {"format": "NPY", "viewTeam": view_team, "fields": fields, "tick": tick}
        return read_npy(self._transport.send("GET", f"{self.path}/observation", None, **query).content)

    def report(self, *, tick: int | None = None) -> Json:
        """What has happened so far, by team and archetype."""
        return self._transport.call("GET", f"{self.path}/report", tick=tick)

    def step(
        self,
        ticks: int | None = None,
        *,
        orders: Sequence[Mapping[str, Any]] | None = None,
        order_columns: Mapping[str, ArrayLike] | None = None,
        powers: Sequence[Mapping[str, Any]] | None = None,
        observe: bool | Mapping[str, Any] = False,
        events: bool | Mapping[str, Any] = False,
        until_outcome: bool = False,
        expected_tick: int | None = None,
    ) -> StepReply:
        """Gives the orders, runs the ticks, and returns what was asked for. A seat's step waits for the others'."""
        step = {
            "ticks": ticks,
            "orders": orders,
            "orderColumns": order_columns,
            "powers": powers,
            "observe": observe,
            "events": events,
            "untilOutcome": until_outcome,
            "expectedTick": expected_tick,
        }
        return StepReply.read(self._transport.call("POST", f"{self.path}:step", step_body(step)))

    def command(self, *orders: Mapping[str, Any]) -> Json:
        """Gives orders without a step, as a running world needs."""
        return self._transport.call("POST", f"{self.path}/agents:command", {"orders": orders})

    def spawn(self, *spawns: Mapping[str, Any]) -> Json:
        return self._transport.call("POST", f"{self.path}/agents:spawn", {"spawns": spawns})

    def query(self, select: Mapping[str, Any], *, source_id: int | None = None) -> list[int]:
        """The ids of the living agents that the selector picks."""
        body = _given(select=select, sourceId=source_id)
        return list(self._transport.call("POST", f"{self.path}/agents:query", body)["agents"])

    def apply(self, select: Mapping[str, Any], *effects: Mapping[str, Any], source_id: int | None = None) -> Json:
        """The effects land on those whom the selector picks now, in the next tick."""
        body = _given(select=select, effects=effects, sourceId=source_id)
        return self._transport.call("POST", f"{self.path}/agents:apply", body)

    def agent(self, unique_id: int) -> Json:
        """All that is known of one agent, with its shield, energy, statuses and cooldowns where it has them."""
        return self._transport.call("GET", f"{self.path}/agents/{unique_id}")

    def use_power(self, name: str, at: Sequence[float] | None = None, *, team: int | None = None) -> Json:
        """Returns the World. A refusal raises ApiError, and costs nothing."""
        return self._transport.call("POST", f"{self.path}/powers/{quote(name, safe='')}:use", _given(at=at, team=team))

    def declare_outcome(self, winner: int | None) -> Json:
        """Ends the game, with None as a draw."""
        return self._transport.call("POST", f"{self.path}:declareOutcome", {"winner": winner})

    def run(self) -> Json:
        return self._transport.call("POST", f"{self.path}:run")

    def pause(self) -> Json:
        return self._transport.call("POST", f"{self.path}:pause")

    def reset(self, seed: int | None = None, *, rules: int | None = None) -> Json:
        return self._transport.call("POST", f"{self.path}:reset", _given(seed=seed, rules=rules))

    def fork(self, *, tick: int | None = None, seed: int | None = None, rules: int | None = None) -> "World":
        forked = self._transport.call("POST", f"{self.path}:fork", _given(tick=tick, seed=seed, rules=rules))
        return World(self._transport, forked["id"])

    def create_token(self, *, seat: str | None = None) -> Json:
        """Its `token` plays that seat, or else reads the world: give it to `Client(url, token=...)`."""
        return self._transport.call("POST", f"{self.path}/tokens", {"role": "SEAT" if seat else "VIEWER", "seat": seat})

    def delete_token(self, token_id: str) -> None:
        self._transport.send("DELETE", f"{self.path}/tokens/{quote(token_id, safe='')}")

    def replay(self) -> bytes:
        """The file that `muster replay` reads."""
        return self._transport.send("GET", f"{self.path}/replay").content

    def delete(self) -> None:
        self._transport.send("DELETE", self.path)

    def events(self, **parameters: Any) -> Generator[Json, None, None]:
        """Takes the stream's parameters, such as `types=["death"]` and `from_tick=0`.

        It connects when it is first read, gives `hello`, and resumes by itself with nothing lost or repeated.
        """
        return stream_events(self._transport, f"{self.path}/events", parameters)

    def scenes(self, frames: int = 2, **parameters: Any) -> Generator[Scene, None, None]:
        """Gives the same scene after each frame. It takes the stream's parameters, such as `area` and `from_tick`."""
        scene = Scene()
        for message in self.events(frames=frames, frame_version=2, **{"types": ["outcome"]} | parameters):
            if scene.apply(message):
                yield scene
