"""Other libraries' interfaces to a MultiAgentEnv. Each module needs only its own library.

Each takes a map's name or a scenario, and the options of a MultiAgentEnv. Without a `client` it starts a server of its
own, as `muster.local_server` does.
"""

import os
import weakref
from contextlib import ExitStack
from typing import Any

from .. import maps
from ..client import Client, Scenario
from ..multi_agent import MultiAgentEnv
from ..server import local_server
from ..transport import Json


def _close_if_owner(stack: ExitStack, process_id: int) -> None:
    if process_id == os.getpid():
        stack.close()


class OwnedEnv(MultiAgentEnv):
    """An env that stops its server when it is closed or collected, if it started one."""

    def __init__(self, scenario: Scenario, client: Client | None, options: Json, **fixed: Any) -> None:
        """`fixed` are the options that the adapter decides."""
        for key, value in fixed.items():
            if options.get(key, value) != value:
                raise ValueError(f"{key} is {value!r} in this adapter; leave it out")
        is_name = isinstance(scenario, str) and not scenario.endswith(".json") and not os.path.exists(scenario)
        settings = maps.load(str(scenario)) if is_name else scenario
        with ExitStack() as stack:
            super().__init__(client or stack.enter_context(local_server()), settings, **options | fixed)
            self._stop_server = weakref.finalize(self, _close_if_owner, stack.pop_all(), os.getpid())

    def close(self) -> None:
        super().close()
        self._stop_server()
