"""Moving a text's headings down, so that they rank below that of its prompt."""

import re

_HIGHEST, _LOWEST = 3, 6
_MAY_HAVE_HEADING = re.compile(r"(?<![^\s>])#{1,6}+(?!\S)|^[ \t>]*+[=-]++[ \t]*+$", re.MULTILINE)
_HTML_HEADING = re.compile(r"<(/?)h([1-6])>")


def lowered_in_html(html: str) -> str:
    """`html` has passed the allow-list, so its headings have no attributes."""
    new_levels = _new_levels([int(level) for _, level in _HTML_HEADING.findall(html)])
    return _HTML_HEADING.sub(lambda tag: f"<{tag[1]}h{new_levels[int(tag[2])]}>", html)


def lowered_in_markdown(text: str) -> str:
    """All else in the text stays as it was written."""
    if not _MAY_HAVE_HEADING.search(text):
        return text
    from ..render.markdown import parse  # Slow to import, and many documents never need it.

    tokens, lines = parse(text), text.split("\n")
    headings = [
        (token, tokens[index + 1].content) for index, token in enumerate(tokens) if token.type == "heading_open"
    ]
    new_levels = _new_levels([int(token.tag[1]) for token, _ in headings])
    for token, words in reversed(headings):
        start, end = token.map or (0, 0)
        marks = "#" * new_levels[int(token.tag[1])]
        if token.markup.startswith("#"):
            lines[start] = lines[start].replace(token.markup, marks, 1)
        else:
            lines[start:end] = [_without_underline(lines[start], words, marks)]
    return "\n".join(lines)


def _new_levels(levels: list[int]) -> dict[int, int]:
    shift = max(0, _HIGHEST - min(levels, default=_HIGHEST))
    return {level: min(level + shift, _LOWEST) for level in levels}


def _without_underline(first_line: str, words: str, marks: str) -> str:
    """An underline can give only the first two levels. The marks of a quote or a list before the heading stay."""
    word_lines = [line.strip() for line in words.split("\n")]
    before = first_line.rstrip().removesuffix(word_lines[0])
    closing = " #" if words.endswith("#") else ""  # Else the text's own mark would be read as a closing one.
    return f"{before}{marks} {' '.join(word_lines)}{closing}"
