"""Making a masked text shorter. It stays text, in which only code spans and the marks of lists have a meaning."""

import re
from collections.abc import Iterator
from itertools import groupby

CUT = "[…]"
CODE_SPAN = r"(?<!`)(?P<ticks>`{1,2})(?P<code>[^`\n]{1,1000})(?P=ticks)(?!`)"
LIST_MARK = re.compile(r"(?:[-*+]|\d{1,3}[.)]) +(?=\S)")
_BOTH_ENDS = 300
"""With so many characters, a text keeps its end too, which is where a question or the next step stands."""
_SHORT_CODE = 3

_DECORATION = re.compile(
    CODE_SPAN + r"|(?<![\w*/])(?P<stars>\*{1,2})(?P<stressed>[^\s*/.][^\n]{0,500}?)(?<![\s/*])(?P=stars)(?![\w*/])"
    r"|\[(?P<label>[^\[\]\n]{1,300})\]\((?P<address>[^()\s]{1,2000})\)"
)
_FENCE = re.compile(r"(`{3,}|~{3,})[^`]*")
_HEADING = re.compile(r"#{1,6} +(.+)")
_RULE = re.compile(r"[-|:*_= ]{3,}")
_FILLER = re.compile(
    r"\A(?:Perfect|Excellent|Great|Good|Done|You're (?:absolutely )?right)!(?: 🎉)?\s"
    r"|\s(?:Here's|Here is|Let me provide(?: you with)?) (?:what|a summary|the summary)[^\n:.]{0,60}:$",
    re.MULTILINE,
)
_STOPS = (":", ".", "!", "?", ";", ",", CUT)
_BREAKS = (re.compile(r"\n|(?<=\D[.!?]) "), re.compile(" "))


def without_layout(markdown: str, keeps_long_code: bool) -> str:
    """An answer or a plan, with each paragraph, item, row and line of code on one line."""
    lines: list[str] = []
    for is_code, run in groupby(_lines_of(markdown), key=lambda line: line[0]):
        texts = [text for _, text in run]
        if not is_code:
            lines += _unwrapped(texts)
        elif keeps_long_code or len(texts) <= _SHORT_CODE:
            lines += [text if "`" in text else f"`{text}`" for text in texts]
        else:
            lines.append(f"`{texts[0].replace('`', '')}` {CUT}")
    return "\n".join(lines)


def _lines_of(markdown: str) -> Iterator[tuple[bool, str]]:
    """Each with whether it is code."""
    fence = None
    for line in markdown.split("\n"):
        words = line.strip()
        if fence and words.startswith(fence):
            fence = None
            yield False, ""
        elif fence and words:
            yield True, words
        elif opening := _FENCE.fullmatch(words):
            fence = opening[1]
        elif not fence:
            yield False, line


def _unwrapped(lines: list[str]) -> list[str]:
    joined: list[str] = []
    may_go_on = False
    for line in lines:
        words = line.strip()
        if not words or _RULE.fullmatch(words):
            may_go_on = False
        elif heading := _HEADING.fullmatch(words):
            title = _undecorated(heading[1])
            joined.append(title if title.endswith(_STOPS) else f"{title}:")
            may_go_on = False
        elif LIST_MARK.match(words):
            joined.append(f"  {words}" if line.startswith("  ") else words)
            may_go_on = True
        elif may_go_on and (line[0] in " `(" or line[0].islower() or joined[-1][-1].islower()):
            joined[-1] += f" {words}"
        else:
            joined.append(words.strip("| ") or words)
            may_go_on = not words.startswith("|")
    return list(map(_undecorated, joined))


def _undecorated(line: str) -> str:
    def inside(match: re.Match[str]) -> str:
        if match["stressed"]:
            return _undecorated(match["stressed"])
        if not match["label"]:
            return match[0]
        label, address = match["label"], match["address"]
        return f"{label} ({address})" if address.startswith("http") and address != label else label

    return _DECORATION.sub(inside, line)


def without_filler(answer: str) -> str:
    """Agents open with words that would take up most of a short excerpt."""
    return _FILLER.sub("", answer)


def run_together(text: str) -> str:
    """The lines of an answer as one, with a semicolon where only the line's end parted two."""
    *lines, last = (line.strip().removeprefix("- ") for line in text.split("\n"))
    return " ".join([*(line if line.endswith(_STOPS) else f"{line};" for line in lines), last])


def cut(text: str, limit: int) -> str:
    """At the end of a line or a sentence if one is near, or else of a word."""
    if len(text) <= limit + len(CUT):
        return text
    end_length = limit // 3 if limit >= _BOTH_ENDS else 0
    start_length = limit - end_length
    stops = _breaks(text, start_length * 3 // 4, start_length + 1) or [start_length]
    resumes = _breaks(text, len(text) - end_length, len(text) - end_length // 2) or [len(text) - end_length]
    return f"{text[: stops[-1]].removesuffix(CUT).rstrip()} {CUT}{text[resumes[0] :]}"


def _breaks(text: str, start: int, end: int) -> list[int]:
    """Those of the best kind that the range has."""
    for pattern in _BREAKS:
        if found := [match.start() for match in pattern.finditer(text, start, end)]:
            return found
    return []
