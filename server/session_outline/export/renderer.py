"""Masking for a whole document: what is a secret in one place is one in all."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ..model.matcher import merged
from ..render.masking import find_secrets
from ..render.masking.cues import Span
from ..render.plain import clean
from ..render.text import TextRenderer

if TYPE_CHECKING:
    from ..render.masking.repeats import Repeats


class Seen(NamedTuple):
    text: str
    secrets: list[Span]


class DocumentRenderer(TextRenderer):
    """It first notes the values that it masks. After `mask_repeats`, it masks them wherever they stand."""

    def __init__(self, reveal: bool) -> None:
        super().__init__(reveal, emails=True)
        self._values: set[str] = set()
        self._seen: list[Seen] = []
        self._repeats: Repeats | None = None

    def take_seen(self) -> list[Seen]:
        """The texts that went through it since the last call."""
        seen, self._seen = self._seen, []
        return seen

    def note_secrets(self, texts: Iterable[str]) -> None:
        """Learn from texts that the document leaves out."""
        for text in map(clean, texts):
            self._values.update(text[start:end] for start, end in find_secrets(text, emails=False))

    def mask_repeats(self) -> None:
        if self._values:
            from ..render.masking.repeats import Repeats  # It imports the rules, which most text never needs.

            self._repeats = Repeats(self._values)

    def has_repeat(self, seen: Seen) -> bool:
        """Whether more of the text would be masked now."""
        if not self._repeats or not (repeats := self._repeats.spans(seen.text)):
            return False
        return merged(sorted(seen.secrets + repeats)) != merged(sorted(seen.secrets))

    def _secrets(self, text: str) -> list[Span]:
        if self.reveal:
            return []
        secrets = super()._secrets(text)
        self._values.update(text[start:end] for start, end in secrets)
        if self._repeats is not None:
            secrets = secrets + self._repeats.spans(text)
        self._seen.append(Seen(text, secrets))
        return secrets
