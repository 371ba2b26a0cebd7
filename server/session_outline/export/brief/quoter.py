"""Masking and cutting the texts of a brief, each once however many drafts there are."""

from collections.abc import Iterable
from functools import cache

from ...render.plain import one_line
from ..markdown import code_span
from ..renderer import DocumentRenderer
from .budget import BUDGET
from .condensing import cut, without_filler, without_layout

_NAME = 160


class Quoter:
    def __init__(self, reveal: bool) -> None:
        self.renderer = DocumentRenderer(reveal)
        self._shown: dict[str, str] = {}
        self._without_layout = cache(without_layout)
        self.has_cut = False
        """Whether a text was cut that more room would lengthen. Each draft resets it."""

    def typed(self, text: str, limit: int) -> str:
        """Text for `inline` or `quoted`."""
        whole = self._masked(text).replace("\\\n", "\n")  # In a terminal, that is how a line is broken.
        short = cut(whole, limit)
        self.has_cut |= short != whole
        return short

    def answer(self, markdown: str, limit: int) -> str:
        """Long blocks of code and filler go first."""
        masked = self._masked(markdown)
        if len(whole := self._without_layout(masked, keeps_long_code=True)) <= limit:
            return whole
        self.has_cut = True
        return cut(without_filler(self._without_layout(masked, keeps_long_code=False)), limit)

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
