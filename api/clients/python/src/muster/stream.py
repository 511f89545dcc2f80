"""A world's Server-Sent Events, as one stream that outlasts its connections."""

import json
from collections.abc import Generator, Iterable, Iterator, Mapping
from typing import Any

import httpx

from .errors import MusterError, error_of
from .transport import CONNECT_SECONDS, PASSING_FAILURES, PASSING_STATUSES, Backoff, Json, Transport, to_query

# A live server sends something at least every 15 s.
TIMEOUT = httpx.Timeout(45.0, connect=CONNECT_SECONDS)


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """httpx's own would also break at separators that JSON allows in a text, and give a line that was cut short."""
    parts: list[bytes] = []
    for chunk in chunks:
        *ended, rest = chunk.split(b"\n")
        for part in ended:
            yield b"".join([*parts, part]).removesuffix(b"\r")
            parts.clear()
        parts.append(rest)


def _messages(chunks: Iterable[bytes]) -> Iterator[tuple[str, Json]]:
    """The id and data of each whole message."""
    fields: dict[bytes, bytes] = {}
    for line in _lines(chunks):
        if line:
            name, _, value = line.partition(b":")
            fields[name] = value.removeprefix(b" ")
            continue
        if b"data" in fields:
            yield fields.get(b"id", b"").decode(), json.loads(fields[b"data"])
        fields = {}


def stream_events(transport: Transport, path: str, parameters: Mapping[str, Any]) -> Generator[Json, None, None]:
    """Each message once, from one `hello` to `end`."""
    query = to_query(parameters)
    headers: dict[str, str] = {}
    has_greeted = False
    backoff = Backoff(transport.retry_seconds)
    while True:
        failure: MusterError = transport.unreachable("the stream was closed")
        try:
            with transport.http.stream("GET", path, params=query, headers=headers, timeout=TIMEOUT) as response:
                if response.status_code == 204:
                    return
                if not response.is_success:
                    response.read()
                    failure = error_of(response)
                    if response.status_code not in PASSING_STATUSES:
                        raise failure
                for event_id, event in _messages(response.iter_bytes() if response.is_success else ()):
                    backoff = Backoff(transport.retry_seconds)
                    if event_id:
                        headers["Last-Event-ID"] = event_id
                    if event["type"] != "hello" or not has_greeted:
                        yield event
                    has_greeted = True
                    if event["type"] == "end":
                        return
        except PASSING_FAILURES as cause:
            failure = transport.unreachable(cause)
        backoff.wait_or_raise(failure)
