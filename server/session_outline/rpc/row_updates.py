"""The difference between two lists of rows, as it is sent."""

from typing import NamedTuple

from .protocol import KeptRows, Row


class Difference(NamedTuple):
    """As in `RowsUpdate`."""

    before: list[Row]
    kept: KeptRows | None
    changed: list[Row]
    after: list[Row]


def difference(old: list[Row], new: list[Row]) -> Difference:
    """What is kept is the run of keys that begins where one list's first row lies in the other."""
    starts = _starts_of_run(old, new)
    if starts is None:
        return Difference([], None, [], new)
    old_run, new_run = old[starts[0] :], new[starts[1] :]
    size = min(len(old_run), len(new_run))
    # Nearly always all but the last row are the very same objects, which one comparison of lists shows.
    kept = size - 1 if old_run[: size - 1] == new_run[: size - 1] else 0
    changed = []
    while kept < size and old_run[kept]["key"] == new_run[kept]["key"]:
        if old_run[kept] != new_run[kept]:
            changed.append(new_run[kept])
        kept += 1
    ends = KeptRows(first=new_run[0]["key"], last=new_run[kept - 1]["key"])
    return Difference(new[: starts[1]], ends, changed, new_run[kept:])


def _starts_of_run(old: list[Row], new: list[Row]) -> tuple[int, int] | None:
    if not old or not new:
        return None
    if (in_new := index_of(new, old[0]["key"])) is not None:
        return 0, in_new
    if (in_old := index_of(old, new[0]["key"])) is not None:
        return in_old, 0
    return None


def index_of(rows: list[Row], key: str) -> int | None:
    return next((index for index, row in enumerate(rows) if row["key"] == key), None)
