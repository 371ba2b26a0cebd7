"""Strings that are passed to a function whose name says that it takes a credential."""

from collections.abc import Iterator

from .cues import Scan, Span, compiled, run_end
from .names import kind_of
from .values import Value, is_secret, value_at

_CALLEE_PARTS = (
    *("login", "auth", "credential", "signin", "sign_in", "pass", "secret", "token", "key"),
    *("connect", "pdo", "mysqli", "bind", "wifi.", "jwt.", "crypt", "hmac", "fernet"),
)
_ACCOUNT_CALLEE = r"(?:login|sign_?in\w*|auth|authenticate|authentication|credentials?)\W*$"
"""It takes a user and a password."""
_READERS = ("get", "has_", "read", "load")
_CALLEE = r"[\w.]{1,60}+(?: ?= ?)?\("
_ARGUMENT = r"\s{0,40}+(?:[bru]?(\"[^\"\n]{0,256}+\"|'[^'\n]{0,256}+')|[\w.$]{1,60}+|\{[^{}]{0,200}+\})\s{0,40}+([,)])"
_MOST_ARGUMENTS = 5


def call_arguments(scan: Scan) -> Iterator[Span]:
    text = scan.text
    for at in scan.positions(_CALLEE_PARTS):
        callee = compiled(_CALLEE).match(text, at)
        if callee and (strings := _strings(text, callee.end())):
            start = at - run_end(r"\w", text[max(0, at - 40) : at][::-1], 0)
            for value in _secrets(text[start : callee.end()], strings):
                yield value.span(text)


def _strings(text: str, at: int) -> dict[int, Value]:
    """By their place among the arguments."""
    strings = {}
    for index in range(_MOST_ARGUMENTS):
        if not (argument := compiled(_ARGUMENT).match(text, at)):
            break
        if argument[1] and (value := value_at(text, argument.start(1))):
            strings[index] = value
        if argument[2] != ",":
            break
        at = argument.end()
    return strings


def _secrets(callee: str, strings: dict[int, Value]) -> Iterator[Value]:
    name = callee.lower()
    takes_account = compiled(_ACCOUNT_CALLEE).search(name) and 1 in strings and len(strings) <= 2
    if takes_account and is_secret(strings[1], "password", "configuration"):
        yield strings[1]
    if name.rpartition(".")[2].startswith(_READERS) and "connect" not in name:
        return
    kind = kind_of(callee.rpartition(".")[2])
    for index, value in strings.items():
        if kind and index == 0 and len(strings) == 1:
            is_setter = name.rpartition(".")[2].startswith(("set", "with"))
            found = is_secret(value, kind, "code") if is_setter else is_secret(value._replace(quote=""), kind, "prose")
        elif "key" in name or "token" in name or "fernet" in name:
            found = is_secret(value, "key", "code")
        else:
            is_data = index > 0 or "crypt" in name
            found = is_data and " " not in value.text and is_secret(value._replace(quote=""), "password", "prose")
        if found:
            yield value
