"""Coverage-guided fuzzing with atheris: `python test/fuzz/fuzz.py TARGET -max_total_time=300`.

It writes its own seeds to `.cache/fuzz/TARGET`, and any input that fails beside that folder.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

import atheris

ROOT = Path(__file__).parent.parent.parent
sys.path.append(str(ROOT / "test" / "server" / "support"))

with atheris.instrument_imports(include=["session_outline", "markdown_it"]):
    from hostile import HOSTILE, assert_inert
    from outlines import read_all, reader_of, spending_of, work_at
    from repository import compact
    from rollout import PATCH, Rollout
    from session_outline.export.document import Export, Options
    from session_outline.export.inert import is_inert
    from session_outline.export.markdown import MarkdownDocument
    from session_outline.model.changes import changes
    from session_outline.model.errors import UnreadableError
    from session_outline.model.jobs import finish
    from session_outline.model.records import decode
    from session_outline.model.session import Outline
    from session_outline.model.work import Work
    from session_outline.render.markdown import OverBudgetError
    from session_outline.render.masking import MASK, mask_parts
    from session_outline.render.text import TextRenderer
    from session_outline.sources import recognise
    from session_outline.sources.cursor.bubbles import add_to_work, outline_of, read_bubble
    from session_outline.sources.cursor.text_form import text_records
    from session_outline.sources.entire.git import tree_entries
    from session_outline.sources.formats.patches import edit_from_diff, edits_from_patch
    from session_outline.system.lines import Blob
    from transcript import Transcript, encode


def lines(data):
    """The parsers of Claude Code, Codex, Cursor's transcripts and Entire's compact form."""
    with suppress(UnreadableError):
        sound = all(decode(line) for line in data.splitlines()) and _has_no_repeated_key(data)
        reader = reader_of(data) if sound else recognise(Blob(data))[1]
        for index in range(len(read_all(reader).turns)):
            for change in changes(work_at(reader, index), reader.outline.cwd):
                assert len(change.sides) == 2
                assert change.added >= 0
        spending_of(reader), reader.span()


def _has_no_repeated_key(data):
    def unique(pairs):
        if len(dict(pairs)) != len(pairs):
            raise ValueError
        return dict(pairs)

    with suppress(ValueError, RecursionError):
        return all(json.loads(line, object_pairs_hook=unique) for line in data.splitlines())


def bubbles(data):
    records = [decode(line) for line in data.split(b"\n")]
    found = [read_bubble(str(number), record, 0) for number, record in enumerate(records)]
    for turn in finish(outline_of(found))[0].turns:
        own = slice(turn.start // 2, turn.end // 2)
        work = Work(turn)
        for index, (bubble, record) in enumerate(zip(found[own], records[own], strict=True)):
            add_to_work(work, index, bubble, record or {}, lambda _: "x")
        assert all(change.added >= 0 for change in changes(work, "/p"))


def small_forms(data):
    text = data.decode("utf-8", "replace")
    edits_from_patch(text), edit_from_diff("a", text), list(text_records(text)), tree_entries(data, 20)


def masking(data):
    text = data.decode("utf-8", "replace")
    rest = iter(text)
    # It only ever takes text away.
    assert MASK in text or all(character in rest for character in mask_parts([text], emails=True)[0].replace(MASK, ""))


def renderer(data):
    text = data.decode("utf-8", "replace")
    shown = TextRenderer(query=text[:3], is_file=lambda _: True)
    assert_inert(shown.marked(shown.markdown(text)))
    with suppress(OverBudgetError):
        assert is_inert(MarkdownDocument(Export(Outline(), None, "", Options())).markdown(text))


def line_seeds():
    sample = (ROOT / "sample" / "session.jsonl").read_bytes().splitlines(keepends=True)
    queued = Transcript().user("A").queue("enqueue", "B").queue("remove").attach("queued_command", prompt="B").say("b")
    cursor = {"role": "user", "message": {"content": [{"type": "text", "text": "<user_query>A</user_query>"}]}}
    seeds = [b"".join(sample[start : start + 6]) for start in range(0, len(sample), 4)]
    for paginated in (True, False):
        rollout = Rollout(Path(), paginated=paginated).user("A").call("apply_patch", "Success", input=PATCH).ran("ls")
        seeds.append(bytes(rollout.say("a").done().event("thread_rolled_back", num_turns=1)))
    return [*seeds, bytes(queued), compact("A"), encode([cursor, cursor | {"role": "assistant"}])]


TOOL = {
    "name": "apply_patch",
    "status": "completed",
    "rawArgs": json.dumps({"patch": PATCH}),
    "result": '{"diff":{"chunks":[{}]}}',
}
SEEDS = {
    lines: line_seeds(),
    bubbles: [encode([{"type": 1, "text": "A", "createdAt": 5}, {"type": 2, "toolFormerData": TOOL, "thinking": {}}])],
    small_forms: [PATCH.encode(), b"user:\nA\nassistant:\n[Tool call] Read\n  path: a\n", b"40000 a\0" + b"1" * 20],
    masking: [b'password = "hunter2" a://b:c@d.ef Bearer a1b2c3d4e5f6g7 --token x1y2z3 sk-ant-a1b2c3d4e5f6g7h8i9j0k1'],
    renderer: [text.encode() for text in HOSTILE],
}

if __name__ == "__main__":
    target = next(target for target in SEEDS if target.__name__ == sys.argv[1])
    corpus = ROOT / ".cache" / "fuzz" / target.__name__
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]):
        (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}-", "-timeout=10", *sys.argv[2:]], target)
    atheris.Fuzz()
