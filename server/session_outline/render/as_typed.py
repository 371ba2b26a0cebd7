"""Markdown for prompts. People type paths, globs and code without a thought for it, so nothing typed may vanish."""

import re

from markdown_it.token import Token

LOSSY_RULES = (
    *("blockquote", "code", "hr", "lheading", "reference", "table"),
    *("autolink", "entity", "escape", "link", "newline", "strikethrough"),
)
"""Each takes characters or indentation away, and is switched off."""

_BEFORE_BOLD = re.compile(r"(?:^|[\s(\"“'])\Z")
_AFTER_BOLD = re.compile(r"\Z|[\s.,:;!?)\"”']")
_BULLETS = {"-": "bullet-minus", "+": "bullet-plus"}


def restore_typed(tokens: list[Token], text: str) -> None:
    """Put back what the remaining rules took: numbers, bullets, indentation, and marks that are no formatting."""
    lines = text.split("\n")
    for index, token in enumerate(tokens):
        if token.type == "list_item_open" and token.info:
            token.attrs["value"] = int(token.info)
        elif token.type == "bullet_list_open" and token.markup in _BULLETS and "class" not in token.attrs:
            token.attrs["class"] = _BULLETS[token.markup]
        elif token.type == "fence" and " " in token.info.strip():
            token.content, token.info = f"{token.info.strip()}\n{token.content}", ""  # Words, and no language.
        elif token.type == "inline" and token.children is not None and token.map:
            token.children = _with_plain_emphasis(token.children)
            opener, line = tokens[index - 1], lines[token.map[0]]
            if opener.type == "heading_open" and opener.level == 0:
                token.children = [_text(line.rstrip())]
            elif opener.type == "heading_open":
                token.children.insert(0, _text(opener.markup + " "))
            elif opener.level == 0:
                token.children.insert(0, _text(line[: len(line) - len(line.lstrip())]))


def _with_plain_emphasis(tokens: list[Token]) -> list[Token]:
    """Only `**words**` lose their marks. `*words*` are slanted and keep them. All else is text."""
    kept = [token for token in tokens if token.type != "text" or token.content]
    replaced: dict[int, list[Token]] = {}
    openers: list[int] = []
    for index, token in enumerate(kept):
        if token.type in ("strong_open", "em_open"):
            openers.append(index)
        elif token.type in ("strong_close", "em_close"):
            start, marks = openers.pop(), _text(token.markup)
            if token.markup.startswith("_") or not _is_around_words(kept, start, index):
                replaced[start], replaced[index] = [marks], [marks]
            elif token.type == "em_close":
                replaced[start], replaced[index] = [kept[start], marks], [marks, token]
    return _joined([new for index, token in enumerate(kept) for new in replaced.get(index, [token])])


def _is_around_words(tokens: list[Token], start: int, end: int) -> bool:
    before = _source(tokens[start - 1]) if start else ""
    after = _source(tokens[end + 1]) if end + 1 < len(tokens) else ""
    first, last = _source(tokens[start + 1])[:1], _source(tokens[end - 1])[-1:]
    if not (first.isalnum() or first in '`"“') or last in "/\\":
        return False
    return bool(_BEFORE_BOLD.search(before[-1:]) and _AFTER_BOLD.match(after))


def _source(token: Token) -> str:
    return token.content if token.type == "text" else token.markup


def _joined(tokens: list[Token]) -> list[Token]:
    """Neighbouring texts as one, so that a path is found whole."""
    joined: list[Token] = []
    for token in tokens:
        if token.type == "text" and joined and joined[-1].type == "text":
            joined[-1] = _text(joined[-1].content + token.content)
        else:
            joined.append(token)
    return joined


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)
