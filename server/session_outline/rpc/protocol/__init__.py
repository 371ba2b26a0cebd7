"""Every message between the sidecar and the extension. `npm run protocol` writes its TypeScript twin.

Times are milliseconds since the epoch. A field named `turn` holds a turn's key, and one named `number` its place in
the session, counting from 1. A field named `html` is hardened HTML. Any other text is plain, on one line, and masked.
"""

from .changes import *
from .search import *
from .sessions import *
from .turn import *
from .usage import *
from .view import *

PREFIX = "sessionOutline/"

REQUESTS: dict[str, tuple[type, object]] = {
    "ping": (Nothing, None),
    "openView": (OpenView, None),
    "closeView": (OpenView, None),
    "pin": (Pin, None),
    "show": (SessionParams, str | None),
    "reading": (Reading, None),
    "openBoard": (BoardParams, None),
    "closeBoard": (Nothing, None),
    "terminals": (TerminalList, None),
    "sessions": (ListSessions, SessionList),
    "preview": (PreviewParams, Preview),
    "locate": (Locate, str | None),
    "route": (SessionParams, Route),
    "diagnose": (Nothing, str),
    "filter": (FilterParams, Filtered),
    "marks": (MarksParams, dict[str, RowMarks]),
    "details": (TurnParams, RowDetails),
    "turn": (TurnParams, TurnInfo),
    "steps": (FoldParams, Steps),
    "call": (CallParams, CallInfo),
    "images": (TurnParams, list[ImageInfo]),
    "text": (TextParams, str),
    "summary": (CompactionParams, str),
    "summaryText": (CompactionParams, str),
    "review": (ReviewParams, ReviewInfo),
    "blame": (BlameParams, Blamed),
    "diff": (FileParams, Diff),
    "file": (FileParams, Location),
    "mention": (MentionParams, Location),
    "search": (SearchParams, Searched),
    "agents": (Nothing, list[AgentInfo]),
    "input": (InputParams, str),
    "foundPrompt": (FoundPrompt, str),
    "exportName": (ExportNameParams, str),
    "export": (ExportParams, None),
    "brief": (BriefParams, str),
    "usage": (UsageParams, str),
}
"""By name, the parameters and the result."""

NOTIFICATIONS: dict[str, type] = {
    "change": RowsUpdate,
    "sessionsChanged": Nothing,
    "attention": Attention,
    "wait": Wait,
    "finished": Finished,
    "expiring": Expiring,
    "remember": Memory,
    "board": Board,
    "hits": Hits,
    "textPart": TextPart,
}
"""From the sidecar."""
