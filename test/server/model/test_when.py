import time
from datetime import datetime

import pytest

from session_outline.model.errors import RefusalError
from session_outline.model.when import start_of_period

NOW = datetime.fromisoformat("2027-03-01T09:30")


@pytest.mark.parametrize(
    ("when", "start"),
    [
        ("today", "2027-03-01T00:00"),
        ("yesterday", "2027-02-28T00:00"),
        (" Yesterday", "2027-02-28T00:00"),
        ("90m", "2027-03-01T08:00"),
        ("1.5h", "2027-03-01T08:00"),
        ("2", "2027-02-27T09:30"),
        ("1w", "2027-02-22T09:30"),
        ("2027-01-31", "2027-01-31T00:00"),
        ("2027-01-31T10:00Z", "2027-01-31T10:00+00:00"),
    ],
)
def test_a_period_starts_where_its_words_say(monkeypatch, when, start):
    monkeypatch.setattr(time, "time", NOW.timestamp)
    assert start_of_period(when) == datetime.fromisoformat(start).timestamp()


@pytest.mark.parametrize("when", ["999999w", "0001-01-01"])
def test_no_period_starts_before_the_epoch(when):
    assert start_of_period(when) == 0


@pytest.mark.parametrize("when", ["", "soon", "-1d", "2027-02-30"])
def test_other_words_are_refused(when):
    with pytest.raises(RefusalError, match="yesterday"):
        start_of_period(when)
