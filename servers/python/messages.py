"""Protobuf messages from a descriptor set, and a fast way to read every field of one."""

from collections.abc import Callable
from keyword import iskeyword
from pathlib import Path
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass


def load_message_class(request: dict[str, Any]) -> type[Message]:
    pool = DescriptorPool()
    for file in FileDescriptorSet.FromString(Path(request["descriptorSetPath"]).read_bytes()).file:
        pool.Add(file)
    return GetMessageClass(pool.FindMessageTypeByName(request["messageType"]))


def compile_reader(message: type[Message]) -> Callable[[Message], dict[str, Any]]:
    """Gives a function from a message to the dicts and lists that its constructor takes.

    The function is the one that a programmer would write for the type. MessageToDict does the
    same by reflection, ten or more times as slowly.
    """
    source = ReaderSource()
    name = source.function_for(message.DESCRIPTOR)
    scope: dict[str, Any] = {"MessageToDict": MessageToDict}
    exec("\n".join(source.functions + source.tables), scope)
    reader: Callable[[Message], dict[str, Any]] = scope[name]
    return reader


class ReaderSource:
    """Descriptors are typed Any, since each of protobuf's back ends has classes of its own."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.functions: list[str] = []
        self.tables: list[str] = []

    def function_for(self, message: Any) -> str:
        if message.full_name not in self.names:
            # Named first, since a message may hold itself.
            name = self.names[message.full_name] = f"read_{len(self.names)}"
            self.functions.append("\n    ".join([f"def {name}(m):", *self.body(message)]))
        return self.names[message.full_name]

    def body(self, message: Any) -> list[str]:
        choices = [oneof for oneof in message.oneofs if len(oneof.fields) > 1]
        entries, statements = [], []
        for field in message.fields:
            if field.containing_oneof in choices:
                continue
            key = repr(field.name)
            if field.has_presence and not field.is_required:
                statements.append(f"if m.HasField({key}): value[{key}] = {self.read(field)}")
            else:
                entries.append(f"{key}: {self.read(field)}")
        for oneof in choices:
            statements.append(f"key = m.WhichOneof({oneof.name!r})")
            statements.append(f"if key: value[key] = {self.table_for(oneof)}[key](m)")
        return [f"value = {{{', '.join(entries)}}}", *statements, "return value"]

    def table_for(self, oneof: Any) -> str:
        readers = [f"{field.name!r}: lambda m: {self.read(field)}" for field in oneof.fields]
        name = f"oneof_{len(self.tables)}"
        self.tables.append(f"{name} = {{{', '.join(readers)}}}")
        return name

    def read(self, field: Any) -> str:
        is_plain = field.name.isidentifier() and not iskeyword(field.name)
        value = f"m.{field.name}" if is_plain else f"getattr(m, {field.name!r})"
        kind = field.message_type
        if kind is None:
            return f"{value}[:]" if field.is_repeated else value
        if kind.GetOptions().map_entry:
            item = kind.fields_by_name["value"].message_type
            entry = f"{self.function_for(item)}(entries[k])" if item else "entries[k]"
            return f"{{k: {entry} for entries in [{value}] for k in entries}}"
        # Outside a map, a constructor takes a Struct only as the plain dict that it stands for.
        is_struct = kind.full_name == "google.protobuf.Struct"
        convert = "MessageToDict" if is_struct else self.function_for(kind)
        return (
            f"[{convert}(item) for item in {value}]" if field.is_repeated else f"{convert}({value})"
        )
