"""A turn in a brief: what was asked, and what came of it."""

from ...model.changes import changes
from ...model.paths import relative
from ...model.session import Segment
from ...model.work import Work
from ...render.cards import FailedSubagent, Refusal, cards_of
from ...render.facts import OUTCOMES, target_of
from ...render.passages import of_segment
from .condensing import run_together
from .prose import inline, quoted, standalone
from .quoter import Quoter
from .story import Story

_LEAST_PROMPT, _LEAST_ANSWER = 100, 110
_KEEPS_LINES = 500
"""A longer text is quoted line by line. A shorter one reads well enough as one."""
_NAMED = 3
_REFUSED, _ENDING = 70, 200


def turn_item(story: Story, index: int, quoter: Quoter, prompt_room: int, answer_room: int) -> list[str]:
    """The lines of a list's item."""
    work = story.work(index)
    lines = _labelled(f"- **Turn {index + 1}.**", _asked(work, quoter, max(prompt_room, _LEAST_PROMPT)), "  ")
    lines += _outcome(story, index, quoter, max(answer_room, _LEAST_ANSWER))
    if facts := [*_mishaps(work, story.outline.cwd, quoter), *_changes(work, story.outline.cwd, quoter)]:
        lines.append(f"  - {' '.join(facts)}")
    return lines


def _labelled(label: str, text: str, indent: str) -> list[str]:
    if len(text) < _KEEPS_LINES or "\n" not in text:
        return [f"{label} {inline(text)}"]
    return [label, *(indent + line for line in quoted(text))]


def _asked(work: Work, quoter: Quoter, room: int) -> str:
    turn = work.turn
    words = f"({turn.reason})" if turn.reason else quoter.typed(turn.prompt, room)
    if turn.kind == "shell" and not words.startswith("!"):
        words = f"! {words}"
    if turn.images:
        words += " (with an image)" if turn.images == 1 else f" (with {turn.images} images)"
    return f"(Rewound.) {words}" if turn.rewound else words or "(An attachment)"


def _outcome(story: Story, index: int, quoter: Quoter, room: int) -> list[str]:
    work = story.work(index)
    turn, is_last = work.turn, index == len(story.outline.turns) - 1
    lines = []
    if answers := turn.answers:
        went_on = _ends_in_call(work, answers)
        text = quoter.answer("\n\n".join(answer.text for answer in answers), room)
        label = "  - Last said:" if went_on else "  - Outcome:"
        lines += _labelled(label, text if len(text) >= _KEEPS_LINES else run_together(text), "    ")
    elif work.calls and (subagent := work.calls[-1].subagent) and subagent.turn.answer:
        lines += _labelled("  - A subagent reported:", quoter.answer(subagent.turn.answer, room), "    ")
    ending = next((segment for segment in reversed(turn.segments) if segment.kind != "thinking"), None)
    if ending and ending.kind in ("error", "interrupted"):
        lines.append(f"  - {standalone(quoter.line(of_segment(ending).text, _ENDING))}")
    elif ending and ending.kind == "output" and turn.kind == "shell":
        lines += _labelled("  - Output:", quoter.typed(ending.text, room), "    ")
    elif not lines and turn.kind == "prompt":
        lines.append("  - No answer yet." if is_last and story.listing.running else "  - No answer.")
    if is_last and _ends_in_call(work, answers):
        call = work.calls[-1]
        what = f"{call.name} {target_of(call, story.outline.cwd)}"
        lines.append(f"  - Last call: {quoter.code(what)} ({OUTCOMES[call.outcome]})")
    return lines


def _ends_in_call(work: Work, answers: list[Segment]) -> bool:
    return bool(work.calls) and (not answers or work.calls[-1].at > answers[-1].at)


def _mishaps(work: Work, cwd: str | None, quoter: Quoter) -> list[str]:
    """A refusal with words of the user's is among the decisions."""
    cards = cards_of(work, cwd)
    refused = [quoter.line(card.what, _REFUSED) for card in cards if isinstance(card, Refusal) and not card.feedback]
    failed = [card.agent for card in cards if isinstance(card, FailedSubagent)]
    return [*_naming("Permission refused for", refused, quoter), *_naming("Subagent failed:", failed, quoter)]


def _changes(work: Work, cwd: str | None, quoter: Quoter) -> list[str]:
    paths = [relative(change.path, cwd) for change in changes(work, cwd)]
    hashes = [commit.hash for commit in work.commits] or [(work.commit or "")[:7]]
    return [*_naming("Changed", paths, quoter), *_naming("Committed", list(filter(None, hashes)), quoter)]


def _naming(verb: str, names: list[str], quoter: Quoter) -> list[str]:
    """A sentence, unless there are no names."""
    names = list(dict.fromkeys(names))
    if not names:
        return []
    if len(names) <= _NAMED + 1:
        return [f"{verb} {', '.join(map(quoter.code, names))}."]
    return [f"{verb} {', '.join(map(quoter.code, names[:_NAMED]))} and {len(names) - _NAMED} more."]
