"""How transcript text is shown: cleaned, then masked, and only then cut, rendered or marked."""

from collections.abc import Callable
from html import escape
from itertools import chain, pairwise

from ..model.matcher import Matcher
from ..model.places import Place
from ..model.session import Turn
from .marks import marked
from .masking import NEAR, find_secrets, hide, reach_of
from .masking.cues import Span
from .plain import clean, one_line

TITLE = 120
_NEAR_MATCH = 5000
_MASKED_AROUND = 20_000
"""Text on either side of what is shown that is masked with it, so that a key on the edge is still recognised."""
_LONG_PASTE = 10


def prompt_parts(turn: Turn) -> list[str]:
    """What was typed and what was pasted at length, by turns. The first and the last were typed, and may be empty."""
    long = [(start, end) for start, end in turn.pastes if turn.prompt.count("\n", start, end) >= _LONG_PASTE]
    return [turn.prompt[start:end] for start, end in pairwise([0, *chain(*long), len(turn.prompt)])]


class TextRenderer:
    def __init__(
        self,
        reveal: bool = False,
        query: str = "",
        emails: bool = False,
        is_file: Callable[[str], bool] | None = None,
    ) -> None:
        self.reveal, self.matcher, self._emails, self._is_file = reveal, Matcher(query), emails, is_file
        self.has_secrets = False
        """Whether anything seen through it was masked, or would have been."""

    def masked_keeping_controls(self, text: str) -> str:
        """Masked but not cleaned, for formats that escape control characters."""
        # A control character in the middle of a key would hide it from the rules.
        cleaned = clean(text)
        masked = self._masked([cleaned])[0]
        return text if masked == cleaned else masked

    def text(self, text: str) -> str:
        return self._masked([clean(text)])[0]

    def _masked(self, parts: list[str]) -> list[str]:
        masked = hide(parts, self._secrets("".join(parts)))
        self.has_secrets |= masked != parts
        return parts if self.reveal else masked

    def _secrets(self, text: str) -> list[Span]:
        return find_secrets(text, self._emails)

    def line(self, text: str, limit: int = TITLE) -> str:
        # Only the start of a long text is worth masking, if the line ends well before the cut.
        reach = reach_of(text[: 2 * limit]) if len(text) > 2 * limit + NEAR else NEAR
        if len(text) > 2 * limit + reach:
            start = self.text(text[: 2 * limit + reach])
            if len(line := one_line(start[:-reach], limit + 2)) > limit:
                return one_line(line, limit)
        return one_line(self.text(text), limit)

    def snippet(self, text: str, limit: int = 160, lead: int = 32, place: Place | None = None) -> str:
        """One line around the best match, with at most `lead` before it. With a `place`, as it reads on screen."""
        shown = self.text(text) if place is None else self._on_screen(text, place)
        match, _ = self.matcher.best_span(shown) or (0, 0)
        start = shown.rfind("\n", 0, match) + 1
        if match - start <= lead:
            return one_line(shown[start : start + 4 * limit], limit)
        start = max(shown.find(" ", match - lead, match), match - lead)
        return "…" + one_line(shown[start : start + 4 * limit], limit)

    def _on_screen(self, text: str, place: Place) -> str:
        if place.part in ("input", "output", "printed"):
            return self.near_match(text)
        written = self.text(text)
        on_screen = place.on_screen(written)
        if on_screen == written or self.matcher.weight(on_screen) < self.matcher.weight(written):
            return written
        # Masked again, since marks that stood inside a secret are gone.
        return self.near_match(on_screen)

    def near_match(self, text: str, find: Callable[[str], Span | None] | None = None) -> str:
        """As `text`, but of a long one only the part around its best match, or the one that `find` gives."""
        cleaned = clean(text)
        if len(cleaned) <= 2 * _MASKED_AROUND:
            return self._masked([cleaned])[0]
        start, end = (find or self.matcher.best_span)(cleaned) or (0, 0)
        start, end = max(start - _NEAR_MATCH, 0), end + _NEAR_MATCH
        around = [cleaned[max(start - _MASKED_AROUND, 0) : start], cleaned[start:end], cleaned[end:][:_MASKED_AROUND]]
        return self._masked(around)[1]

    def markdown(self, text: str) -> str:
        return self._rendered(self.text(text), as_typed=False)

    def prompt(self, turn: Turn) -> list[tuple[str, int]]:
        """The `prompt_parts`, each as HTML, with the number of its lines if it is a long paste and else 0."""
        rendered = []
        for index, part in enumerate(self._masked(list(map(clean, prompt_parts(turn))))):
            is_paste = index % 2 == 1
            html = _plain(part) if is_paste or turn.kind == "shell" else self._rendered(part, as_typed=True)
            rendered.append((html, part.count("\n") + 1 if is_paste else 0))
        return rendered

    def preformatted(self, shown: str) -> str:
        """`shown` has been through `text`."""
        return _plain(shown)

    def _rendered(self, shown: str, as_typed: bool) -> str:
        from .html import render  # Slow to import, and most commands never need it.

        return render(shown, as_typed, self._is_file)

    def marked(self, html: str) -> str:
        return marked(html, self.matcher)


def _plain(shown: str) -> str:
    return f'<div class="plain">{escape(shown, quote=False)}</div>'
