"""Requests whose bodies and replies are raw bytes.

They use the standard library's client, which reads a reply straight into an array. For a batch of a megabyte that takes
a tenth of the time that httpx does.
"""

import http.client
import itertools
import os
import uuid
from urllib.parse import urlsplit

import httpx
import numpy as np
from numpy.typing import NDArray

from .errors import MusterError, error_of
from .transport import CONNECT_SECONDS, PASSING_STATUSES, Backoff, Transport


class BinaryConnection:
    """One connection, for one thread. It retries as a Transport does, and a copy or a forked process opens its own."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._open()

    def __reduce__(self) -> tuple[type["BinaryConnection"], tuple[Transport]]:
        return BinaryConnection, (self._transport,)

    def _open(self) -> None:
        url = urlsplit(self._transport.url)
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        self._connection = kind(url.netloc, timeout=CONNECT_SECONDS)
        self._prefix = url.path.rstrip("/")
        self._process_id = os.getpid()
        self._request_ids = map(f"{uuid.uuid4().hex}-{{}}".format, itertools.count())

    def close(self) -> None:
        self._connection.close()

    def _try(self, target: str, body: bytes, media_type: str, size: int) -> NDArray[np.uint8] | httpx.Response:
        if not self._connection.sock:
            self._connection.connect()
            self._connection.sock.settimeout(None)  # A step takes as long as its ticks do.
        token = self._transport.token
        headers = {"Content-Type": media_type} | ({"Authorization": f"Bearer {token}"} if token else {})
        self._connection.request("POST", target, body, headers)
        response = self._connection.getresponse()
        if response.status != http.HTTPStatus.OK:
            return httpx.Response(response.status, content=response.read())
        reply = np.empty(size, np.uint8)
        if response.readinto(reply.data) != size or response.read():
            raise http.client.IncompleteRead(b"")
        return reply

    def post(self, path: str, body: bytes, media_type: str, size: int) -> NDArray[np.uint8]:
        """Returns the reply, which has `size` bytes."""
        if self._process_id != os.getpid():
            self._open()
        target = f"{self._prefix}{path}?requestId={next(self._request_ids)}"
        backoff = Backoff(self._transport.retry_seconds)
        while True:
            failure: MusterError
            try:
                reply = self._try(target, body, media_type, size)
            except (OSError, http.client.HTTPException) as reason:
                self.close()
                failure = self._transport.unreachable(reason)
            except BaseException:
                self.close()  # An interrupt leaves a reply unread.
                raise
            else:
                if not isinstance(reply, httpx.Response):
                    return reply
                failure = error_of(reply)
                if reply.status_code not in PASSING_STATUSES:
                    raise failure
            backoff.wait_or_raise(failure)
