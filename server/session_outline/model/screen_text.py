"""Text as it reads on screen: without colour codes, and without the marks of its markdown.

It is matched for every turn of a session, where parsing the markdown would take a hundred times as long. So it
knows only the marks that can stand inside a phrase.
"""

import re

from .lazy import lazy_pattern

TERMINAL_ESCAPES = lazy_pattern(r"\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\(B|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\))")

# Each choice begins with one plain character, which lets `re` skip the text between them.
_CODE = (
    r"\n[ \t]{0,12}(?P<fence>`{3,40}|~{3,40})[^`\n]*(?P<block>\n(?:[^\n]*+\n?)*?)(?:[ \t]*(?P=fence)|\Z)"
    r"|`(?<!``)(?P<ticks>`{0,2})(?P<span>[^`\n]{1,1000})`(?P=ticks)"
)
_IN_ANSWERS = lazy_pattern(
    _CODE + r"|\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|&(?P<entity>#?\w{2,8};)"
    r"|\[(?P<label>[^\[\]\n]{1,300})\]\([^()\s]{1,2000}\)"
    r"|\*(?P<stars>\*{0,2})(?P<starred>[^\s*~][^*~\n]{0,500})(?<!\s)\*(?P=stars)"
    r"|~~(?P<struck>[^\s*~][^*~\n]{0,500})(?<!\s)~~"
    r"|_(?<!\w_)(?P<lines>_?)(?P<underlined>[^\s_][^\n]{0,200}?)(?<!\s)_(?P=lines)(?!\w)"
    r"|#(?<=\n#)#{0,5} "
)
_IN_PROMPTS = lazy_pattern(_CODE + r"|\*(?<!\S\*)\*(?P<starred>[\w`\"][^*\n]{0,500})(?<![\s/])\*\*(?![\w/])")


def answer_on_screen(markdown: str) -> str:
    return _without_marks(markdown, _IN_ANSWERS)


def prompt_on_screen(prompt: str) -> str:
    """A prompt keeps more of its marks than an answer does."""
    if "`" not in prompt and "*" not in prompt and "~" not in prompt:
        return without_escapes(prompt)
    return _without_marks(prompt, _IN_PROMPTS)


def without_escapes(text: str) -> str:
    return TERMINAL_ESCAPES.sub("", text) if "\x1b" in text else text


def _without_marks(text: str, marks: re.Pattern[str]) -> str:
    def inside(match: re.Match[str]) -> str:
        kind = match.lastgroup
        if kind is None:
            return ""
        if kind == "entity":
            return _spelled(match[0])
        if kind in ("label", "starred", "struck", "underlined"):
            return marks.sub(inside, match[kind])
        return match[kind]

    return marks.sub(inside, "\n" + without_escapes(text))[1:]


def _spelled(entity: str) -> str:
    """One for a plain letter or digit stays as it is, so that a word on screen has its letters in the raw bytes."""
    from html import unescape  # Its table of names is slow to import.

    spelled = unescape(entity)
    first = spelled.casefold()[:1]
    return entity if first.isascii() and first.isalnum() else spelled
