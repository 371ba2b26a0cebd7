"""How transcript text is shown: cleaned, then masked, and only then cut, rendered or marked."""

from collections.abc import Callable, Mapping
from html import escape
from itertools import chain, pairwise

from ..model.matcher import Matcher
from ..model.session import Turn
from .marks import marked
from .masking import NEAR, find_secrets, hide, reach_of
from .masking.cues import Span
from .plain import clean, one_line

TITLE = 120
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

    def snippet(self, text: str, limit: int = 160, lead: int = 32) -> str:
        """One line around the best match. At most `lead` stands before it."""
        text = self.text(text)
        match, _ = self.matcher.best_span(text) or (0, 0)
        start = max(0, match - lead)
        if start and (space := text.find(" ", start, match)) >= 0:
            start = space
        return ("…" if start else "") + one_line(text[start : start + 4 * limit], limit)

    def markdown(self, text: str, current: int | None = None) -> str:
        """`current` is the number of the match that the user has stepped to, if it lies in this text."""
        return self.marked(self._rendered(self.text(text), as_typed=False), current)

    def prompt(self, turn: Turn, currents: Mapping[int, int | None] | None = None) -> list[tuple[str, int]]:
        """The `prompt_parts`, each as HTML, with the number of its lines if it is a long paste and else 0.

        `currents` has the current match by the index of its part.
        """
        rendered = []
        for index, part in enumerate(self._masked(list(map(clean, prompt_parts(turn))))):
            is_paste = index % 2 == 1
            html = _plain(part) if is_paste or turn.kind == "shell" else self._rendered(part, as_typed=True)
            current = currents.get(index) if currents else None
            rendered.append((self.marked(html, current), part.count("\n") + 1 if is_paste else 0))
        return rendered

    def preformatted(self, shown: str) -> str:
        """`shown` has been through `text`."""
        return self.marked(_plain(shown))

    def _rendered(self, shown: str, as_typed: bool) -> str:
        from .html import render  # Slow to import, and most commands never need it.

        return render(shown, as_typed, self._is_file)

    def marked(self, html: str, current: int | None = None) -> str:
        return marked(html, self.matcher, current)


def _plain(shown: str) -> str:
    return f'<div class="plain">{escape(shown, quote=False)}</div>'
