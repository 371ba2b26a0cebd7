"""Paths in an answer, such as `src/cart.py:42`."""

import re
from typing import NamedTuple

from ..system.workspace import Workspace

_WITH_LINE = re.compile(r"(.*?)(?::|#L)(\d{1,7})(?:[-:]L?\d{1,7})?", re.DOTALL)


class Mentions(NamedTuple):
    workspace: Workspace
    cwd: str | None
    """The session's directory, at which a relative path starts."""

    def resolve(self, mention: str) -> tuple[str | None, int | None]:
        """The file of the workspace that it names, if there is one, and the line."""
        if match := _WITH_LINE.fullmatch(mention):
            return self.workspace.file(match[1], self.cwd), int(match[2])
        return self.workspace.file(mention, self.cwd), None

    def is_file(self, mention: str) -> bool:
        path, _ = self.resolve(mention)
        return path is not None
