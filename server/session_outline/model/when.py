"""The start of a period, in the words that a user gives for it."""

import time
from datetime import datetime, timedelta

from .errors import RefusalError
from .lazy import lazy_pattern

_AGE = lazy_pattern(r"(\d{1,6}(?:\.\d+)?)([mhdw]?)")
_SECONDS_IN = {"m": 60, "h": 3600, "d": 86400, "w": 604800}
_DAYS_AGO = {"today": 0, "yesterday": 1}
_FORMS = "give today, yesterday, an age such as 12h or 7d, or a date such as 2027-01-31"


def start_of_period(when: str) -> float:
    """In seconds since the epoch, and never before it. A day starts at local midnight. Raises `RefusalError`."""
    word = when.strip().lower()
    if age := _AGE.fullmatch(word):
        return max(0.0, time.time() - float(age[1]) * _SECONDS_IN[age[2] or "d"])
    if word in _DAYS_AGO:
        today = datetime.fromtimestamp(time.time()).astimezone().date()
        return datetime.combine(today - timedelta(days=_DAYS_AGO[word]), datetime.min.time()).timestamp()
    try:
        start = datetime.fromisoformat(when.strip())
        return max(0.0, start.timestamp()) if start.year >= 1970 else 0.0
    except (ValueError, OverflowError, OSError):
        raise RefusalError(_FORMS) from None
