"""A turn in a brief: what was asked, and what came of it."""

from collections import Counter

from ...model.changes import changes
from ...model.paths import relative
from ...model.session import Segment
from ...model.work import Call, Work
from ...render.cards import FailedSubagent, Refusal, cards_of
from ...render.facts import OUTCOMES, target_of
from ...render.passages import of_segment
from .condensing import run_together
from .prose import inline, quoted, standalone
from .quoter import Quoter
from .story import Story

_LEAST_PROMPT, _LEAST_ANSWER = 120, 160
_KEEPS_LINES = 500
"""A longer text is quoted line by line. A shorter one reads well enough as one."""
_NAMED = 3
_CALL, _ENDING = 70, 200


def turn_item(story: Story, index: int, quoter: Quoter, prompt_room: int, answer_room: int) -> list[str]:
    """The lines of a list's item."""
    work = story.work(index)
    lines = _labelled(f"- **Turn {index + 1}.**", _asked(work, quoter, max(prompt_room, _LEAST_PROMPT)), "  ")
    return lines + _outcome(story, index, quoter, max(answer_room, _LEAST_ANSWER))


def facts_item(story: Story, index: int, quoter: Quoter) -> list[str]:
    """The line under a turn that names its mishaps, files and commits, if it has any."""
    work, cwd = story.work(index), story.outline.cwd
    facts = [*_mishaps(work, cwd, quoter), *_changes(work, cwd, quoter)]
    return [f"  - {' '.join(facts)}"] if facts else []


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
    turn, is_last = work.turn, index == story.standing[-1]
    ends_in_call = _ends_in_call(work, turn.answers)
    lines = []
    if turn.answers:
        text = quoter.answer("\n\n".join(answer.text for answer in turn.answers), room)
        label = "  - Last said:" if ends_in_call or work.breaks_off or _stop_of(work) else "  - Outcome:"
        lines += _labelled(label, text if len(text) >= _KEEPS_LINES else run_together(text), "    ")
    elif work.calls and (subagent := work.calls[-1].subagent) and subagent.turn.answer:
        lines += _labelled("  - A subagent reported:", quoter.answer(subagent.turn.answer, room), "    ")
    elif len(work.calls) > 1:
        lines.append(f"  - {_calls(work, story.outline.cwd, quoter)}")
    if turn.kind == "shell" and turn.segments and turn.segments[-1].kind == "output":
        lines += _labelled("  - Output:", quoter.output(turn.segments[-1].text), "    ")
    if unfinished := _why_unfinished(story, index, quoter):
        lines.append(f"  - {unfinished}")
    if is_last and ends_in_call:
        lines.append(f"  - Last call: {_last_call(work.calls[-1], story.outline.cwd, quoter)}")
    return lines


def _why_unfinished(story: Story, index: int, quoter: Quoter) -> str | None:
    work = story.work(index)
    turn, ends_in_call = work.turn, _ends_in_call(work, work.turn.answers)
    if ends_in_call and work.calls[-1].plan and work.calls[-1].outcome == "refused":
        return "It proposed a plan, which the user refused."
    if stop := _stop_of(work):
        return standalone(quoter.line(of_segment(stop).text, _ENDING))
    if not ends_in_call and not work.breaks_off and (turn.answers or turn.kind != "prompt"):
        return None
    if index < len(story.outline.turns) - 1:
        return f"Unfinished when turn {index + 2} came." if work.calls else "No answer."
    return "No answer yet." if story.listing.running else "Unfinished: the transcript ends here."


def _stop_of(work: Work) -> Segment | None:
    """The error or the interruption that ended it."""
    last = next((segment for segment in reversed(work.turn.segments) if segment.kind != "thinking"), None)
    return last if last and last.kind in ("error", "interrupted") else None


def _calls(work: Work, cwd: str | None, quoter: Quoter) -> str:
    """What a turn did, where it never said so itself."""
    counts = Counter(quoter.line(f"{call.name} {target_of(call, cwd)}", _CALL) for call in work.calls)
    chosen = sorted(counts, key=counts.__getitem__)[-_NAMED - 1 :]  # The most frequent, and then the latest.
    named = [quoter.code(what) + (f" ({counts[what]} times)" if counts[what] > 1 else "") for what in chosen]
    lead = "Its calls:" if len(named) == len(counts) else f"Among its {len(work.calls):,} calls:"
    return f"{lead} {', '.join(named)}."


def _last_call(call: Call, cwd: str | None, quoter: Quoter) -> str:
    what, outcome = quoter.code(f"{call.name} {target_of(call, cwd)}"), OUTCOMES[call.outcome]
    if call.outcome != "failed" or not call.output:
        return f"{what} ({outcome})"
    error = call.output.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
    return f"{what} ({outcome}: {inline(quoter.line(error, _ENDING))})"


def _ends_in_call(work: Work, answers: list[Segment]) -> bool:
    return bool(work.calls) and (not answers or work.calls[-1].at > answers[-1].at)


def _mishaps(work: Work, cwd: str | None, quoter: Quoter) -> list[str]:
    """A refusal with words of the user's is among the decisions."""
    cards = cards_of(work, cwd)
    refused = [quoter.line(card.what, _CALL) for card in cards if isinstance(card, Refusal) and not card.feedback]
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
