"""The `session-outline` command. Each command imports only what it needs, for the sake of start-up time."""

import atexit
import gc
import sys
from importlib import import_module

from ..model.errors import RefusalError, UnreadableError, describe
from . import streams
from .arguments import parse
from .output import warn

_INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    streams.set_up()
    gc.set_threshold(50_000)  # An outline is very many small objects, and no cycles.
    atexit.register(gc.freeze)  # Or else Python would look through them all once more before it ends.
    try:
        _run(argv)
    except streams.ReaderLeftError:
        return 0
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (RefusalError, UnreadableError, OSError) as error:
        warn(str(error))
        return 1
    except Exception as error:
        warn(f"internal error, please report it: {describe(error)}")
        return 1
    return 0


def _run(argv: list[str] | None) -> None:
    try:
        options = parse(argv)
        import_module(f".{options.command}", __name__).run(options)
    finally:
        sys.stdout.flush()  # Here a failure can still be told in plain words, which at exit it cannot.
