"""A session's title, from the records that propose one."""

from collections.abc import Callable, Iterable

from ...model.damage import records_in
from ...model.jobs import Job
from ...model.lazy import lazy_pattern
from ...model.records import Record, string
from ...system.lines import Batch

_UUID = lazy_pattern(rb'"uuid"\s*:\s*"([^"]*)"')


class Titles:
    """The last of each kind wins."""

    def __init__(self) -> None:
        self.custom = ""
        self.generated = ""
        self.summaries: dict[str, str] = {}
        """By the uuid of the record that each one summarises up to."""
        self._held: dict[str, bool] = {}
        """For each of those uuids that has been looked for, whether it is in this file."""

    def take(self, record: Record) -> None:
        match record.get("type"):
            case "custom-title":
                self.custom = string(record.get("customTitle")).strip()
            case "ai-title":
                self.generated = string(record.get("aiTitle")).strip() or self.generated
            case "summary" if summary := string(record.get("summary")).strip():
                leaf = string(record.get("leafUuid"))
                self.summaries.pop(leaf, None)
                self.summaries[leaf] = summary

    def find_leaves(self, batches: Iterable[Batch]) -> Job[None]:
        """Learn which summaries are of this file. Its lines are read only if that can change the title."""
        wanted = set(self.summaries) - set(self._held)
        if not wanted or self.custom or self.generated:
            return
        found: set[str] = set()
        for batch in batches:
            found |= _held_uuids(wanted, batch.lines)
            yield
        self._held |= {leaf: leaf in found for leaf in wanted}

    def holds(self, leaf: str) -> bool:
        return self._held.get(leaf, False)

    def best(self, holds: Callable[[str], bool], chosen: Callable[[str], bool]) -> str | None:
        """`holds` says whether a uuid is in this file, and `chosen` whether the user gave it this custom title."""
        if self.custom and (not self.generated or chosen(self.custom)):
            return self.custom
        return self.generated or next((text for leaf, text in reversed(self.summaries.items()) if holds(leaf)), None)


def _held_uuids(uuids: set[str], lines: Iterable[bytes]) -> set[str]:
    """Those of `uuids` that belong to one of these lines. Most summaries are of another file."""
    needles = {uuid.encode() for uuid in uuids}
    likely = (line for line in lines if not needles.isdisjoint(_UUID.findall(line)))
    return {string(record.get("uuid")) for line in likely for _, record in records_in(line)} & uuids
