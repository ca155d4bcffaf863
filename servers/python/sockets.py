"""The WebSocket server."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import websockets
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory
from websockets.frames import CloseCode

from formats import Codec

MAX_MESSAGE_BYTES = 16 * 1024 * 1024
COMPRESSION = ["takeover", "stateless"]

Handler = Callable[[ServerConnection], Awaitable[None]]

# A connection that waits for its turn is idle, not dead, so there are no pings.
serve = partial(websockets.serve, max_size=MAX_MESSAGE_BYTES, ping_interval=None, backlog=4096)


@dataclass
class Traffic:
    frames: int = 0
    binary_bytes: int = 0


async def echo(traffic: Traffic, socket: ServerConnection) -> None:
    with suppress(ConnectionClosed):
        async for data in socket:
            traffic.frames += 1
            if isinstance(data, bytes):
                traffic.binary_bytes += len(data)
            await socket.send(data)


async def decode(codec: Codec, traffic: Traffic, socket: ServerConnection, *, reply: bool) -> None:
    """Decodes each message and, with `reply`, sends it back encoded anew."""
    with suppress(ConnectionClosed):
        while True:
            # Text stays bytes in both directions, so that only the codec pays for UTF-8.
            data = await socket.recv(decode=False)
            traffic.frames += 1
            if not codec.text:
                traffic.binary_bytes += len(data)
            try:
                value = codec.decode(data)
                answer = codec.encode(value) if reply else None
            except Exception:
                return await socket.close(CloseCode.INVALID_DATA, "undecodable frame")
            if answer is not None:
                await socket.send(answer, text=codec.text)


async def listen(handler: Handler, compression: str | None) -> int:
    """Gives the port. The advice prints these regions, so they keep to three short lines."""
    host, port = "127.0.0.1", 0
    if compression == "takeover":
        # region takeover
        server = await serve(handler, host, port, compression="deflate")
        # endregion
    elif compression == "stateless":
        # The window and the memory level are those of the library's default.
        # fmt: off
        # region stateless
        deflate = ServerPerMessageDeflateFactory(server_no_context_takeover=True,
            server_max_window_bits=12, compress_settings={"memLevel": 5})
        server = await serve(handler, host, port, extensions=[deflate])
        # endregion
        # fmt: on
    else:
        # region off
        server = await serve(handler, host, port, compression=None)
        # endregion
    return int(next(iter(server.sockets)).getsockname()[1])
