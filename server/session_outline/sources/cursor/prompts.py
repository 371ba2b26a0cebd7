"""What the user typed of a transcript's message. Cursor puts its context in tagged blocks around that."""

from datetime import datetime, timedelta, timezone

from ...model.lazy import lazy_pattern
from ..formats.messages import UserText, notice_text

_QUERY = "<user_query>"
_UNNUMBERED_TAGS = "user_info|system_reminder|attached_files|rules|git_status|agent_transcripts"
_UNNUMBERED = lazy_pattern(rf"\s*<(?:{_UNNUMBERED_TAGS})>")
_INJECTED = lazy_pattern(
    rf"\s*<(?:{_UNNUMBERED_TAGS}|agent_skills|available_skills|manually_attached_skills|cursor_commands|additional_data"
    r"|open_and_recently_viewed_files|project_layout|mcp_\w+|system_notification|task_notification)[ >]"
)
_BLOCK = lazy_pattern(r"\s*+<([a-z]++[_-][a-z_-]++|rules|timestamp|memories)(?: [^<>]*+)?>")
_NOTICE = lazy_pattern(r"<(?:system|task|subagent)[_-]notification")
_WRITTEN_BY_CURSOR = (
    "Briefly inform the user about the task result",
    "The beginning of the above subagent result is already visible to the user",
)
_TIME = lazy_pattern(
    r"<timestamp>\w+, (?P<month>\w{3})\w* (?P<day>\d+), (?P<year>\d+), (?P<hour>\d+):(?P<minute>\d+) (?P<half>[AP]M) "
    r"\(UTC(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::(?P<minutes>\d\d))?)?\)"
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def read_user(text: str) -> UserText:
    start = _past_blocks(text)
    query = text.find(_QUERY, start)
    if query >= 0:
        typed = _inside_query(text[query + len(_QUERY) :])
        if typed.startswith(_WRITTEN_BY_CURSOR):
            return UserText(None, notice_text(text[:query]) or typed)
        return UserText(typed, time=_time_in(text[:query]))
    if _INJECTED.match(text) or (start and not text[start:].strip()):
        return UserText(None, notice_text(text) if _NOTICE.search(text) else "")
    return UserText(text)


def is_numbered(text: str) -> bool:
    _, query, rest = text.partition(_QUERY)
    return bool(_inside_query(rest)) if query else not _UNNUMBERED.match(text)


def _inside_query(rest: str) -> str:
    inside, closing, _ = rest.rpartition("</user_query>")
    return (inside if closing else rest).strip()


def _past_blocks(text: str) -> int:
    """Where the blocks before the query end. They may mention its tag."""
    at = 0
    while (block := _BLOCK.match(text, at)) and block[1] != "user_query":
        closing = f"</{block[1]}>"
        end = text.find(closing, block.end())
        if end < 0:
            break
        at = end + len(closing)
    return at


def _time_in(text: str) -> float | None:
    match = _TIME.search(text)
    if match is None:
        return None
    try:
        offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
        zone = timezone(-offset if match["sign"] == "-" else offset)
        year, month, day = int(match["year"]), _MONTHS.index(match["month"]) + 1, int(match["day"])
        hour = int(match["hour"]) % 12 + (12 if match["half"] == "PM" else 0)
        time = datetime(year, month, day, hour, int(match["minute"]), tzinfo=zone)
    except (ValueError, OverflowError):
        return None
    return time.timestamp() if 1970 < year < 3000 else None
