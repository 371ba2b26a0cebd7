"""Finding a session by its id. The id is only compared, and never made into a path."""

from collections.abc import Iterable

from ..model.errors import NoSuchSessionError, RefusalError, UnreadableError
from ..model.jobs import Job, finish
from .catalogue import SourceCatalogue
from .listing import Listing

_NAMED_RIVALS = 5


class Lookup:
    """It is shown the workspace's catalogues and then those of all projects, each on its source's thread."""

    def __init__(self, wanted: str, abbreviated: bool = False, max_age: float = 0.0) -> None:
        """`abbreviated` also accepts the start of an id. A catalogue is trusted for `max_age` seconds."""
        self._wanted, self._abbreviated, self._max_age = wanted, abbreviated, max_age
        self._found: dict[str, Listing] = {}
        self._found_in_workspace = False
        self._unreadable: list[str] = []

    def look_in(self, catalogue: SourceCatalogue) -> Job[bool]:
        """True when no further catalogue could change the result."""
        if catalogue.all_projects and self._found_in_workspace:
            return True
        contents = yield from catalogue.recent(self._wanted, self._max_age)
        self._unreadable += [reason for id, reason in contents.unreadable.items() if self._fits(id)]
        ids = filter(self._fits, [*contents.listings, *contents.newest_ids]) if self._abbreviated else [self._wanted]
        for id in ids:
            listing = contents.get(id)
            if listing is None:
                continue
            if id not in self._found or not listing.is_copy:
                self._found[id] = listing
            self._found_in_workspace = not catalogue.all_projects
        return self._wanted in self._found and not self._found[self._wanted].is_copy

    def result(self) -> Listing:
        """Raises an error that says why there is none."""
        if self._wanted in self._found:
            return self._found[self._wanted]
        if len({listing.id for listing in self._found.values()}) > 1:
            raise RefusalError(f"{self._wanted} starts several ids: {', '.join(list(self._found)[:_NAMED_RIVALS])}")
        if self._found:
            return next(iter(self._found.values()))
        if self._unreadable:
            raise UnreadableError(self._unreadable[0])
        if self._abbreviated:
            raise NoSuchSessionError(f"no session's id starts with {self._wanted}")
        raise NoSuchSessionError("that session is no longer there")

    def run(self, catalogues: Iterable[SourceCatalogue]) -> Listing:
        """For callers that have only one thread."""
        for catalogue in catalogues:
            if finish(self.look_in(catalogue)):
                break
        return self.result()

    def _fits(self, id: str) -> bool:
        return id.startswith(self._wanted) if self._abbreviated else id == self._wanted
