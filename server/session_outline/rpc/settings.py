"""The client's settings, each checked by itself, so that a wrong one costs no other."""

import os
from collections.abc import Callable
from typing import Any, cast

from ..model.paths import is_windows
from ..sources import AGENTS
from .protocol import Options


def _is_list(value: object, fits: Callable[[str], bool] = bool) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) and fits(item) for item in value)


def _is_absolute(path: str) -> bool:
    return "\0" not in path and (is_windows(path) or path.startswith("/") or os.path.isabs(os.path.expanduser(path)))


def _are_locations(value: object) -> bool:
    return isinstance(value, dict) and all(
        agent in AGENTS and isinstance(path, str) and "\0" not in path for agent, path in value.items()
    )


_NAMES = ", ".join(AGENTS)
_PATHS = 'a list of absolute paths, such as ["/old/place"]'
_SETTINGS: dict[str, tuple[Callable[[object], bool], str]] = {
    "sources": (lambda value: _is_list(value, AGENTS.__contains__), f"a list of any of {_NAMES}"),
    "locations": (_are_locations, f"an object with a folder for any of {_NAMES}"),
    "previousPaths": (lambda value: _is_list(value, _is_absolute), _PATHS),
}
_STATE: dict[str, Callable[[Any], bool]] = {
    "trusted": lambda value: isinstance(value, bool),
    "pinned": lambda value: isinstance(value, str),
    "shown": lambda value: isinstance(value, dict) and {"session", "at"} <= value.keys(),
    "memory": lambda value: isinstance(value, dict) and all(map(_is_list, value.values())),
}


def checked(given: object) -> tuple[Options, list[str]]:
    """The options that can be used, and a message for each setting that cannot."""
    given = given if isinstance(given, dict) else {}
    options = {name: given[name] for name, fits in _STATE.items() if fits(given.get(name))}
    complaints = []
    for name, (fits, wanted) in _SETTINGS.items():
        if name in given and fits(given[name]):
            options[name] = given[name]
        elif name in given:
            complaints.append(f"the setting sessionOutline.{name} is ignored. It must be {wanted}.")
    by_folder = given.get("folderPreviousPaths")
    by_folder = by_folder if isinstance(by_folder, dict) else {}
    usable = {folder: paths for folder, paths in by_folder.items() if _is_list(paths, _is_absolute)}
    options["folderPreviousPaths"] = usable
    if len(usable) < len(by_folder):
        complaints.append(f"a folder's setting sessionOutline.previousPaths is ignored. It must be {_PATHS}.")
    return cast(Options, options), complaints
