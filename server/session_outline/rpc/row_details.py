"""What a closed row says under its prompt. It is asked only for the rows on screen."""

from html import escape

from ..model.changes import changes
from ..model.screen_text import answer_on_screen
from ..model.session import Turn
from ..model.work import Work
from ..render.cards import Asked, Plan, cards_of
from ..render.facts import prompt_line
from ..render.plain import duration, one_line
from ..render.text import TextRenderer
from . import protocol as wire
from .file_views import change_count
from .rows import ROW

_PREVIEW = 160
_PREVIEWED = 1000
"""Characters of an answer that are enough for its preview, even if most are markup."""
_ALWAYS_IN_SIGHT = 40
"""Characters of a prompt that even the narrowest row shows."""
_BEFORE_MATCH = 12


def details_of(work: Work, cwd: str | None) -> wire.RowDetails:
    turn, renderer = work.turn, TextRenderer()
    answers = turn.answers
    details = wire.RowDetails(
        preview=_preview(answers[0].text, renderer) if answers else "", commits=commit_infos(work, renderer)
    )
    if work.seconds is not None:
        details["duration"] = duration(work.seconds)
    if files := changes(work, cwd):
        details["changes"] = change_count(files)
    if failures := sum(call.outcome == "failed" for call in work.calls):
        details["failures"] = failures
    if question := _open_question(work, cwd):
        details["question"] = renderer.line(question, _PREVIEW)
    if turn.segments and turn.segments[-1].kind == "error":
        details["error"] = renderer.line(turn.segments[-1].text, _PREVIEW)
    return details


def commit_infos(work: Work, renderer: TextRenderer) -> list[wire.CommitInfo]:
    return [wire.CommitInfo(hash=commit.hash[:7], subject=renderer.line(commit.subject)) for commit in work.commits]


def _preview(answer: str, renderer: TextRenderer) -> str:
    return one_line(answer_on_screen(renderer.text(answer)[:_PREVIEWED]), _PREVIEW)


def _open_question(work: Work, cwd: str | None) -> str | None:
    """A question or a plan that the turn ended on, with no reply."""
    for card in cards_of(work, cwd):
        if isinstance(card, Asked) and card.answer is None and card.call == len(work.calls) - 1:
            return card.question
        if isinstance(card, Plan) and card.outcome == "pending":
            return "A plan has not been approved"
    return None


def marks_of(turn: Turn, texts: list[str], renderer: TextRenderer) -> wire.RowMarks:
    """`texts` are those of the turn that the filter looks at, as they read on screen, the prompt first."""
    line = prompt_line(turn, renderer, ROW)
    marks = wire.RowMarks(text=renderer.marked(escape(line, quote=False)))
    weight = renderer.matcher.weight
    prompt, *others = texts
    if weight(prompt) > weight(line[:_ALWAYS_IN_SIGHT]):
        others.insert(0, prompt)
    best = max(others, key=weight, default="")
    if weight(best):
        # Masked whole, since a line alone may not show that it is part of a secret.
        best_line = max(renderer.text(best).split("\n"), key=weight)
        snippet = renderer.snippet(best_line if weight(best_line) else best, _PREVIEW, _BEFORE_MATCH)
        marks["line"] = renderer.marked(escape(snippet, quote=False))
    return marks
