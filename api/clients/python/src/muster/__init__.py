"""A client for Muster, the mass-battle service.

The environments for learning are in `muster.multi_agent` and `muster.adapters`, and those for one controller in
`muster.env`.
"""

from . import maps, multi_agent
from .client import Client, Matchup
from .errors import ApiError, MusterError, UnreachableError
from .scene import Scene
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
    "Scene",
    "StepReply",
    "UnreachableError",
    "World",
    "local_server",
    "maps",
    "multi_agent",
]
