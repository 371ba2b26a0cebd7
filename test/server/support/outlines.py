"""The one way in which tests turn a transcript into its outline."""

import sys

import pytest

from session_outline.model.cost import tally_of
from session_outline.model.jobs import finish
from session_outline.sessions.spending import SpendingCounter
from session_outline.sources import recognise
from session_outline.system.lines import Blob

# Give each use its own reason, as in `@posix_only(reason="Windows has no fork")`.
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


def reader_of(transcript):
    """It also checks that the fast pass agrees with parsing every line, and that every line is accounted for."""
    data = bytes(transcript)
    (_, fast), (_, plain) = recognise(Blob(data)), recognise(Blob(data))
    plain.thorough = True
    assert read_all(fast) == read_all(plain)
    assert fast.outline.ledger.total() == len(data.removesuffix(b"\n").split(b"\n")) * bool(data)
    return fast


def read_all(reader):
    return finish(reader.read_to_end())


def work_at(reader, index):
    return finish(reader.checked_work(index))


def spending_of(reader):
    return finish(SpendingCounter(reader.meter).update())


def usage_of(reader):
    tally = spending_of(reader).tally
    return tally and tally.usage


def usage_in(work):
    """Without its subagents'."""
    return tally_of(work.responses.values()).usage


def pairs(outline):
    return [(turn.prompt, turn.answer) for turn in outline.turns]


def turns(transcript):
    return pairs(reader_of(transcript).outline)


def prompts(transcript):
    return [prompt for prompt, _ in turns(transcript)]


def rewound(outline):
    return [turn.prompt for turn in outline.turns if turn.rewound]


def steps(work):
    return [(call.name, call.target, call.outcome) for call in work.calls]
