"""A Markdown file in which the transcript's text stays text, whichever program shows it."""

import re
from collections.abc import Iterable, Iterator

from ..model.session import Image, Turn
from ..render.facts import image_uri
from ..render.markdown import WEB, OverBudgetError, parse, parse_leniently
from .document import Document

_PUNCTUATION = re.compile(r"[\\`*_\[\]<>&!#|~$]")
_ACTIVE = re.compile(
    r"(?P<keep>\\.|(?P<ticks>`++)[^\n]{0,1000}?(?<!`)(?P=ticks)(?!`))|<|!(?=\[)|(?<=\])(?:\((?!https?://)|:)"
)


class MarkdownDocument(Document):
    def page(self, title: str, about: str, contents: list[tuple[int, str]], body: Iterable[str]) -> Iterator[str]:
        yield f"# {_escaped(title)}\n\n{self.note(about)}"
        if len(contents) > 1:
            yield "".join(f"{number}. [{_escaped(label)}](#prompt-{number})\n" for number, label in contents) + "\n"
        yield from body

    def heading(self, number: int, label: str) -> str:
        del label  # The prompt follows, and a heading of fixed words gives the same anchor in every viewer.
        return f"## Prompt {number}\n\n"

    def prompt(self, turn: Turn) -> str:
        return self.verbatim(self.renderer.text(turn.prompt)) if turn.prompt else ""

    def image(self, image: Image) -> str:
        uri, reason = image_uri(image)
        return f"![Pasted image]({uri})\n\n" if uri else self.note(reason)

    def markdown(self, text: str) -> str:
        shown = self.renderer.text(text)
        try:
            for candidate in (shown, _defused(shown)):
                if _is_inert(candidate):
                    return candidate.rstrip("\n") + "\n\n"
        except OverBudgetError:
            pass
        return self.verbatim(shown)

    def verbatim(self, text: str) -> str:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
        return f"{fence}text\n{text}\n{fence}\n\n"

    def note(self, line: str) -> str:
        return f"*{_escaped(line)}*\n\n"

    def fold(self, label: str, inside: list[str]) -> str:
        quoted = f"**{_escaped(label)}**\n\n{''.join(inside)}".rstrip("\n")
        return "".join(f"> {line}\n" if line else ">\n" for line in quoted.split("\n")) + "\n"


def _escaped(line: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def _defused(text: str) -> str:
    """Escape what would become HTML, an image or a link to anything but the web, outside code."""
    blocks = [token.map for token in parse(text) if token.type in ("fence", "code_block") and token.map]
    code = {number for start, end in blocks for number in range(start, end)}
    return "\n".join(
        line if number in code else _ACTIVE.sub(lambda match: match["keep"] or "\\" + match[0], line)
        for number, line in enumerate(text.split("\n"))
    )


def _is_inert(text: str) -> bool:
    """Whether a lenient viewer would find nothing active in it, and no open fence to swallow what follows."""
    blocks = parse_leniently(text + "\n\n---")
    for token in (*blocks, *(child for block in blocks for child in block.children or ())):
        if token.type in ("html_block", "html_inline", "image", "definition"):  # A definition reaches other turns.
            return False
        if token.type == "link_open" and not WEB.match(str(token.attrs["href"])):
            return False
    return blocks[-1].type == "hr"
