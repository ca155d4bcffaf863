"""One codec for each library: native values to bytes, and back."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from gzip import compress
from importlib.metadata import version
from platform import python_version
from typing import Any

import cbor2
import msgpack
import orjson
from google.protobuf import json_format

from messages import compile_reader, load_message_class

Request = dict[str, Any]

GZIP_LEVEL = 6
GZIP_WINDOW_BITS = 31


@dataclass(frozen=True)
class Codec:
    encode: Callable[[Any], bytes]
    decode: Callable[[bytes], Any]
    text: bool = False


def standard_json(_: Request) -> Codec:
    # json.dumps would build an encoder on each call that has options.
    # region minify
    encoder = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False)
    dumps = encoder.encode  # Call this in place of json.dumps.
    # endregion
    return Codec(
        # The error handler writes a lone surrogate as JSON's own escape.
        lambda value: dumps(value).encode("utf-8", "backslashreplace"),
        lambda data: json.loads(data.decode()),
        text=True,
    )


def protobuf(request: Request) -> Codec:
    message = load_message_class(request)
    read = compile_reader(message)
    return Codec(
        lambda value: message(**value).SerializeToString(),
        lambda data: read(message.FromString(data)),
    )


def protobuf_prebuilt(request: Request) -> Codec:
    """Its values are message objects: none is built, and no field is read."""
    message = load_message_class(request)
    return Codec(message.SerializeToString, message.FromString)


def protojson(request: Request) -> Codec:
    message = load_message_class(request)
    read = compile_reader(message)
    # MessageToJson cannot leave out the spaces.
    dump = standard_json(request).encode
    return Codec(
        lambda value: dump(json_format.MessageToDict(message(**value))),
        lambda data: read(json_format.Parse(data, message())),
        text=True,
    )


def with_gzip(codec: Codec) -> Codec:
    pack = partial(compress, compresslevel=GZIP_LEVEL, mtime=0)
    return Codec(
        lambda value: pack(codec.encode(value)),
        lambda data: codec.decode(zlib.decompress(data, GZIP_WINDOW_BITS)),
    )


# By format and library. The first for json is the one that ratios are taken against.
LIBRARIES: dict[tuple[str, str], Callable[[Request], Codec]] = {
    ("json", "json"): standard_json,
    ("json", "orjson"): lambda _: Codec(orjson.dumps, orjson.loads, text=True),
    ("protobuf", "protobuf"): protobuf,
    ("protobuf-prebuilt", "protobuf"): protobuf_prebuilt,
    ("protojson", "protobuf"): protojson,
    ("msgpack", "msgpack"): lambda _: Codec(msgpack.Packer().pack, msgpack.unpackb),
    ("cbor", "cbor2"): lambda _: Codec(cbor2.dumps, cbor2.loads),
}

STAGES: dict[str, Callable[[Codec], Codec]] = {"gzip": with_gzip}


def version_of(library: str) -> str:
    return python_version() if library == "json" else version(library)


def create_codec(request: Request) -> Codec:
    codec = LIBRARIES[request["format"], request["library"]](request)
    for stage in request["stages"]:
        codec = STAGES[stage](codec)
    return codec
