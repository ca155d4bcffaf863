"""The WebSocket server."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory
from websockets.frames import CloseCode

from formats import Codec

MAX_MESSAGE_BYTES = 16 * 1024 * 1024

# The library's own default has a window of 4 KiB, where every other server has 32 KiB.
COMPRESSION: dict[str, dict[str, bool]] = {
    "takeover": {},
    "stateless": {"server_no_context_takeover": True, "client_no_context_takeover": True},
}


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


async def reencode(codec: Codec, traffic: Traffic, socket: ServerConnection) -> None:
    with suppress(ConnectionClosed):
        while True:
            # Text stays bytes in both directions, so that only the codec pays for UTF-8.
            data = await socket.recv(decode=False)
            traffic.frames += 1
            if not codec.text:
                traffic.binary_bytes += len(data)
            try:
                answer = codec.encode(codec.decode(data))
            except Exception:
                return await socket.close(CloseCode.INVALID_DATA, "undecodable frame")
            await socket.send(answer, text=codec.text)


async def listen(codec: Codec | None, compression: str | None, traffic: Traffic) -> int:
    """Echoes where there is no codec, and gives the port."""
    options = COMPRESSION[compression] if compression else None
    server = await serve(
        partial(reencode, codec, traffic) if codec else partial(echo, traffic),
        "127.0.0.1",
        0,
        compression=None,
        extensions=None if options is None else [ServerPerMessageDeflateFactory(**options)],  # type: ignore[arg-type]
        max_size=MAX_MESSAGE_BYTES,
        # A connection that waits for its turn is idle, not dead.
        ping_interval=None,
        backlog=4096,
    )
    port: int = next(iter(server.sockets)).getsockname()[1]
    return port


def describe_setting(compression: str) -> str:
    options = ", ".join(f"{name}={value}" for name, value in COMPRESSION[compression].items())
    return f"serve(…, extensions=[ServerPerMessageDeflateFactory({options})])"
