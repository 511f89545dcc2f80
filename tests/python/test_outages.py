"""Retries and streams, through a relay that cuts connections."""

import socket
import socketserver
import threading
from contextlib import ExitStack, contextmanager, suppress

import httpx
import pytest

import muster

TOKEN = "secret"


def copy(source, sink, most_bytes):
    with suppress(OSError):
        while chunk := source.recv(65536):
            sink.sendall(chunk[:most_bytes])
            most_bytes -= len(chunk)
            if most_bytes <= 0:
                break
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


@contextmanager
def relay(url, allowances):
    """Gives a client whose n-th connection is cut after the n-th of these numbers of bytes has come back."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", httpx.URL(url).port)) as server:
                threading.Thread(target=copy, args=(self.request, server, 10**9), daemon=True).start()
                copy(server, self.request, allowances.pop(0) if allowances else 10**9)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        try:
            with muster.Client(f"http://127.0.0.1:{listener.server_address[1]}", token=TOKEN) as client:
                yield client
        finally:
            listener.shutdown()


@pytest.fixture
def client():
    with ExitStack() as stack:
        url = stack.enter_context(muster.local_server("--token", TOKEN)).url
        yield stack.enter_context(muster.Client(url, token=TOKEN))


def test_a_change_whose_reply_is_lost_is_applied_once(client, duel):
    with relay(client.url, [0, 20]) as flaky:
        world_id = flaky.create_world(duel).id
    with relay(client.url, [0, 200]) as flaky:
        assert flaky.world(world_id).step(5).world["tick"] == 5
    assert [world["tick"] for world in client.worlds()] == [5]
    with relay(client.url, [0]) as flaky:
        flaky.world(world_id).delete()
    assert client.worlds() == []


def test_a_stream_resumes_with_nothing_lost_or_repeated(client, duel):
    world = client.create_world(duel)
    world.step(150)
    whole = list(world.events(from_tick=0, to_tick=150))
    allowances = [0, 1500, 2001, 100, 3333, 1777]
    with relay(client.url, allowances) as flaky:
        assert list(flaky.world(world.id).events(from_tick=0, to_tick=150)) == whole
    assert not allowances
    assert [whole[0]["type"], whole[-1]["type"]] == ["hello", "end"]
