"""Reading Cursor's SQLite files while it writes them.

The same files hold login tokens, so every query names its keys, or one range of keys.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from ...model.errors import UnreadableError
from ...system.files import open_regular

if TYPE_CHECKING:
    import sqlite3

T = TypeVar("T")
Table = Literal["ItemTable", "cursorDiskKV"]
_BUSY_SECONDS = 0.25
_TRIES = 3
_IN_WAL_MODE = b"\x02\x02"


class Rows:
    """The database as it is in one transaction. A table that this version lacks has no rows."""

    def __init__(self, connection: "sqlite3.Connection") -> None:
        self._connection = connection
        self._tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}

    def value(self, table: Table, key: str) -> bytes:
        rows = self._query(table, "SELECT CAST(value AS BLOB) FROM {} WHERE key = ?", key)
        return next((value or b"" for (value,) in rows), b"")

    def values(self, table: Table, prefix: str, start: str = "") -> Iterator[tuple[str, bytes]]:
        """In order of their keys, which come without the prefix. Those before `start` are left out."""
        sql = "SELECT key, CAST(value AS BLOB) FROM {} WHERE key >= ? AND key < ? ORDER BY key"
        rows = self._query(table, sql, prefix + start, _range(prefix)[1])
        return ((key[len(prefix) :], value or b"") for key, value in rows)

    def versions(self, table: Table, prefix: str) -> dict[str, int]:
        """Each key's row id, which changes when the row is replaced. Only the index is read."""
        rows = self._query(table, "SELECT key, rowid FROM {} WHERE key >= ? AND key < ?", *_range(prefix))
        return {key[len(prefix) :]: row for key, row in rows}

    def headers(self) -> Iterator[tuple[object, object, object]]:
        return self._query("composerHeaders", "SELECT composerId, workspaceId, isSubagent FROM {}")

    def _query(self, table: str, sql: str, *parameters: str) -> Iterator[Any]:
        return self._connection.execute(sql.format(table), parameters) if table in self._tables else iter(())


def _range(prefix: str) -> tuple[str, str]:
    return prefix, prefix[:-1] + chr(ord(prefix[-1]) + 1)


def version(path: str) -> tuple[int, ...]:
    """Changes with every commit. Empty if there is no such file."""
    figures: list[int] = []
    with suppress(OSError):
        for name in (path, path + "-wal"):
            status = os.stat(name)
            figures += (status.st_ino, status.st_size, status.st_mtime_ns)
    return tuple(figures)


def read(path: str, look: Callable[[Rows], T]) -> T:
    """Run `look` in one short read-only transaction.

    No connection is kept, because on Windows SQLite lets nobody rename or delete a file that it has open.
    """
    import sqlite3
    from urllib.parse import quote

    reason = "it keeps changing"
    for _ in range(_TRIES):
        before = version(path)
        with open_regular(path) as (file, _):
            # Opening an idle WAL database would create two files beside it. With no log, the main file has every row.
            idle = file.read(20)[18:] == _IN_WAL_MODE and not os.path.exists(path + "-wal")
        # Not `Path.as_uri`: SQLite refuses the host that it makes of a network path.
        uri = f"file:{quote(os.fsencode(path), safe='')}?mode=ro"
        if idle:
            uri += "&immutable=1"
        try:
            with closing(sqlite3.connect(uri, timeout=_BUSY_SECONDS, uri=True, isolation_level=None)) as connection:
                connection.text_factory = lambda data: data.decode("utf-8", "replace")
                connection.execute("BEGIN")
                result = look(Rows(connection))
            if not idle or version(path) == before:
                return result
        except sqlite3.Error as error:
            reason = str(error)
            if not idle or version(path) == before:
                break
    raise UnreadableError(f"{path} cannot be read: {reason}")
