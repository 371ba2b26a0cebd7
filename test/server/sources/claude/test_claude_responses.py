"""The scan of raw bytes finds the responses that parsing every line does."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from project import SHARED
from session_outline.model.damage import records_in
from session_outline.model.usage import Response
from session_outline.sources.claude import responses
from session_outline.sources.claude.responses import response_of, responses_in
from spending import FORMS, SONNET, respond
from transcript import START, Transcript

COUNT = st.integers(0, 10**10)
QUOTED = bytes(respond(Transcript(), 777)).decode()
CONTENT = st.sampled_from(
    [
        [{"type": "text", "text": QUOTED}],
        [{"type": "tool_use", "id": "t", "name": "Post", "input": {"usage": {"input_tokens": 5}}}],
        [{"type": "tool_use", "id": "t", "name": "Post", "input": {"message": json.loads(QUOTED)["message"]}}],
        [],
    ]
)
RESPONSE = st.fixed_dictionaries(
    dict.fromkeys(["fresh", "read", "written", "output"], COUNT)
    | {"hour": st.integers(0, 1), "searches": st.integers(0, 1), "speed": st.sampled_from(["standard", "fast"])}
    | {"form": st.sampled_from(FORMS), "id": st.sampled_from(["a", "b", "c", "é"]), "content": CONTENT}
    | {"model": st.sampled_from([SONNET, "<synthetic>", "vendor/model"]), "stop": st.sampled_from([None, "tool_use"])}
)


def parsed(data):
    found = (response_of(record) for line in data.splitlines() for _, record in records_in(line))
    return {response.id: response for response in found if response}


def scanned(data):
    return responses_in(data, len(data))


@given(st.lists(RESPONSE, max_size=6), st.booleans())
def test_any_responses_however_they_are_spaced(items, is_spaced):
    transcript = Transcript().user("Go")
    for item in items:
        respond(transcript, **item).result("ok", {"usage": {"input_tokens": 9}})
        transcript.node({"type": "progress", "data": {"message": json.loads(QUOTED)}})
    data = (
        "".join(json.dumps(item) + "\r\n" for item in transcript.records).encode() if is_spaced else bytes(transcript)
    )
    assert scanned(data) == parsed(data)


@pytest.mark.parametrize("form", FORMS)
def test_the_usual_forms_are_not_parsed(form, monkeypatch):
    monkeypatch.setattr(responses, "records_in", None)
    data = bytes(respond(Transcript(), 1, 20, 300, 4000, hour=100, id="m", form=form))
    assert scanned(data) == {"m": Response("m", START + 1, SONNET, "", 321, 4000, 20, 300, 100 * (form != "oldest"))}


def test_a_response_that_was_cut_short_does_not_take_the_next_ones_tokens():
    cut, whole = bytes(respond(Transcript(), 1, id="cut")), bytes(respond(Transcript(), 2, id="whole"))
    for size in range(cut.index(b'"timestamp"')):
        assert {id: item.input_tokens for id, item in scanned(cut[:size] + whole).items()} == {"whole": 2}, size


@pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared")
def test_real_files():
    paths = [*(SHARED / "public" / "claude").rglob("*.jsonl"), *SHARED.glob("recordings/claude-*/projects/**/*.jsonl")]
    assert sum(len(scanned(path.read_bytes())) for path in paths) > 1000
    for path in paths:
        assert scanned(path.read_bytes()) == parsed(path.read_bytes()), path
