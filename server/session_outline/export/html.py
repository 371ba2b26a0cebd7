"""One HTML file that needs no network and runs no script."""

from collections.abc import Iterable, Iterator
from functools import partial
from html import escape
from importlib.resources import files

from ..model.pieces import piecewise
from ..model.session import Turn
from ..render.html import MAX_PLAIN
from ..render.markdown import MAX_CHARACTERS
from .document import Document, Heading
from .headings import lowered_in_html

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"


class HtmlDocument(Document):
    def page(self, title: str, notes: list[str], contents: list[Heading], body: Iterable[str]) -> Iterator[str]:
        yield files(__package__).joinpath("page.html").read_text("utf-8").replace("{policy}", _POLICY)
        yield f'<title>{escape(title)}</title>\n<main>\n<h1 dir="auto">{escape(title)}</h1>\n'
        yield from map(self.note, notes)
        if len(contents) > 1:
            yield '<nav aria-label="Contents"><ol>\n'
            for number, label, _ in contents:
                yield f'<li value="{number}"><a href="#turn-{number}" dir="auto">{escape(label)}</a></li>\n'
            yield "</ol></nav>\n"
        yield from body
        yield "</main>\n</html>\n"

    def heading(self, heading: Heading) -> str:
        number, label, has_prompt = heading
        classes = "turn" if has_prompt else "turn unprompted"
        return f'<h2 class="{classes}" id="turn-{number}">{number}. <bdi>{escape(label)}</bdi></h2>\n'

    def prompt(self, turn: Turn, heading: Heading) -> str:
        typed = turn.prompt.strip()
        if "\n" not in typed and self.renderer.text(typed) == heading.label:
            return ""
        if len(turn.prompt) > MAX_PLAIN:
            return f'<div class="prompt" dir="auto">{self._very_long(turn.prompt)}</div>\n'
        parts: list[str] = []
        for html, pasted_lines in self.renderer.prompt(turn):
            if pasted_lines:
                parts += self.fold(f"Pasted text, {pasted_lines} lines", [html])
            else:
                parts.append(lowered_in_html(html))
        return f'<div class="prompt" dir="auto">{"".join(parts)}</div>\n'

    def typed(self, label: str, text: str) -> str:
        return f'<div class="prompt">{_label(label)}{self.lines(text)}</div>\n'

    def image(self, uri: str) -> str:
        return f'<img src="{uri}" alt="Pasted image">\n'

    def markdown(self, text: str) -> str:
        html = self._very_long(text) if len(text) > MAX_PLAIN else lowered_in_html(self.renderer.markdown(text))
        return f'<div dir="auto">{html}</div>\n'

    def verbatim(self, text: str) -> str:
        return f"<pre>\n{piecewise(escape, text)}</pre>\n"

    def lines(self, text: str) -> str:
        return f'<p class="lines" dir="auto">{piecewise(partial(escape, quote=False), text)}</p>\n'

    def note(self, text: str) -> str:
        return f'<p class="note">{escape(text)}</p>\n'

    def card(self, label: str, inside: list[str]) -> str:
        return f'<div class="card">{_label(label)}{"".join(inside)}</div>\n'

    def fold(self, label: str, inside: Iterable[str]) -> Iterator[str]:
        yield f"<details><summary>{escape(label)}</summary>\n"
        yield from inside
        yield "</details>\n"

    def _very_long(self, text: str) -> str:
        """The view shows only the start of such a text. A document has no other way to the rest."""
        note = self.note(f"Shown as plain text, because it is longer than {MAX_CHARACTERS:,} characters.")
        return note + self.renderer.preformatted(self.renderer.text(text))


def _label(label: str) -> str:
    return f'<p class="label">{escape(label)}</p>\n'
