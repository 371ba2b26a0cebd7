"""Making a masked text shorter. It stays text, in which only code spans and the marks of lists have a meaning."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

CUT = "[…]"
ENDING = "(It ends:)"
"""Parts a text's last words from what stands before the cut."""
CODE_SPAN = r"(?<!`)(?P<ticks>`{1,2})(?P<code>[^`\n]{1,1000})(?P=ticks)(?!`)"
LIST_MARK = re.compile(r"(?:[-*+]|\d{1,3}[.)]) +(?=\S)")
BOTH_ENDS = 300
"""With so many characters, a text keeps its end too, which is where a question or the next step stands."""
_SHORT_CODE = 4

_DECORATION = re.compile(
    CODE_SPAN + r"|(?<![\w*/])(?P<stars>\*{1,2})(?P<stressed>[^\s*/.][^\n]{0,500}?)(?<![\s/*])(?P=stars)(?![\w*/])"
    r"|\[(?P<label>[^\[\]\n]{1,300})\]\((?P<address>[^()\s]{1,2000})\)"
)
_FENCE = re.compile(r"(`{3,}|~{3,})[^`]*")
_HEADING = re.compile(r"(?P<marks>#{1,6}) +(?P<title>.+)|(?:[^\w\s*+-]+ )?\*\*[^*]{1,100}(?<![.!?])\*\*:?")
_BOLD_LEVEL = 7
_RULE = re.compile(r"[-|:*_= ]{3,}")
_FILLER = re.compile(
    r"\A(?:Perfect|Excellent|Great|Good|Done|You're (?:absolutely )?right)!(?: 🎉)?\s+(?=\S)"
    r"|\s(?:Here's|Here is|Let me provide(?: you with)?) (?:what|a summary|the summary)[^\n:.]{0,60}:$",
    re.MULTILINE,
)
_STOPS = (":", ".", "!", "?", ";", ",", CUT)
_SENTENCE_END = r"(?<=[^\d\s][.!?])(?<!\b[a-z]\.[a-z]\.) (?=\S)"
_CODE_OR_SENTENCE_END = re.compile(f"{CODE_SPAN}|{_SENTENCE_END}")
_BREAKS = (re.compile(rf"\n|{_SENTENCE_END}"), re.compile(" "))
_PASTED_DATA = re.compile(rf"(?:\n(?:[ \t]+(?![ \t]|{LIST_MARK.pattern})[^\n]*+|[^\w\n]++(?![^\n]))){{5,}}")
"""Lines that are indented or have no word, as in JSON, code and stack traces."""


class Line(NamedTuple):
    text: str
    heading_level: int = 0


def without_layout(markdown: str) -> list[Line]:
    """An answer or a plan, with each paragraph, item and row on one line. Long code after words is only counted."""
    lines: list[Line] = []
    for is_code, run in groupby(_lines_of(markdown), key=lambda line: line[0]):
        texts = [text for _, text in run]
        if not is_code:
            lines += _unwrapped(texts)
        elif len(texts) > _SHORT_CODE and lines:
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} ({len(texts)} lines of code)")
        else:
            lines += [Line(text if "`" in text else f"`{text}`") for text in texts]
    return lines


def sentences(line: str) -> list[str]:
    ends = [match.start() for match in _CODE_OR_SENTENCE_END.finditer(line) if not match["code"]]
    return [line[before + 1 : end] for before, end in pairwise([-1, *ends, len(line)])]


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


def _unwrapped(lines: list[str]) -> list[Line]:
    joined: list[Line] = []
    may_go_on = False
    for line in lines:
        words = line.strip()
        if not words or _RULE.fullmatch(words):
            may_go_on = False
        elif heading := _HEADING.fullmatch(words):
            title = _undecorated(heading["title"] or words)
            level = len(heading["marks"] or "") or _BOLD_LEVEL
            joined.append(Line(title if title.endswith(_STOPS) else f"{title}:", level))
            may_go_on = False
        elif LIST_MARK.match(words):
            joined.append(Line(f"  {words}" if line.startswith("  ") else words))
            may_go_on = True
        elif may_go_on and (line[0] in " `(" or line[0].islower() or joined[-1].text[-1].islower()):
            joined[-1] = Line(f"{joined[-1].text} {words}")
        else:
            joined.append(Line(words.strip("| ") or words))
            may_go_on = not words.startswith("|")
    return [Line(_undecorated(text), level) for text, level in joined]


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


def without_pasted_data(prompt: str) -> str:
    return _PASTED_DATA.sub(f" {CUT}", prompt)


def cut(text: str, limit: int) -> str:
    """At the end of a line or a sentence, unless the first one is too long."""
    if len(text) <= limit + len(CUT):
        return text
    end_length = limit // 3 if limit >= BOTH_ENDS else 0
    start_length = limit - end_length
    stops = _breaks(text, start_length // 4, start_length + 1) or [start_length]
    start = f"{text[: stops[-1]].removesuffix(CUT).rstrip()} {CUT}"
    resumes = _breaks(text, len(text) - end_length, len(text))
    return f"{start} {ENDING} {text[resumes[0] :].lstrip()}" if resumes else start


def last_lines(output: str, limit: int) -> str:
    """A command's result is at the end of what it prints."""
    if len(output) <= limit:
        return output
    end = output[-limit:]
    whole_lines = end.partition("\n")[2]
    return f"{CUT} {whole_lines or end}"


def _breaks(text: str, start: int, end: int) -> list[int]:
    """Those of the best kind that the range has."""
    for pattern in _BREAKS:
        if found := [match.start() for match in pattern.finditer(text, start, end)]:
            return found
    return []
