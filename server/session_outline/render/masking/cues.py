"""The quick first look at a text: plain substrings that say which rules are worth running."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from ...model.byte_search import find
from ...model.pieces import pieces, piecewise

Span = tuple[int, int]

NAMES = ("pass", "pw", "secret", "token", "key", "cred", "auth")
RARE_NAMES = ("_pat", "_pin", "salt", "psk", "mnemonic", "phrase", "senha", "kennwort", "contrase")
FOREIGN_NAMES = ("пароль", "密码", "密碼", "密钥", "パスワード", "비밀번호")
PLACES = ("://", "@", "bearer", "identified", "login", "log in", "sign in", "cookie", "_user ", "net user")
SIGNING_IN = ("logged ", "logging ", "signed ", "signing ", "log in", "sign in", "authenticat")
CALL, OPTION, FIELDS = "a call with a string", "an option of a command", "fields between colons"
LONG_WORD, MARKUP = "a long word", "markup"

_SUBSTRINGS = tuple(dict.fromkeys((*NAMES, *PLACES, *SIGNING_IN)))
_SETTINGS = (*_SUBSTRINGS, *RARE_NAMES)
"""The rare names are looked for only in text that could give them a value."""
_KEY_CHARACTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+/=.~"
_MARKUP_CHARACTERS = b"\\&*`["
_SHAPES = bytes.maketrans(
    _KEY_CHARACTERS + _MARKUP_CHARACTERS, b"k" * len(_KEY_CHARACTERS) + b"*" * len(_MARKUP_CHARACTERS)
)
"""With one character for each class, a substring test finds a run of the class."""
_LONG_WORD = "k" * 16
_LONG_TEXT = 300
_WINDOW = 100_000
_LONGEST_MATCH = 1000


class Scan:
    """A text, with what the rules search it by. A position is the same in each of its forms."""

    __slots__ = ("_shape", "cues", "lower", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.lower = lower = piecewise(_lowered, text)
        self._shape = shape = piecewise(_shape_of, text)
        self.cues = cues = _found_in(lower, _SETTINGS if ":" in text or "=" in text else _SUBSTRINGS)
        if _LONG_WORD in shape:
            cues.append(LONG_WORD)
        if "*" in shape or "~" in text:
            cues.append(MARKUP)
        if "(" in text and ('")' in text or "')" in text or '",' in text or "'," in text):
            cues.append(CALL)
        if " -" in text and any(matches(" --?[A-Za-z]", text)):
            cues.append(OPTION)
        if not text.isascii():
            cues += [MARKUP, *_found_in(lower, FOREIGN_NAMES)]
        if ":" in text and text.count(":") >= 4:
            cues.append(FIELDS)

    def positions(self, words: Iterable[str]) -> Iterator[int]:
        """Where each of some lower-case words starts, in any case. One word after the other."""
        for word in words:
            at = self.lower.find(word)
            while at >= 0:
                yield at
                at = self.lower.find(word, at + len(word))

    def long_words(self) -> Iterator[Span]:
        """The runs of characters that are long enough to be a key, or to hold one."""
        end = 0
        while (start := self._shape.find(_LONG_WORD, end)) >= 0:
            end = run_end("k", self._shape, start)
            yield start, end


def _lowered(text: str) -> str:
    return text.replace("İ", "I").lower()  # Only this letter gets longer when lowered.


def _found_in(text: str, words: tuple[str, ...]) -> list[str]:
    if len(text) < _LONG_TEXT:
        return [word for word in words if word in text]
    data = b"".join([piece.encode(errors="replace") for piece in pieces(text)])
    return [word for word in words if find(data, word.encode()) >= 0]


def has_long_word(text: str) -> bool:
    return _LONG_WORD in _shape_of(text)


def _shape_of(text: str) -> str:
    return text.encode("ascii", "replace").translate(_SHAPES).decode()


def run_end(characters: str, text: str, at: int, limit: int | None = None) -> int:
    """The end of the run of a pattern's character class that starts at a position."""
    run = compiled(characters + "*+").match(text, at, len(text) if limit is None else at + limit)
    return run.end() if run else at


def matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """Short matches, a window at a time, as no other thread runs during a search."""
    at = 0
    while at < len(text):
        end = at + _WINDOW
        for match in compiled(pattern).finditer(text, at, end + _LONGEST_MATCH):
            if match.start() >= end:
                break
            at = match.end()
            yield match
        at = max(at, end)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compiling them all would cost every command its start-up time. ASCII classes are the same in every Python."""
    return re.compile(pattern, re.ASCII)
