"""The `session-outline` command. Each command imports only what it needs, for the sake of start-up time."""

import gc
import io
import os
import sys
from importlib import import_module

from ..model.errors import RefusalError, UnreadableError, describe
from .arguments import parse
from .output import warn

_INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    gc.set_threshold(50_000)  # An outline is very many small objects, and no cycles.
    options = parse(argv)
    try:
        import_module(f".{options.command}", __name__).run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again at exit, which would print the error after all.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 0 if getattr(options, "follow", False) else _INTERRUPTED
    except (RefusalError, UnreadableError, OSError) as error:
        warn(str(error))
        return 1
    except Exception as error:
        warn(f"internal error, please report it: {describe(error)}")
        return 1
    return 0
