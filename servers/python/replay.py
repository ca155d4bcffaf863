"""Sends the loaded messages to the open connections, each at its time."""

import asyncio
import struct
import time
from pathlib import Path
from typing import Any

from websockets.asyncio.server import ServerConnection, broadcast

from formats import Codec, Request
from parent import tell_parent

ENTRY = struct.Struct("<4I")
EVERY_CONNECTION = 0xFFFF_FFFF
HEARTBEAT_SECONDS = 1


def encode(codec: Codec, values: list[Any], first: int, count: int) -> bytes:
    if count == 1:
        return codec.encode(values[first % len(values)])
    return b"\n".join(codec.encode(values[at % len(values)]) for at in range(first, first + count))


async def replay(
    request: Request, codec: Codec, values: list[Any], sockets: list[ServerConnection]
) -> None:
    entries = list(ENTRY.iter_unpack(Path(request["schedulePath"]).read_bytes()))
    dry = request.get("dry")
    began = last_heartbeat = time.monotonic()
    reached_ms = 0
    for due_ms, connection, first, count in entries:
        now = time.monotonic()
        if now - last_heartbeat > HEARTBEAT_SECONDS:
            last_heartbeat = now
            tell_parent(type="heartbeat")
        if due_ms > reached_ms:
            reached_ms = due_ms
            # Even when it is late, so that uploads and ticks get their turn.
            await asyncio.sleep(began + due_ms / 1000 - now)
        if dry:
            continue
        data = encode(codec, values, first, count)
        if connection == EVERY_CONNECTION:
            broadcast(sockets, data, text=codec.text)
        else:
            await sockets[connection].send(data, text=codec.text)
