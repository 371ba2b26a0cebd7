"""However a transcript is spelled or cut into reads, it has one outline."""

import json
import random
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from outlines import read_all, reader_of, usage_of, work_at
from rollout import Rollout
from session_outline.model.changes import changes
from session_outline.sources import recognise
from session_outline.system.lines import Blob
from session_outline.system.tail import Tail
from transcript import Transcript, encode, image, text

TRAPS = [
    '"}]',
    '"type":"text"',
    '{"parentUuid":null',
    '"type":"tool_result"',
    "\\",
    "\n",
    "\u2028",
    "é",
    "価",
    "🛒",
    " ",
    "a",
]
words = st.lists(st.sampled_from([*TRAPS, "<task-notification>", '"data":"', "isApiErrorMessage"]), max_size=4).map(
    "".join
)

CLAUDE = [
    lambda t, w: t.user(w),
    lambda t, w: t.user(w, parent=None),
    lambda t, w: t.user([text(w), image("A" * 40_000)]),
    lambda t, w: t.user(w, isMeta=True),
    lambda t, w: t.say(w),
    lambda t, w: t.say(w, response="same"),
    lambda t, w: t.say(w, isApiErrorMessage=True),
    lambda t, w: t.say(w, isSidechain=True),
    lambda t, w: t.think(w, response="same"),
    lambda t, w: t.bash(w, w),
    lambda t, w: t.edit(w, w, w, "new"),
    lambda t, w: t.call("Agent", {"prompt": w}),
    lambda t, w: t.blocks({"type": "tool_use", "id": "x", "name": "Read", "input": {"a": w}}, text(w)),
    lambda t, w: t.blocks(text(w), text(w)),
    lambda t, w: t.node({"type": "progress", "data": {"message": Transcript().user(w).records[0]}}),
    lambda t, w: t.attach("queued_command", prompt=w),
    lambda t, w: t.attach("file", content=w),
    lambda t, w: t.queue("enqueue", w),
    lambda t, w: t.queue("remove"),
    lambda t, w: t.compact(w),
    lambda t, w: t.title(w),
    lambda t, w: t.raw(type="mode", mode=w),
    lambda t, w: t.bash(w, f"The user doesn't want to proceed. The user said:{w}", error=True),
    lambda t, w: t.call("AskUserQuestion", {"questions": [{"question": w}]}),
    lambda t, w: t.result("Answered.", {"answers": {w: w}}),
    lambda t, w: t.say("No response requested.", model="<synthetic>"),
    lambda t, w: t.raw(type="last-prompt", lastPrompt=w, sessionId="s"),
    lambda t, w: t.records.extend(t.records[:4]),
]
CODEX = [
    lambda r, w: r.user(w),
    lambda r, w: r.user(w, steer=True),
    lambda r, w: r.say(w),
    lambda r, w: r.done(),
    lambda r, w: r.call("exec", w, input=w),
    lambda r, w: r.call("apply_patch", "Success", input=f"*** Begin Patch\n*** Add File: {w}\n+x\n*** End Patch"),
    lambda r, w: r.ran(w, w),
    lambda r, w: r.message("developer", w),
    lambda r, w: r.event("thread_rolled_back", num_turns=1),
    lambda r, w: r.line("compacted", {"message": w}),
]


@st.composite
def transcripts(draw, agents=("claude", "codex")):
    is_claude = draw(st.sampled_from(agents)) == "claude"
    made = Transcript(id="s") if is_claude else Rollout(Path(), paginated=draw(st.booleans()))
    for act, said in draw(st.lists(st.tuples(st.sampled_from(CLAUDE if is_claude else CODEX), words), max_size=25)):
        act(made, said)
    return made


def meaning(outline):
    """All but positions."""
    turns = [
        (
            turn.prompt,
            turn.kind,
            turn.rewound,
            turn.touched,
            turn.asides,
            [(item.kind, item.text, item.closing) for item in turn.segments],
        )
        for turn in outline.turns
    ]
    compactions = [(item.before, item.summary) for item in outline.compactions]
    return turns, outline.title, compactions, outline.ledger


def respelled(value, rand):
    if isinstance(value, dict):
        items = [(key, respelled(item, rand)) for key, item in value.items()]
        return dict(rand.sample(items, len(items)) if rand.random() < 0.3 else items)
    return [respelled(item, rand) for item in value] if isinstance(value, list) else value


@settings(max_examples=400)
@given(transcripts(), st.integers())
def test_the_fast_pass_agrees_with_parsing_whatever_the_key_order_and_spacing(transcript, seed):
    rand = random.Random(seed)
    lines = [
        json.dumps(
            respelled(record, rand),
            ensure_ascii=rand.random() < 0.3,
            separators=rand.choice([(",", ":")] * 3 + [(", ", ": ")]),
        )
        + rand.choice(["\n", "\n", "\r\n", " \n"])
        for record in transcript.records
    ]
    data = rand.choice(["", "\ufeff"]).join(["", "".join(lines)]).encode() if lines else b""
    assert meaning(reader_of(data).outline) == meaning(reader_of(transcript).outline)


@settings(max_examples=600)
@given(transcripts(["claude"]), st.integers())
def test_the_fast_pass_agrees_with_parsing_when_lines_are_torn(transcript, seed):
    rand = random.Random(seed)
    lines = [encode([record]) for record in Transcript().user("First").records + transcript.records]
    damaged = rand.sample(range(1, len(lines) - 1), min(3, max(0, len(lines) - 2)))
    for index in damaged:
        # Most cuts leave a valid head. Only parsing can tell that a line which ends in a brace is not whole.
        torn = lines[index][: rand.randrange(1, len(lines[index]))]
        lines[index] = torn + rand.choice([b"", b"", b"\0\0", b"" if torn.endswith(b"}") else b"\n"])
    problems = reader_of(b"".join(lines)).outline.problems
    assert bool(problems) == bool(damaged)


@settings(max_examples=200)
@given(transcripts(), st.lists(st.floats(0, 1), max_size=8), st.booleans())
def test_any_cutting_into_reads_gives_the_outline_of_one_read(tmp_path_factory, transcript, cuts, before_newlines):
    data, path = bytes(transcript), tmp_path_factory.getbasetemp() / "cut.jsonl"
    ends = [int(cut * len(data)) for cut in cuts]
    ends = [data.find(b"\n", end) for end in ends if end < len(data)] if before_newlines else ends
    whole, written = reader_of(data), 0
    path.write_bytes(b"")
    reader = type(whole)(Tail(str(path)))
    for end in sorted([*ends, len(data)]):
        with path.open("ab") as file:
            written += file.write(data[written:end])
        if turns := read_all(reader).turns:
            work_at(reader, len(turns) - 1)
    assert meaning(reader.outline) == meaning(whole.outline)
    for index in range(len(whole.outline.turns)):
        assert work_at(reader, index).calls == work_at(whole, index).calls


odd_values = st.sampled_from(
    [None, True, -1, 1e308, 2**70, "", "x", [], [None], [[]], {}, {"type": []}, [{"type": {}}]]
)


@settings(max_examples=600)
@given(transcripts(), st.integers(), odd_values)
def test_no_field_of_another_type_raises(transcript, seed, odd):
    rand = random.Random(seed)

    def spoiled(value):
        if rand.random() < 0.06:
            return odd
        if isinstance(value, dict):
            return {key: spoiled(item) for key, item in value.items()}
        return list(map(spoiled, value)) if isinstance(value, list) else value

    data = encode([*transcript.records[:1], *map(spoiled, transcript.records[1:])])
    _, reader = recognise(Blob(data))
    outline = read_all(reader)
    for index in range(len(outline.turns)):
        changes(work_at(reader, index), outline.cwd)
    usage_of(reader), reader.span()
    assert outline.ledger.total() == len(transcript.records)
