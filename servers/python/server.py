"""A wirebench server in Python. docs/servers.md describes the requests that it answers."""

import asyncio
import gc
import json
import platform
import re
import resource
import struct
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from websockets.asyncio.server import ServerConnection

from formats import LIBRARIES, STAGES, Codec, Request, create_codec, version_of
from parent import tell_parent
from replay import replay
from sockets import COMPRESSION, Handler, Traffic, decode, echo, listen
from tick import hold_writes

PROTOCOL_VERSION = 1
LENGTH = struct.Struct("<I")

Answer = dict[str, Any]


def read_frames(path: str) -> Iterator[bytes]:
    with open(path, "rb") as file:
        while header := file.read(LENGTH.size):
            yield file.read(*LENGTH.unpack(header))


def memory_bytes() -> tuple[int, int]:
    """Resident memory, now and at its peak. macOS tells only the peak."""
    if sys.platform == "linux":
        kib = dict(re.findall(r"(VmRSS|VmHWM):\s+(\d+)", Path("/proc/self/status").read_text()))
        return int(kib["VmRSS"]) * 1024, int(kib["VmHWM"]) * 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak, peak


class Session:
    """Each method answers the request of its name."""

    codec: Codec

    def __init__(self) -> None:
        self.frames: list[bytes] = []
        self.values: list[Any] = []
        self.traffic = Traffic()
        self.sockets: list[ServerConnection] = []

    async def describe(self, _: Request) -> Answer:
        return {
            "protocol": PROTOCOL_VERSION,
            "version": platform.python_version(),
            "libraries": [
                {"format": name, "library": library, "version": version_of(library)}
                for name, library in LIBRARIES
            ],
            "stages": list(STAGES),
            "compression": COMPRESSION,
            "requests": ["replay"],
        }

    async def load(self, request: Request) -> Answer:
        self.codec = create_codec(request)
        self.frames = list(read_frames(request["framesPath"])) if "framesPath" in request else []
        self.values = [self.codec.decode(frame) for frame in self.frames]
        if "outputPath" in request:
            with open(request["outputPath"], "wb") as file:
                for frame in map(self.codec.encode, self.values):
                    file.write(LENGTH.pack(len(frame)) + frame)
        # A real server would not hold these values, so the collector is not made to visit them.
        gc.freeze()
        return {}

    async def time(self, request: Request) -> Answer:
        encoding = request["phase"] == "encode"
        run = self.codec.encode if encoding else self.codec.decode
        items = self.values if encoding else self.frames
        first = request["start"] % len(items)
        inputs = list(islice(cycle(items), first, first + request["count"]))
        began = time.perf_counter_ns()
        for item in inputs:
            run(item)
        return {"elapsedNs": time.perf_counter_ns() - began}

    async def serve(self, request: Request) -> Answer:
        handler: Handler = partial(echo, self.traffic)
        if request["scenario"] == "decode":
            handler = partial(decode, self.codec, self.traffic, reply=True)
        elif request["scenario"] == "replay":
            codec, tick_ms = self.codec, request.get("tickMs")
            sockets = self.sockets = []

            async def handler(socket: ServerConnection) -> None:
                if tick_ms:
                    hold_writes(socket, tick_ms)
                sockets.append(socket)
                await decode(codec, self.traffic, socket, reply=False)

        return {"port": await listen(handler, request.get("compression"))}

    async def replay(self, request: Request) -> Answer:
        await replay(request, self.codec, self.values, self.sockets)
        return {}

    async def usage(self, request: Request) -> Answer:
        answer = {
            "frames": self.traffic.frames,
            "binaryBytes": self.traffic.binary_bytes,
            "cpuNs": time.process_time_ns(),
        }
        if request.get("collect"):
            gc.collect()
            answer["rssBytes"], answer["peakRssBytes"] = memory_bytes()
        return answer


async def main() -> None:
    session = Session()
    # Standard input closes when the parent ends, however it ends.
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        try:
            request = json.loads(line)
            tell_parent(type="done", value=await getattr(session, request["type"])(request))
        except Exception as error:
            tell_parent(type="error", message=f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    asyncio.run(main())
