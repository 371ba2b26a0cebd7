"""The net change to a file: its edits applied in order, and the two ends compared once.

All of it is pure, and may run on any thread, given a snapshot of the work.
"""

from .change import FileChange, changes, changes_of
from .made import MadeEdit, edits_of, in_order
from .sides import GAP

__all__ = ["GAP", "FileChange", "MadeEdit", "changes", "changes_of", "edits_of", "in_order"]
