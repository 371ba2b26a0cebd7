"""The brief of all the sessions of some time, by branch."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from os.path import commonprefix

from ...model.errors import UnreadableError
from ...model.paths import comparable
from ...render.plain import local_time
from ...sessions.listing import Listing
from ..snapshot import Runner
from .budget import BUDGET, Draft
from .condensing import CUT
from .one_session import REACH, resume_command, state_of, title_of
from .prose import inline
from .quoter import Quoter
from .sections import ROOM_FOR_A_TURN, Sections, counted
from .story import Scope, Story, named_branch

_SESSIONS_FOR_ROOM = 6
"""So many get their line for each unit of room. That is a hundred or so before any gets a turn."""
_MOST_SESSIONS = 160
"""About as many lines as a brief has room for."""
_AGEING = 0.25
"""Small, as the morning's work counts about as much as the evening's."""
_TITLE, _SHORT_TITLE = 100, 50
_SHORT_ID = 8
_LEAST_REACH = 10
_COUNTED_BRANCHES = 5


class Period:
    def __init__(self, listings: list[Listing], since: float, runner_for: Callable[[Listing], Runner]) -> None:
        """`listings` are the newest first. Those that were not active since then only tell how long an id must be."""
        self._ids = sorted(listing.id for listing in listings)
        self._listings = [listing for listing in listings if listing.entry and listing.summary.last_active >= since]
        self._since = since
        self._reach = max(_LEAST_REACH, 2 * REACH // max(2, len(self._listings)))
        self._by_project = any(listing.catalogue.all_projects for listing in self._listings)
        self._stories: dict[str, Story] = {}
        told: dict[str, set[str]] = {}
        for listing in self._listings[:_MOST_SESSIONS]:
            with suppress(UnreadableError):
                scope = Scope(since, told=told.setdefault(listing.id, set()))
                self._stories[listing.id] = Story(listing, runner_for(listing), scope)
        self._tellers: dict[str, Story] = {}
        """By a turn's key, the session that did it. Forks have only copies."""
        for story in sorted(self.opened, key=lambda story: (self._origins(story), story.listing.summary.last_active)):
            for turn in story.outline.turns:
                if self._tellers.setdefault(turn.key, story) is not story:
                    told[story.listing.id].add(turn.key)

    @property
    def opened(self) -> list[Story]:
        return list(self._stories.values())

    def _origins(self, story: Story) -> int:
        """How many sessions lie between it and the one that it stems from."""
        origins: set[str] = set()
        while (origin := story.outline.forked_from) and origin not in origins:
            origins.add(origin)
            story = self._stories.get(origin, story)
        return len(origins)

    def _short_id(self, id: str) -> str:
        """Long enough that no other session's starts so."""
        at = bisect_left(self._ids, id)
        neighbours = [other for other in self._ids[max(0, at - 1) : at + 2] if other != id]
        shared = max((len(commonprefix([id, other])) for other in neighbours), default=0)  # noqa: RUF071
        return id[: max(_SHORT_ID, shared + 1)]

    def draft(self, quoter: Quoter, room: int) -> Draft:
        quoter.has_cut = False
        draft = Draft([f"# Work since {local_time(self._since)}", "", self._about(quoter), ""])
        shown = self._listings[: min(room * _SESSIONS_FOR_ROOM, _MOST_SESSIONS)]
        groups: dict[str, list[list[str]]] = {}
        for age, listing in enumerate(shown):
            lines = self._session(listing, quoter, int(room / (1 + age) ** _AGEING), draft)
            groups.setdefault(self._group(listing, quoter), []).append(lines)
        for name, sessions in groups.items():
            draft.add_section(name, _joined(sessions))
        left_out = self._left_out(self._listings[len(shown) :], quoter, draft.is_complete)
        draft.add_section("Left out", left_out)
        draft.is_complete = not left_out
        return draft

    def _about(self, quoter: Quoter) -> str:
        if not self._listings:
            return "No session was active in that time."
        where = "all projects" if self._by_project else quoter.code(self._folder)
        return f"{counted(len(self._listings), 'session')} in {where}, the latest first."

    @property
    def _folder(self) -> str:
        return "".join(self._listings[0].catalogue.workspace.folders[:1])

    def _group(self, listing: Listing, quoter: Quoter) -> str:
        summary = listing.summary
        name = named_branch(summary.branch)
        branch = f"Branch {quoter.code(name)}" if name else "No branch"
        return f"{branch} in {quoter.code(summary.cwd)}" if self._by_project and summary.cwd else branch

    def _session(self, listing: Listing, quoter: Quoter, room: int, draft: Draft) -> list[str]:
        story, short_id = self._stories.get(listing.id), quoter.code(self._short_id(listing.id))
        if story is None:
            return [f"- {short_id} cannot be read"]
        if room < ROOM_FOR_A_TURN or not story.standing:
            draft.is_complete &= room >= ROOM_FOR_A_TURN
            return [f"- {short_id} {inline(quoter.line(story.name, _SHORT_TITLE))}"]
        sections = Sections(story, quoter, room, self._reach, is_report=True)
        lines = [f"### {title_of(story, quoter, _TITLE)}", "", self._about_session(story, quoter), ""]
        lines += sections.turns()
        lines += [f"- {label}: {title}" for label, [title] in sections.plans()]
        reach = f" since turn {story.covered[-self._reach] + 1}" if len(story.covered) > self._reach else ""
        lines += _nested("Decisions", sections.decisions())
        if files := sections.files():
            lines.append(f"- Files{reach}: {'; '.join(files)}")
        lines += _nested(f"Commits{reach}", sections.commits())
        lines += _nested("Open to-dos", sections.todos())
        if sections.left_out:
            lines.append(f"- Left out: {', '.join(sections.left_out)}.")
        draft.is_complete &= sections.is_complete
        return lines

    def _about_session(self, story: Story, quoter: Quoter) -> str:
        listing, outline = story.listing, story.outline
        words = [listing.source.label, local_time(listing.summary.last_active), *state_of(story)]
        if outline.turns and (teller := self._tellers[outline.turns[0].key]) is not story:
            words.append(f"its first turns are those of {quoter.code(self._short_id(teller.listing.id))}")
        if story.skipped:
            words.append("some lines could not be read")
        if outline.pull_request:
            words.append(inline(quoter.line(outline.pull_request, _TITLE)))
        command = resume_command(story, quoter) or f"session {quoter.code(listing.id)}"
        usual_folder = listing.summary.cwd if self._by_project else self._folder
        is_elsewhere = story.folder and comparable(story.folder) != comparable(usual_folder or "")
        words.append(f"{command} in {quoter.code(story.folder or '')}" if is_elsewhere else command)
        return " · ".join(words)

    def _left_out(self, unlisted: list[Listing], quoter: Quoter, has_all_detail: bool) -> list[str]:
        lacking = [] if has_all_detail else ["older detail"]
        if quoter.has_cut:
            lacking.append(f"the text at each {CUT}")
        if unlisted:
            counts = Counter(filter(None, (named_branch(listing.summary.branch) for listing in unlisted)))
            most = [f"{count:,} on {quoter.code(branch)}" for branch, count in counts.most_common(_COUNTED_BRANCHES)]
            sessions = counted(len(unlisted), "older session")
            lacking.append(f"{sessions} ({', '.join(most)})" if most else sessions)
        if not lacking:
            return []
        more = (
            "`session-outline export SESSION --format brief` tells more of one, and `session-outline list` names all."
        )
        return [f"To fit {BUDGET:,} characters: {', '.join(lacking)}. {more}"]


def _nested(label: str, items: list[str]) -> list[str]:
    return [f"- {label}:", *(f"  {item}" for item in items)] if items else []


def _joined(sessions: list[list[str]]) -> list[str]:
    """Those that have only a line make one list, after those with a heading."""
    told = [line for lines in sessions if len(lines) > 1 for line in (*lines, "")]
    named = [lines[0] for lines in sessions if len(lines) == 1]
    if not named:
        return told[:-1]
    return [*told, "### Earlier", "", *named] if told else named
