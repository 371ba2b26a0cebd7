"""Masking and cutting the texts of a brief, each once however many drafts there are."""

from collections.abc import Iterable
from functools import cache

from ...render.plain import one_line
from ..markdown import code_span
from ..renderer import DocumentRenderer
from .budget import BUDGET
from .condensing import cut, last_lines, without_filler, without_layout, without_pasted_data
from .excerpt import Excerpts

_NAME = 160
_OUTPUT = 300


class Quoter:
    def __init__(self, reveal: bool) -> None:
        self.renderer = DocumentRenderer(reveal)
        self._shown: dict[str, str] = {}
        self._excerpts = cache(_excerpts)
        self.has_cut = False
        """Whether a text was cut that more room would lengthen. Each draft resets it."""

    def typed(self, text: str, limit: int) -> str:
        """Text for `inline` or `quoted`."""
        whole = self._masked(text).replace("\\\n", "\n")  # In a terminal, that is how a line is broken.
        short = cut(without_pasted_data(whole), limit) if len(whole) > limit else whole
        self.has_cut |= short != whole
        return short

    def answer(self, markdown: str, limit: int, keeps_ending: bool = True) -> str:
        excerpts = self._excerpts(self._masked(markdown), keeps_ending)
        self.has_cut |= len(excerpts.whole) > limit
        return excerpts.within(limit)

    def plan_title(self, markdown: str) -> str:
        first_line = self._excerpts(self._masked(markdown), False).whole.partition("\n")[0]
        return one_line(first_line.removeprefix("Plan: ").removesuffix(":"), _NAME)

    def output(self, text: str) -> str:
        """It gets no longer with more room."""
        return last_lines(self._masked(text), _OUTPUT)

    def line(self, text: str, limit: int) -> str:
        """For a title or a name, whose limit is fixed."""
        return one_line(self._masked(text), limit)

    def code(self, name: str) -> str:
        """Markdown for a path, a branch or a command."""
        return code_span(self.line(name, _NAME) or "?")

    def mask_repeats(self, texts: Iterable[str]) -> bool:
        """From now on, what is a secret in a quoted text or in one of these is masked in all. True if any is."""
        self.renderer.note_secrets(texts)
        self.renderer.mask_repeats()
        if not any(map(self.renderer.has_repeat, self.renderer.take_seen())):
            return False
        self._shown = {}
        return True

    def _masked(self, text: str) -> str:
        if text not in self._shown:
            self._shown[text] = cut(self.renderer.text(text).strip(), 4 * BUDGET)
        return self._shown[text]


def _excerpts(masked: str, keeps_ending: bool) -> Excerpts:
    return Excerpts(without_layout(without_filler(masked)), keeps_ending)
