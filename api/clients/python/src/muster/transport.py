"""Requests that are safe to send again, and sending them again."""

import json
import os
import socket
import time
import uuid
from collections.abc import Mapping
from typing import Any

import httpx
import numpy as np

from .errors import MusterError, UnreachableError, error_of

Json = dict[str, Any]

PASSING_STATUSES = (502, 503, 504)
PASSING_FAILURES = (httpx.NetworkError, httpx.TimeoutException, httpx.RemoteProtocolError)
CONNECT_SECONDS = 10.0


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and np.isnan(value).any():
        return np.where(np.isnan(value), np.array(None), value).tolist()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")


def _send_without_delay(event: str, details: Mapping[str, Any]) -> None:
    """httpx writes a body apart from its headers, and older versions leave it to wait 40 ms for their receipt."""
    if event == "connection.connect_tcp.complete":
        details["return_value"].get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def to_query(parameters: Mapping[str, Any]) -> dict[str, str]:
    """Lists become comma lists, and None is left out."""
    return {key: ",".join(map(str, np.ravel(value))) for key, value in parameters.items() if value is not None}


def fold_key(key: str) -> str:
    """The server matches keys in any letter case and with any underscores."""
    return key.replace("_", "").lower()


def read_scenario(scenario: Mapping[str, Any] | str | os.PathLike[str]) -> Json:
    """A copy of a scenario, or the one in a file."""
    if isinstance(scenario, Mapping):
        return dict(scenario)
    with open(scenario, "rb") as file:
        return dict(json.load(file))


class Backoff:
    """Ever longer waits, for a limited time from the first failure."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._deadline: float | None = None
        self._delay_seconds = 0.02

    def wait_or_raise(self, failure: MusterError) -> None:
        if self._deadline is None:
            self._deadline = time.monotonic() + self._seconds
        seconds_left = self._deadline - time.monotonic()
        if seconds_left <= 0:
            raise failure
        time.sleep(min(self._delay_seconds, seconds_left))
        self._delay_seconds = min(2 * self._delay_seconds, 2.0)


class Transport:
    """The connections to one server. A copy, and a process that was forked, opens its own."""

    def __init__(self, url: str, token: str | None, retry_seconds: float) -> None:
        self.url = url
        self.token = token
        self.retry_seconds = retry_seconds
        self._connect()

    def __reduce__(self) -> tuple[type["Transport"], tuple[str, str | None, float]]:
        return Transport, (self.url, self.token, self.retry_seconds)

    def _connect(self) -> None:
        self._process_id = os.getpid()
        is_local = httpx.URL(self.url).host in ("127.0.0.1", "localhost", "::1")
        headers = {"Accept-Encoding": "identity" if is_local else "gzip"}  # On one machine, gzip only costs time.
        self._http = httpx.Client(
            base_url=self.url,
            headers=headers | ({"Authorization": f"Bearer {self.token}"} if self.token else {}),
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),  # A step takes as long as its ticks do.
            trust_env=not is_local,  # No proxy can reach those.
        )

    @property
    def http(self) -> httpx.Client:
        if self._process_id != os.getpid():
            self._connect()
        return self._http

    def unreachable(self, reason: object) -> UnreachableError:
        return UnreachableError(f"no answer from {self.url} ({reason}); is `muster serve` running there?")

    def send(self, method: str, path: str, body: Mapping[str, Any] | None = None, **query: Any) -> httpx.Response:
        """Every try of a change has the same requestId, so the server applies it once."""
        content = None if body is None else json.dumps(body, default=_plain, separators=(",", ":"))
        keys = {fold_key(key) for key in (*(body or ()), *query)}
        if method in ("POST", "PATCH") and "requestid" not in keys:
            query["requestId"] = uuid.uuid4().hex
        backoff = Backoff(self.retry_seconds)
        is_retry = False
        while True:
            try:
                response = self.http.request(
                    method, path, content=content, params=to_query(query), extensions={"trace": _send_without_delay}
                )
            except PASSING_FAILURES as failure:
                backoff.wait_or_raise(self.unreachable(failure))
            else:
                was_deleted = is_retry and method == "DELETE" and response.status_code == 404
                if response.is_success or was_deleted:
                    return response
                if response.status_code not in PASSING_STATUSES:
                    raise error_of(response)
                backoff.wait_or_raise(error_of(response))
            is_retry = True

    def call(self, method: str, path: str, body: Mapping[str, Any] | None = None, **query: Any) -> Json:
        reply: Json = self.send(method, path, body, **query).json()
        return reply
