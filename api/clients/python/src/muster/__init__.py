"""A client for Muster, the mass-battle service. The Gymnasium environments are in `muster.env`."""

from .client import Client, Matchup
from .errors import ApiError, MusterError, UnreachableError
from .server import local_server
from .steps import Observation, StepReply
from .transport import Json
from .world import World

__all__ = [
    "ApiError",
    "Client",
    "Json",
    "Matchup",
    "MusterError",
    "Observation",
    "StepReply",
    "UnreachableError",
    "World",
    "local_server",
]
