"""The brief of one session."""

import re

from ...render.plain import local_time
from .budget import BUDGET, Draft
from .condensing import CUT
from .prose import inline, quoted
from .quoter import Quoter
from .sections import Sections, counted
from .story import Story

REACH = 100
"""Of a longer session, the files and commits are those of so many turns, as each turn's work has to be loaded."""
_TITLE = 100
_PULL_REQUEST = 300
_PLAIN_ID = re.compile(r"\w[\w.-]{0,99}", re.ASCII)
_STATES = {"working": "still working", "waiting": "waiting for the user", "idle": "open, and idle"}


def session_draft(story: Story, quoter: Quoter, room: int) -> Draft:
    quoter.has_cut = False
    sections = Sections(story, quoter, room, REACH)
    draft = Draft([f"# {title_of(story, quoter, _TITLE)}", "", _about(story, quoter), ""])
    if room and (summary := _earlier_summary(story)):
        draft.add_section("Before the first turn, as the agent summarised it", quoted(quoter.answer(summary, room)))
    draft.add_section("What was asked, and what came of it", sections.turns())
    for label, lines in sections.plans():
        draft.add_section(label, lines)
    draft.add_section("The user's decisions", sections.decisions())
    reach = f" since turn {story.covered[-REACH] + 1}" if len(story.covered) > REACH else ""
    draft.add_section(f"Files changed{reach}", [f"- {words}" for words in sections.files()])
    draft.add_section(f"Commits{reach}", sections.commits())
    todos = sections.todos()
    if todos and story.todos:
        index, whole_list = story.todos
        done = sum(todo.state == "done" for todo in whole_list)
        draft.add_section(f"Open to-dos ({done} of {len(whole_list)} done, as of turn {index + 1})", todos)
    draft.add_section("To resume", [_resuming(story, quoter)])
    draft.is_complete = sections.is_complete and not quoter.has_cut
    draft.add_section("Left out", _left_out(story, sections, quoter.has_cut))
    return draft


def title_of(story: Story, quoter: Quoter, limit: int) -> str:
    title = inline(quoter.line(story.name, limit)) or "Session"
    return f"{title} #" if title.endswith("#") else title  # Or else its own mark would be read as a closing one.


def state_of(story: Story) -> list[str]:
    return [_STATES[story.listing.status]] if story.listing.status in _STATES else []


def resume_command(story: Story, quoter: Quoter) -> str | None:
    listing = story.listing
    command = (listing.live and listing.live.attach) or listing.source.resume(story.id)
    return quoter.code(" ".join(command)) if command else None


def _about(story: Story, quoter: Quoter) -> str:
    outline, summary = story.outline, story.listing.summary
    words = [story.listing.source.label]
    if story.branch:
        words.append(f"branch {quoter.code(story.branch)}")
    turns = counted(len(outline.turns), "turn")
    words.append(turns if len(story.covered) == len(outline.turns) else f"{len(story.covered):,} of {turns}")
    if summary.last_active:
        words.append(f"last active {local_time(summary.last_active)}")
    if outline.pull_request:
        words.append(f"pull request {inline(quoter.line(outline.pull_request, _PULL_REQUEST))}")
    return " · ".join([*words, *state_of(story)])


def _earlier_summary(story: Story) -> str:
    """A transcript can begin with the summary of one that was compacted."""
    summaries = [compaction.summary for compaction in story.outline.compactions if compaction.before == 0]
    return summaries[-1] if summaries and story.covered[:1] == [0] else ""


def _resuming(story: Story, quoter: Quoter) -> str:
    where = f" in {quoter.code(story.folder)}" if story.folder else ""
    command = resume_command(story, quoter)
    if command is None:
        return f"No command resumes it. It is session {quoter.code(story.id)}{where}."
    if story.listing.running:
        return f"It is still running{where}. To go on from another terminal, run {command} there."
    return f"Run {command}{where}."


def _left_out(story: Story, sections: Sections, has_cut: bool) -> list[str]:
    lines, for_room = [], sections.left_out
    if lacking := [*for_room, f"the text at each {CUT}"] if has_cut else for_room:
        lines.append(f"- To fit {BUDGET:,} characters: {', '.join(lacking)}.")
    if len(story.covered) > REACH:
        lines.append(f"- The files and commits of the turns before {story.covered[-REACH] + 1}.")
    if sections.passed_over:
        lines.append(f"- As no longer needed: {', '.join(sections.passed_over)}.")
    if story.skipped:
        lines.append(f"- Lines of the transcript that could not be read: {inline(story.skipped[:_PULL_REQUEST])}.")
    if lines:
        name = story.id if story.is_listed and _PLAIN_ID.fullmatch(story.id) else "FILE"
        lines += ["", f"`session-outline show {name} --turn N` prints any turn."]
    return lines
