"""Which prompts the user abandoned.

A rewind leaves two prompts under one parent. So do two processes that write to one session.
"""

from ...model.lazy import lazy_pattern
from ...model.records import Record, string
from ...model.session import Outline, Turn

_MARKS_REWINDS = (2, 1, 295)
"""From this version on, a `last-prompt` record marks a rewind, at the latest when the next prompt is answered."""
_VERSION = lazy_pattern(r"(\d{1,6})\.(\d{1,6})\.(\d{1,6})")
_NO_LEAF = "00000000-0000-0000-0000-000000000000"


class Rewinds:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.hidden: set[str] = set()
        """The uuids of hidden messages. Old versions hang every command on the same one."""
        self.children: dict[str, Turn] = {}
        """By the uuid of a record, the latest prompt that hangs on it."""
        self._unmarked: tuple[Turn, Turn] | None = None
        """The latest two prompts under one parent, until a mark says that the second replaced the first."""
        self._announced = False

    def take_prompt(self, record: Record, turn: Turn) -> None:
        announced, self._announced = self._announced, False
        parent = record.get("parentUuid", False)
        if parent is None:
            parent = "root of " + string(record.get("sessionId"))
        if type(parent) is not str or parent in self.hidden:
            return
        sibling = self.children.get(parent)
        self.children[parent] = turn
        if sibling is None:
            return
        self._unmarked = sibling, turn
        # Esc before any output takes a prompt back. Another process would have hung its own under that prompt.
        taken_back = sibling is self._outline.turns[-2] and not sibling.segments
        if announced or taken_back or not _marks_rewinds(record):
            self._rewind()

    def take_mark(self, record: Record) -> None:
        """A `last-prompt` record. The terminal writes its mark after the new prompt, and the SDK before."""
        if record.get("rewound") is True:
            self._announced = True
        elif record.get("explicit") is True and record.get("leafUuid") == _NO_LEAF:
            self._rewind()

    def _rewind(self) -> None:
        if self._unmarked:
            first, replacement = map(self._outline.index_of, self._unmarked)
            self._outline.rewind(first, replacement)
            self._unmarked = None


def _marks_rewinds(record: Record) -> bool:
    version = _VERSION.match(string(record.get("version")))
    return version is not None and tuple(map(int, version.groups())) >= _MARKS_REWINDS
