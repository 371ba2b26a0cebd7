"""Recovering whole records from a damaged line."""

import json

import pytest

from session_outline.model.damage import records_in
from session_outline.model.records import MAX_VALUES, decode
from transcript import Transcript, encode, text

AWKWARD = 'a "quote", {braces}, {} and [brackets]: é\\" \\'
RESULT, PROMPT = Transcript().result([text(AWKWARD)], {"file": {"lines": [AWKWARD]}}).user(AWKWARD).records


def line_of(record):
    return encode([record])


def test_a_record_is_recovered_wherever_the_one_before_it_was_cut():
    whole = line_of(RESULT)
    for cut in range(1, len(whole) - 1):
        assert records_in(whole[:cut] + line_of(PROMPT)) == [(cut, PROMPT)]


def test_a_field_of_a_cut_record_is_never_a_record():
    nested = {"type": "user", "message": PROMPT["message"], "uuid": "u"}
    whole = line_of(Transcript().node({"type": "progress", "data": {"message": nested, "all": [nested]}}).records[0])
    for cut in range(len(whole) - 1):
        assert records_in(whole[:cut] + b"\n") == []


@pytest.mark.parametrize("junk", [b"\0" * 4096, b"\xff\xfe junk", b'"', b"}}", b"error:", b"\\"])
def test_junk_before_or_after_a_record(junk):
    assert records_in(junk + line_of(PROMPT)) == [(len(junk), PROMPT)]
    assert records_in(line_of(PROMPT)[:-1] + junk + b"\n") == [(0, PROMPT)]


def test_records_that_lost_only_their_newline():
    line = line_of(RESULT)[:-1] + line_of(PROMPT)[:-1] + b"\0\0" + line_of(RESULT)
    assert [record for _, record in records_in(line)] == [RESULT, PROMPT, RESULT]


def test_commas_inside_a_string_are_not_values():
    record = {"before": "\\", "paste": '1,"[{' * MAX_VALUES}
    assert decode(json.dumps(record).encode()) == record
