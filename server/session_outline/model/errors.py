"""The errors that a user hears of, and how any other is described."""

import os


class UnreadableError(Exception):
    """A session cannot be read. The message names the cause for the user, and holds no transcript text."""


class ReplacedError(UnreadableError):
    """What was being worked on is not in the transcript as it now is. Starting over may succeed."""


class RefusalError(ValueError):
    """What the user asked for will not be done. The message says why."""


class NoSessionError(RefusalError):
    """There is no session to show yet, but one may come."""


class NoSuchSessionError(RefusalError):
    """No session has the id that was given."""


def describe(error: BaseException) -> str:
    """An error for a log or a bug report. Only our own messages are sure to hold no transcript text."""
    if isinstance(error, UnreadableError):
        return str(error)
    import traceback

    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = " < ".join(f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in reversed(frames))
    return f"{type(error).__name__} at {places}"
