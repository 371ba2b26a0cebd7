"""The text that a command left in a file which its result only names."""

from typing import NamedTuple

from ...model.changes import FileChange, MadeEdit, changes_of, edits_of
from ...model.edits import Doubt, Text, whole_text
from ...model.jobs import Job
from ...model.paths import comparable, join
from ...model.records import count, decode, mapping, string
from ...model.session import Turn
from ...model.work import Work
from ...system.lines import Lines
from .backups import Backups, call_at
from .snippets import Snippet

_NOTICE = "edited_text_file"
_RESPONSE = b'"role":"assistant"'


class _Notice(NamedTuple):
    """Tells the agent that a file has changed on disk."""

    at: int
    path: str
    snippet: Snippet


class Aftermath:
    """It takes the text from the notice that follows the command, or else from the next prompt's backup."""

    def __init__(self, lines: Lines, cwd: str | None, following: Turn | None, backups: list[Backups]) -> None:
        """`backups` are those of the `following` turn."""
        self._lines, self._cwd, self._following, self._backups = lines, cwd, following, backups

    def attach(self, work: Work) -> Job[None]:
        if not any(edit.only_names for member in work.family() for call in member.calls for edit in call.edits):
            return
        notices, _ = yield from self._notices(work.turn)
        for change in changes_of(edits_of(work, self._cwd)):
            own = [notice for notice in notices if notice.path == comparable(change.path)]
            edits = list(change.edits)
            for index, made in enumerate(edits):
                # Without the text that it began from, the one that it left shows no change.
                if not made.edit.only_names or (before := _last_known(edits[: index + 1])) is None:
                    continue
                snippet = _snippet_after(work, made, edits[index + 1 :], own)
                text = snippet.applied_to(before) if snippet else None
                after = None if text is None else whole_text(change.path, text, Doubt.ENDING)
                if after is None and made is edits[-1] and not made.rewound:
                    after = yield from self._at_next_prompt(change.path, snippet)
                if after and list(after.lines) != before:
                    edits[index] = made._replace(edit=made.edit._replace(after=after))
                    self._give(work, made, after)
                yield

    def _give(self, work: Work, made: MadeEdit, after: Text) -> None:
        call = call_at(work, made.subagent, made.call)
        # Snapshots of the work share the list, so it is replaced and not changed.
        call.edits = [
            edit._replace(after=after) if join(self._cwd, edit.path) == made.edit.path else edit for edit in call.edits
        ]

    def _at_next_prompt(self, path: str, snippet: Snippet | None) -> Job[Text | None]:
        """None if the user may have changed the file meanwhile, which the agent is told before it responds."""
        if self._following is None:
            return None
        notices, responded = yield from self._notices(self._following, until_response=True)
        if not responded or any(notice.path == comparable(path) for notice in notices):
            return None
        for backups in self._backups:
            if text := (yield from backups.at_prompt(self._following, self._lines, path, self._cwd)):
                is_other = snippet and snippet.length is not None and not snippet.measures("".join(text.lines))
                return None if is_other else text
        return None

    def _notices(self, turn: Turn, until_response: bool = False) -> Job[tuple[list[_Notice], bool]]:
        """A turn's notices, and whether it stopped at a response."""
        notices: list[_Notice] = []
        for batch in self._lines.between(turn.start, turn.end):
            at = batch.at
            for line in batch.lines:
                if until_response and _RESPONSE in line:
                    return notices, True
                if _NOTICE.encode() in line and (notice := self._notice_in(line, at)):
                    notices.append(notice)
                at += len(line)
            yield
        return notices, False

    def _notice_in(self, line: bytes, at: int) -> _Notice | None:
        attachment = mapping(mapping(decode(line)).get("attachment"))
        if attachment.get("type") != _NOTICE:
            return None
        length = count(mapping(attachment.get("rereadEntry")).get("contentLength")) or None
        path = comparable(join(self._cwd, string(attachment.get("filename"))))
        return _Notice(at, path, Snippet(string(attachment.get("snippet")), length))


def _last_known(edits: list[MadeEdit]) -> list[str] | None:
    """The file's lines before the last of a turn's edits, if all of them are known."""
    # A command whose lines stay unknown is part of what the next text shows.
    known = [made for made in edits if made.edit.before or not made.edit.only_names]
    weave = FileChange(edits[-1].edit.path, known).replay().weave
    return [line.text or "" for line in weave.lines] if weave.is_whole else None


def _snippet_after(work: Work, made: MadeEdit, later: list[MadeEdit], notices: list[_Notice]) -> Snippet | None:
    """The first one between an edit and the next of that file. A subagent's calls have no place among the notices."""
    if made.subagent or (later and later[0].subagent):
        return None
    start, end = work.calls[made.call].at, work.calls[later[0].call].at if later else work.turn.end
    return next((notice.snippet for notice in notices if start < notice.at < end), None)
