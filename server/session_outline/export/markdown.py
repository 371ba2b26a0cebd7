"""A Markdown file in which the transcript's text stays text, whichever program shows it."""

import re
from collections.abc import Iterable, Iterator

from ..model.session import Turn
from ..model.work import Call
from ..render.facts import OUTCOMES, target_of
from .document import Document, Heading
from .inert import made_inert

# An underscore inside a word has no meaning, and names are easier to read with it bare.
_PUNCTUATION = re.compile(r"[\\`*\[\]<>&#|~$]|(?<![^\W_])_|_(?![^\W_])")
_LONGEST_DELIMITER = 16
"""Some viewers do not take a very long run of backticks for the start of code."""
_LIST_OR_UNDERLINE = re.compile(r"[-+=]|\d{1,9}[.)]")


class MarkdownDocument(Document):
    def page(self, title: str, notes: list[str], contents: list[Heading], body: Iterable[str]) -> Iterator[str]:
        yield f"# {_escaped(title)}\n\n"
        yield from map(self.note, notes)
        if len(contents) > 1:
            for heading in contents:
                anchor = _name(heading).lower().replace(" ", "-")
                yield f"{heading.number}. [{_escaped(heading.label)}](#{anchor})\n"
            yield "\n"
        yield from body

    def heading(self, heading: Heading) -> str:
        reason = "" if heading.has_prompt else self.note(heading.label)
        return f"## {_name(heading)}\n\n{reason}"

    def prompt(self, turn: Turn, _heading: Heading) -> str:
        return self.verbatim(self.renderer.text(turn.prompt))

    def typed(self, label: str, text: str) -> str:
        return f"**{_escaped(label)}**\n\n{self.verbatim(text)}"

    def image(self, uri: str) -> str:
        return f"![Pasted image]({uri})\n\n"

    def markdown(self, text: str) -> str:
        shown = self.renderer.text(text)
        safe = made_inert(shown)
        return self.verbatim(shown) if safe is None else safe.rstrip("\n") + "\n\n"

    def verbatim(self, text: str) -> str:
        fence = "`" * max(3, _most_backticks(text) + 1)
        return f"{fence}text\n{text}\n{fence}\n\n"

    def lines(self, text: str) -> str:
        return _paragraph(map(_escaped_line, _filled_lines(text)))

    def note(self, text: str) -> str:
        return _paragraph(f"*{_escaped(line)}*" for line in _filled_lines(text))

    def card(self, label: str, inside: list[str]) -> str:
        return "".join(self.fold(label, inside))

    def fold(self, label: str, inside: Iterable[str]) -> Iterator[str]:
        return _quote(f"**{_escaped(label)}**", inside)

    def call(self, call: Call, inside: Iterable[str]) -> Iterator[str]:
        words = [f"**{_escaped(self.renderer.line(call.name) or 'Tool')}**"]
        if target := self.renderer.line(target_of(call, self.export.outline.cwd)):
            words.append(code_span(target))
        return _quote(" ".join([*words, f"({OUTCOMES[call.outcome]})"]), inside)


def _quote(title: str, inside: Iterable[str]) -> Iterator[str]:
    """Each part is whole lines. Blank lines are held back, since those at the end are left out."""
    yield _quoted(title)
    blank_lines = 1
    for part in inside:
        if text := part.rstrip("\n"):
            yield ">\n" * blank_lines + _quoted(text)
            blank_lines = len(part) - len(text) - 1
        else:
            blank_lines += len(part)
    yield "\n"


def _quoted(text: str) -> str:
    return "".join([f"> {line}\n" if line else ">\n" for line in text.split("\n")])


def code_span(line: str) -> str:
    ticks = "`" * (_most_backticks(line) + 1)
    if len(ticks) > _LONGEST_DELIMITER:
        return _escaped(line)
    padding = " " if line.startswith("`") or line.endswith("`") else ""
    return f"{ticks}{padding}{line}{padding}{ticks}"


def _most_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _name(heading: Heading) -> str:
    """Fixed words give the same anchor in every viewer."""
    return f"Prompt {heading.number}" if heading.has_prompt else f"Turn {heading.number}"


def _filled_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _paragraph(lines: Iterable[str]) -> str:
    """Two spaces at its end keep a line from being joined to the next."""
    return "  \n".join(lines) + "\n\n"


def _escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", text)


def _escaped_line(line: str) -> str:
    """At the start of a line, more characters have a meaning."""
    return opening_no_block(_escaped(line), _LIST_OR_UNDERLINE)


def opening_no_block(line: str, markers: re.Pattern[str]) -> str:
    """If it starts with one of the markers, that one's last character is escaped."""
    if marker := markers.match(line):
        last = marker.end() - 1
        return f"{line[:last]}\\{line[last:]}"
    return line
