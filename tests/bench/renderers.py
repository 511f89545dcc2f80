"""Streams ten seconds of a battle to subscribers who discard it, and prints their bytes and the server's user CPU time.

Usage: renderers.py SCENARIO SUBSCRIBERS QUERY ENCODING. The kernel's time, which is the sockets', is left out.
"""

import json
import resource
import selectors
import socket
import sys
from urllib.parse import urlsplit

import muster

TICKS = 200
scenario, count, query, encoding = sys.argv[1:]
resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
with muster.local_server("--threads", "1") as client, selectors.DefaultSelector() as selector:
    world, url = client.create_world(scenario), urlsplit(client.url)
    request = (
        f"GET {world.path}/events?frames=2&toTick={TICKS}&{query} HTTP/1.1\r\n"
        f"Host: {url.netloc}\r\nConnection: close\r\n"
        f"Authorization: Bearer {client.transport.token}\r\nAccept-Encoding: {encoding}\r\n\r\n"
    )
    room, total = bytearray(1 << 20), 0
    for _ in range(int(count)):
        connection = socket.create_connection((url.hostname, url.port))
        connection.sendall(request.encode())
        total += connection.recv_into(room)
        selector.register(connection, selectors.EVENT_READ)

    def read(seconds):
        ready = selector.select(seconds)
        sizes = [
            key.fileobj.recv_into(room) or selector.unregister(key.fileobj).fileobj.close() or 0 for key, _ in ready
        ]
        return sum(sizes)

    for _ in range(TICKS // 2):
        world.step(2)
        while size := read(0.002):
            total += size
    while selector.get_map():
        total += read(1)
user_seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
print(json.dumps({"kbPerSecond": total / int(count) / (TICKS / 20) / 1000, "userMs": user_seconds * 1000}))
