"""Keeping the garbage collector's pauses short, in a process that must answer at once. No thread runs during one."""

import gc
import threading
import time

_YOUNG_OBJECTS = 2000
_YOUNG_PASSES = 2
_NEVER = 1 << 30
_LOOK_EVERY = 20.0
_IDLE_SHARE = 0.01
_PASSES_WORTH_A_FULL_ONE = 10


def collect_in_short_pauses() -> None:
    """Young objects are looked at a few at a time. A look at all takes long, and waits until there is no work."""
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS, _YOUNG_PASSES, _NEVER)
    threading.Thread(target=_watch, name="collector", daemon=True).start()


def is_full_collection_due(busy_share: float, passes: int) -> bool:
    """`passes` are those that have made objects old since the last one. Under endless work it must come in the end."""
    enough = _PASSES_WORTH_A_FULL_ONE if busy_share < _IDLE_SHARE else 100 * _PASSES_WORTH_A_FULL_ONE
    return passes >= enough


def _watch() -> None:
    while True:
        used = time.process_time()
        time.sleep(_LOOK_EVERY)
        _, _, passes = gc.get_count()
        if is_full_collection_due((time.process_time() - used) / _LOOK_EVERY, passes):
            gc.collect()
