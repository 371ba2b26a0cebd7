"""Text as it reads on screen: without colour codes, and without the marks of its markdown.

It is matched for every turn of a session, where parsing the markdown would take a hundred times as long. So it
knows only the marks that can stand inside a phrase.
"""

import re

from .lazy import lazy_pattern

TERMINAL_ESCAPES = lazy_pattern(r"\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\(B|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\))")

_CODE = (
    r"^[ \t]{0,12}(?P<fence>`{3,40}|~{3,40})[^`\n]*\n(?P<block>[\s\S]*?)(?:^[ \t]*(?P=fence)|\Z)"
    r"|(?<!`)(?P<ticks>`{1,3})(?P<span>[^`\n]{1,1000})(?P=ticks)"
)
_IN_ANSWERS = lazy_pattern(
    _CODE + r"|\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?P<entity>&#?\w{2,8};)"
    r"|\[(?P<label>[^\[\]\n]{1,300})\]\([^()\s]{1,2000}\)"
    r"|(?P<stars>\*{1,3}|~~)(?P<starred>[^\s*~][^*~\n]{0,500})(?<!\s)(?P=stars)"
    r"|(?<!\w)(?P<lines>_{1,2})(?P<underlined>[^\s_][^\n]{0,200}?)(?<!\s)(?P=lines)(?!\w)"
    r"|^#{1,6} ",
    re.MULTILINE,
)
_IN_PROMPTS = lazy_pattern(
    _CODE + r"|(?<!\S)\*\*(?P<starred>[\w`\"][^*\n]{0,500})(?<![\s/])\*\*(?![\w/])", re.MULTILINE
)
_MAY_HAVE_MARKS = lazy_pattern(r"[`~\\&\[*#]|(?<!\w)_")


def answer_on_screen(markdown: str) -> str:
    return _without_marks(markdown, _IN_ANSWERS)


def prompt_on_screen(prompt: str) -> str:
    """A prompt keeps more of its marks than an answer does."""
    return _without_marks(prompt, _IN_PROMPTS)


def without_escapes(text: str) -> str:
    return TERMINAL_ESCAPES.sub("", text) if "\x1b" in text else text


def _without_marks(text: str, marks: re.Pattern[str]) -> str:
    def inside(match: re.Match[str]) -> str:
        kind = match.lastgroup
        if kind is None:
            return ""
        if kind == "entity":
            return _spelled(match[kind])
        if kind in ("label", "starred", "underlined"):
            return marks.sub(inside, match[kind])
        return match[kind]

    text = without_escapes(text)
    return marks.sub(inside, text) if _MAY_HAVE_MARKS.search(text) else text


def _spelled(entity: str) -> str:
    """One for a plain letter or digit stays as it is, so that a word on screen has its letters in the raw bytes."""
    from html import unescape  # Its table of names is slow to import.

    spelled = unescape(entity)
    first = spelled.casefold()[:1]
    return entity if first.isascii() and first.isalnum() else spelled
