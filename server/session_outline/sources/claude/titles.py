"""A session's title, from the records that propose one."""

import re
from collections.abc import Callable, Iterable

from ...model.records import Record, decode, string

_UUID = re.compile(rb'"uuid"\s*:\s*"([^"]*)"')


class Titles:
    """The last of each kind wins."""

    def __init__(self) -> None:
        self.custom = ""
        self.generated = ""
        self.summaries: dict[str, str] = {}
        """By the uuid of the record that each one summarises up to."""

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

    def best(self, holds: Callable[[str], bool], chosen: Callable[[str], bool]) -> str | None:
        """`holds` says whether a uuid is in this file, and `chosen` whether the user gave it this custom title."""
        if self.custom and (not self.generated or chosen(self.custom)):
            return self.custom
        return self.generated or next((text for leaf, text in reversed(self.summaries.items()) if holds(leaf)), None)


def held_uuids(uuids: set[str], lines: Iterable[bytes]) -> set[str]:
    """Those of `uuids` that belong to one of these lines. Most summaries are of another file."""
    needles = {uuid.encode() for uuid in uuids}
    records = (decode(line) for line in lines if not needles.isdisjoint(_UUID.findall(line)))
    return {string(record.get("uuid")) for record in records if record} & uuids
