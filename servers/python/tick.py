"""Holds a connection's writes for a time, and sends them in one."""

# The advice prints the region, so it has no blank line and no comment for a tool.
# mypy: disable-error-code="method-assign, var-annotated"
# fmt: off

from websockets.asyncio.server import ServerConnection


def hold_writes(socket: ServerConnection, tick_ms: float) -> None:
    """Frames wait in the protocol's own queue, which `send_data` would empty one by one."""
    # region tick
    # First in each connection's handler, on websockets 14 or newer:
    send, timers = socket.send_data, []
    def flush() -> None:
        timers.clear()
        if data := b"".join(socket.protocol.data_to_send()):
            socket.transport.write(data)
    def hold() -> None:
        if socket.state.name != "OPEN":
            send()
        elif socket.protocol.writes and not timers:
            timers.append(socket.loop.call_later(tick_ms / 1000, flush))
    socket.send_data = hold
    # endregion
