"""A WebSocket load test, written by wirebench. It replays frames.ndjson, which is captured data.

    pip install locust websocket-client
    locust --host ws://127.0.0.1:9000/

Locust rounds times to whole units, so they are reported in microseconds, though its columns say ms.
"""

# Locust, gevent and websocket-client are only partly typed.
# mypy: allow-untyped-calls, disable-error-code="import-untyped"

import base64
import itertools
import json
import random
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections import defaultdict, deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import gevent
from locust import User, constant, events, task
from websocket import (
    ABNF,
    WebSocket,
    WebSocketBadStatusException,
    WebSocketException,
    create_connection,
)

TIMEOUT_SECONDS = 10
PING_SECONDS = 1

CONNECT = "connect (us)"
ROUND_TRIP = "round trip (us)"
PING = "ping (us)"


class Frame(NamedTuple):
    opcode: int
    payload: bytes
    pause_seconds: float


def read_sessions() -> list[list[Frame]]:
    """Gives the frames of each captured socket."""
    sessions: defaultdict[int, list[Frame]] = defaultdict(list)
    with Path(__file__).with_name("frames.ndjson").open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if "text" in row:
                opcode, payload = ABNF.OPCODE_TEXT, row["text"].encode()
            else:
                opcode, payload = ABNF.OPCODE_BINARY, base64.b64decode(row["base64"])
            sessions[row["socket"]].append(Frame(opcode, payload, row["pauseMs"] / 1000))
    return list(sessions.values())


SESSIONS = itertools.cycle(read_sessions())


def rate(text: str) -> float:
    if not float(text) >= 0:
        raise ArgumentTypeError("must be a number, 0 or more")
    return float(text)


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--message-rate", type=rate, default=0.0, help="Per second per user; 0 is as recorded")
    add("--expect-replies", action="store_true", help="The server answers each message, in order")
    add("--header", action="append", default=[], help='Send "Name: value" with the handshake')
    add("--protocol", action="append", default=[], help="Offer this subprotocol")


events.init_command_line_parser.add_listener(add_options)


class ReplayUser(User):
    """Holds a socket and replays a session on it. After a failure it connects again."""

    wait_time = constant(1)

    @task
    def hold_socket(self) -> None:
        self.options = self.environment.parsed_options
        # When each unanswered frame was sent, by the measure and the payload that will answer it.
        self.waiting: defaultdict[tuple[str, bytes], deque[float]] = defaultdict(deque)
        started = time.perf_counter()
        try:
            socket = create_connection(
                self.host or "",
                timeout=TIMEOUT_SECONDS,
                header=self.options.header,
                subprotocols=self.options.protocol,
                # Validation in Python is ten times slower than the rest of the work on large text.
                skip_utf8_validation=True,
            )
        except WebSocketBadStatusException as error:
            return self.report(CONNECT, error=ConnectionError(f"status {error.status_code}"))
        except (OSError, ValueError, WebSocketException) as error:
            return self.report(CONNECT, error=error)
        self.report(CONNECT, since=started)

        socket.settimeout(None)
        jobs = [
            gevent.spawn(until_failure, job, socket) for job in (self.read, self.send, self.ping)
        ]
        try:
            [ended] = gevent.wait(jobs, count=1)
            self.report("connection", error=ended.get())
        finally:
            gevent.killall(jobs)
            # A server that has stopped reading must not keep the user from ending.
            socket.settimeout(1)
            socket.close(timeout=0)
            socket.shutdown()

    def send(self, socket: WebSocket) -> None:
        """Keeps to the schedule whatever the server does, as independent clients would."""
        fixed_pause = self.options.message_rate and 1 / self.options.message_rate
        # Locust starts users in batches, which would otherwise send in step.
        due = time.perf_counter() + random.uniform(0, min(1, fixed_pause or 1))
        session = next(SESSIONS)
        for index in itertools.count():
            opcode, payload, pause_seconds = session[index % len(session)]
            gevent.sleep(max(0, due - time.perf_counter()))
            self.waiting[self.reply_key(payload)].append(time.perf_counter())
            socket.send(payload, opcode)
            self.report("sent", size=len(payload))
            due += fixed_pause or pause_seconds

    def read(self, socket: WebSocket) -> None:
        while True:
            opcode, payload = socket.recv_data(control_frame=True)
            if opcode == ABNF.OPCODE_CLOSE:
                code = int.from_bytes(payload[:2], "big") or "none"
                raise ConnectionError(f"the server closed the socket, with code {code}")
            if opcode == ABNF.OPCODE_PING:
                continue
            key = (PING, payload) if opcode == ABNF.OPCODE_PONG else self.reply_key(payload)
            if sent_times := self.waiting.get(key):
                self.report(key[0], since=sent_times.popleft(), size=len(payload))
            elif opcode != ABNF.OPCODE_PONG:
                self.report("received", size=len(payload))
            # A socket that always has data would otherwise starve the other users.
            gevent.sleep(0)

    def ping(self, socket: WebSocket) -> None:
        """Every server answers a ping, so this shows its delay even if it echoes nothing."""
        for number in itertools.count():
            gevent.sleep(PING_SECONDS)
            payload = str(number).encode()
            self.waiting[PING, payload].append(time.perf_counter())
            with gevent.Timeout(TIMEOUT_SECONDS, TimeoutError("the server has stopped reading")):
                socket.ping(payload)
            self.expire()

    def expire(self) -> None:
        """Forgets the frames that have waited too long, and fails if one was owed an answer."""
        oldest = time.perf_counter() - TIMEOUT_SECONDS
        for key, sent_times in list(self.waiting.items()):
            while sent_times and sent_times[0] < oldest:
                if key[0] == PING or self.options.expect_replies:
                    raise TimeoutError(f"{key[0]}: no answer in {TIMEOUT_SECONDS} s")
                sent_times.popleft()
            if not sent_times:
                del self.waiting[key]

    def reply_key(self, payload: bytes) -> tuple[str, bytes]:
        """Unless every message gets a reply, only an echo can be matched with its message."""
        return ROUND_TRIP, b"" if self.options.expect_replies else payload

    def report(
        self, name: str, since: float | None = None, size: int = 0, error: Exception | None = None
    ) -> None:
        self.environment.events.request.fire(
            request_type="WS",
            name=name,
            response_time=None if since is None else (time.perf_counter() - since) * 1e6,
            response_length=size,
            exception=error,
        )


def until_failure(job: Callable[[WebSocket], None], socket: WebSocket) -> Exception | None:
    """Returns a socket's error, since gevent prints a stack for one that is raised."""
    try:
        job(socket)
    except (OSError, WebSocketException) as error:
        return error
    return None
