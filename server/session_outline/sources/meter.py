"""What counts one session's responses, whichever agent wrote it."""

from collections.abc import Iterator

from ..model.jobs import Job, in_one_slice
from ..model.usage import Context, Responses


class Meter:
    """It has one user, who asks again as the session grows. This one is for a store that records no tokens."""

    is_fork: bool = False
    """Some responses may be copies of another session's. It is known once they have been asked for."""

    def new_responses(self) -> Iterator[Responses | None]:
        """Those of the session and its subagents since it was last asked, in slices. None is a slice with none.

        A response that comes again is newer. After `ReplacedError`, a new meter has to begin again.
        """
        return iter(())

    def context(self) -> Job[Context]:
        """To be asked after the responses."""
        return in_one_slice(Context)
