"""Observations as NumPy arrays, and what a step answers."""

import base64
import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .transport import Json

Observation: TypeAlias = NDArray[Any]
"""A structured array with a row for each living agent, by rising id: `observation["health"]` is a column."""


def read_npy(content: bytes) -> Observation:
    observation: Observation = np.load(io.BytesIO(content), allow_pickle=False)
    return observation


def step_body(step: Mapping[str, Any]) -> Json:
    """Has the observation, if one is asked for, come as NPY."""
    observe = step.get("observe")
    if isinstance(observe, Mapping):
        return {**step, "observe": {**observe, "format": "NPY"}}
    return {**step, "observe": {"format": "NPY"}} if observe else dict(step)


@dataclass(frozen=True)
class StepReply:
    """What was not asked for is empty."""

    world: Json
    observation: Observation
    results: list[Json]
    events: list[Json]
    next_event_id: str | None
    """When there were too many events: the `last_event_id` of a stream of the rest."""
    reset: "StepReply | None"
    """The world after an automatic reset."""
    late_seats: list[str] = field(default_factory=list)
    """For a seat: those that the step went on without."""
    powers: list[Json] = field(default_factory=list)
    """For each use of a power: whether it was `applied`, and if not a `message`."""
    stale_orders: bool = False
    """For a seat: it missed the turn before, so its orders came for a tick that was past."""

    @property
    def outcome(self) -> Json | None:
        outcome: Json | None = self.world["outcome"]
        return outcome

    @property
    def rejected(self) -> list[Json]:
        """The `uniqueId` and `reason` of each agent that could not follow its order."""
        return [rejection for result in self.results for rejection in result["rejected"]]

    @staticmethod
    def read(reply: Json) -> "StepReply":
        observed = reply.get("observation")
        return StepReply(
            world=reply["world"],
            observation=read_npy(base64.b64decode(observed["npy"])) if observed else np.empty(0),
            results=reply.get("results", []),
            events=reply.get("events", []),
            next_event_id=reply.get("nextEventId"),
            reset=StepReply.read(reply["reset"]) if "reset" in reply else None,
            late_seats=reply.get("lateSeats", []),
            powers=reply.get("powers", []),
            stale_orders=reply.get("staleOrders", False),
        )
