"""One HTML file that needs no network and runs no script."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files

from ..model.session import Image, Turn
from ..render.facts import image_uri
from .document import Document

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"


class HtmlDocument(Document):
    def page(self, title: str, about: str, contents: list[tuple[int, str]], body: Iterable[str]) -> Iterator[str]:
        yield files(__package__).joinpath("page.html").read_text("utf-8").replace("{policy}", _POLICY)
        yield f'<title>{escape(title)}</title>\n<main>\n<h1 dir="auto">{escape(title)}</h1>\n{self.note(about)}'
        yield '<nav aria-label="Contents"><ol>\n'
        for number, label in contents:
            yield f'<li value="{number}"><a href="#turn-{number}" dir="auto">{escape(label)}</a></li>\n'
        yield "</ol></nav>\n"
        yield from body
        yield "</main>\n</html>\n"

    def heading(self, number: int, label: str) -> str:
        return f'<h2 class="turn" id="turn-{number}">{number}. <bdi>{escape(label)}</bdi></h2>\n'

    def prompt(self, turn: Turn) -> str:
        parts = [self.fold(f"Pasted text, {n} lines", [html]) if n else html for html, n in self.renderer.prompt(turn)]
        return f'<div class="prompt" dir="auto">{"".join(parts)}</div>\n' if turn.prompt else ""

    def image(self, image: Image) -> str:
        uri, reason = image_uri(image)
        return f'<img src="{uri}" alt="Pasted image">\n' if uri else self.note(reason)

    def markdown(self, text: str) -> str:
        return f'<div dir="auto">{self.renderer.markdown(text)}</div>\n'

    def verbatim(self, text: str) -> str:
        return f"<pre>\n{escape(text)}</pre>\n"

    def note(self, line: str) -> str:
        return f'<p class="note">{escape(line)}</p>\n'

    def fold(self, label: str, inside: list[str]) -> str:
        return f"<details><summary>{escape(label)}</summary>\n{''.join(inside)}</details>\n"
