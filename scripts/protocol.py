"""Print the TypeScript twin of the sidecar's protocol. With a path, write it there."""

import sys
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from session_outline.rpc import protocol

_SCALARS = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", None: "null"}


def typescript() -> str:
    shapes = [value for value in vars(protocol).values() if is_typeddict(value)]
    requests = [f"{name}: [{_type(given)}, {_type(result)}]" for name, (given, result) in protocol.REQUESTS.items()]
    notifications = [f"{name}: {_type(shape)}" for name, shape in protocol.NOTIFICATIONS.items()]
    return "\n".join(
        [
            "// Written by `npm run protocol` from server/session_outline/rpc/protocol, which has the notes.\n",
            f'export const PREFIX = "{protocol.PREFIX}";\n',
            _interface("Requests", requests),
            _interface("Notifications", notifications),
            *(_interface(shape.__name__, _fields(shape)) for shape in shapes),
        ]
    )


def _interface(name: str, fields: list[str]) -> str:
    if not fields:
        return f"export type {name} = Record<string, never>;\n"
    return f"export interface {name} {{\n" + "".join(f"  {field};\n" for field in fields) + "}\n"


def _fields(shape: Any) -> list[str]:
    fields = []
    for name, hint in get_type_hints(shape).items():
        mark = "?" if name in shape.__optional_keys__ else ""
        fields.append(f"{name}{mark}: {_type(hint)}")
    return fields


def _type(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return " | ".join(f'"{value}"' for value in arguments)
    if origin in (Union, UnionType):
        return " | ".join(map(_type, arguments))
    if origin is list:
        item = _type(arguments[0])
        return f"({item})[]" if " | " in item else f"{item}[]"
    if origin is dict:
        return f"Record<string, {_type(arguments[1])}>"
    return str(_SCALARS.get(hint) or hint.__name__)


if __name__ == "__main__":
    if sys.argv[1:]:
        Path(sys.argv[1]).write_text(typescript(), "utf-8", newline="\n")
    else:
        print(typescript(), end="")
