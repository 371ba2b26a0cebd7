"""The parts of one session's brief, each as long as the room allows."""

import re
from functools import cached_property
from itertools import islice
from math import isqrt

from ...model.changes import FileChange
from ...model.paths import relative
from ...model.work import Exchange
from ...render.cards import Asked, Card, Plan, Refusal, meaning_of_choice
from ...render.facts import change_size
from .prose import inline, quoted, standalone
from .quoter import Quoter
from .story import Story
from .turns import facts_item, turn_item

ROOM_FOR_A_TURN = 20
_ROOM_FOR_AN_ITEM = 30
"""Each list has one more item for so much room."""
_LEAST_WORDS = 140
_TYPED = 500
"""A longer prompt is mostly pasted, and the rest of it is worth less than the answer."""
_MOST_DIALOGS = 100
"""More than a brief has room for."""
_LEAST_PLAN = 300
_LATER_EDITS = 2
_LEAST_RESULTS = 4
_TALK_COSTS = 8
"""In a report, a turn that changed nothing needs so many times the room of one that did."""
_TEST_FILE = re.compile(r"(?<![a-zA-Z])(?:tests?|specs?)(?![a-z])|Tests?\.\w+$")
_PLAN_VERDICTS = {"ok": "Approved", "refused": "Refused"}
_PLAN_STATES = {"ok": "approved", "refused": "refused", "pending": "not answered"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


class Sections:
    """For one draft. Each method gives lines of Markdown, and notes in `left_out` what had no room."""

    def __init__(self, story: Story, quoter: Quoter, room: int, reach: int, is_report: bool = False) -> None:
        """The files and commits are those of the last `reach` turns.

        A report says what was done, as for a stand-up. Otherwise the latest matters most, as someone will carry on.
        """
        self._story, self._quoter, self._room, self._reach = story, quoter, room, reach
        self._is_report = is_report
        self._most = room // _ROOM_FOR_AN_ITEM
        self.left_out: list[str] = []
        self._earlier_plans = 0

    @property
    def is_complete(self) -> bool:
        """With the least room, some parts are not even looked at."""
        return self._most > 0 and not self.left_out

    @property
    def passed_over(self) -> list[str]:
        """What is left out however much room there is."""
        story = self._story
        untold = set(story.covered).difference(story.standing)
        counts = {
            "rewound turn": len(untold.intersection(story.rewound)),
            "local command": len(untold.difference(story.rewound)),
        }
        words = [counted(count, noun) for noun, count in counts.items() if count]
        return [*words, f"the text of {counted(self._earlier_plans, 'earlier plan')}"] if self._earlier_plans else words

    def turns(self) -> list[str]:
        story, room = self._story, self._room
        told = self._to_tell(room // ROOM_FOR_A_TURN)
        if missing := sorted(set(story.standing).difference(told)):
            if self._is_report:
                self.left_out.append(counted(len(missing), "other turn"))
            else:
                numbers = f"{missing[0] + 1} to {missing[-1] + 1}" if len(missing) > 1 else f"{missing[0] + 1}"
                self.left_out.append(f"{counted(len(missing), 'older turn')} ({numbers})")
        items, age = [], 0
        for index in sorted(told, reverse=True):
            share = 2 * room // (1 + age)
            opening_share = room if index == story.opening else 0
            prompt_room = max(min(2 * share, _TYPED), share // 2, opening_share)
            item = turn_item(story, index, self._quoter, prompt_room, max(share, opening_share))
            is_summed_up = self._is_report and index in story.covered[-self._reach :]
            items.append(item if is_summed_up else item + facts_item(story, index, self._quoter))
            age += story.work(index).turn.answer is not None
        return [line for item in reversed(items) for line in item]

    def _to_tell(self, most: int) -> list[int]:
        """The turn that set the task, and the latest. A report prefers those that changed something."""
        story = self._story
        opening, latest = [] if story.opening is None else [story.opening], story.standing[::-1]
        if not self._is_report:
            return list(dict.fromkeys([*latest[:1], *opening, *latest]))[:most]
        working = [index for index in latest if index in self._working]
        essential = list(dict.fromkeys([*opening, *working[:1]]))
        wanted = list(dict.fromkeys([*essential, *working, *latest[: 1 + most // _TALK_COSTS]]))
        return wanted[: max(most, len(essential))]

    @cached_property
    def _working(self) -> set[int]:
        """The turns that changed files or made a commit. Beyond the reach, those that tried to edit."""
        story, results = self._story, self._story.results(self._reach)
        turns, keys = story.outline.turns, {made.turn for change in results.files for made in change.edits}
        earlier = {index for index in story.covered[: -self._reach] if turns[index].touched}
        editing = {index for index in story.covered[-self._reach :] if turns[index].key in keys}
        return earlier | editing | {index for index, _ in results.commits}

    def todos(self) -> list[str]:
        if not self._most or self._story.todos is None:
            return []
        todos = [todo for todo in self._story.todos[1] if todo.state != "done"]
        shown = todos[: 2 * self._most]
        self._leave_out(len(todos) - len(shown), "more open to-do")
        lines = []
        for todo in shown:
            words = standalone(self._quoter.typed(todo.text, max(self._room // 4, _LEAST_WORDS)))
            lines.append(f"- [ ] {words} (in progress)" if todo.state == "active" else f"- [ ] {words}")
        return lines

    def plans(self) -> list[tuple[str, list[str]]]:
        """The last that was approved, and a later one that the session ended on, each with its label."""
        dialogs = self._dialogs(_MOST_DIALOGS) if self._most else []
        plans = [(index, card) for index, card in dialogs if isinstance(card, Plan)]
        approved = [(index, plan) for index, plan in plans if plan.outcome == "ok"]
        proposed = [(index, plan) for index, plan in plans[:1] if not self._was_dropped(index, plan)]
        current, shown = dict.fromkeys([*approved[:1], *proposed]), []
        self._earlier_plans = len(plans) - len(current)
        for index, plan in current:
            state = f", {_PLAN_STATES[plan.outcome]}" if plan.outcome in _PLAN_STATES else ""
            shown.append((f"Plan (turn {index + 1}{state})", self._plan(index, plan)))
        return shown

    def _was_dropped(self, index: int, plan: Plan) -> bool:
        return plan.outcome == "refused" and index != self._story.standing[-1]

    def _plan(self, index: int, plan: Plan) -> list[str]:
        """With no to-do open, each later turn that changes something makes it likelier that the plan is done with."""
        story, title = self._story, [standalone(self._quoter.plan_title(plan.text))]
        if self._is_report:
            return title
        has_open_todos = story.todos is not None and any(todo.state != "done" for todo in story.todos[1])
        age = 0 if has_open_todos else sum(later > index for later in self._working)
        if age > _LATER_EDITS:
            return [*title, "", f"{counted(age, 'later turn')} changed files or committed, so its text is left out."]
        room = max(2 * self._room // (1 + age), _LEAST_PLAN)
        return quoted(self._quoter.answer(plan.text, room, keeps_ending=False))

    def decisions(self) -> list[str]:
        """They hold for longer than an answer does, and so lose room more slowly."""
        if not self._most:
            return []
        dialogs = self._dialogs(_MOST_DIALOGS)
        decisions = [(index, card) for index, card in dialogs if self._is_decision(index, card)]
        if len(decisions) > self._most or len(dialogs) == _MOST_DIALOGS:
            self.left_out.append("older decisions")
        lines = []
        for age, (index, card) in enumerate(decisions[: self._most]):
            words = self._decision(index, card, max(self._room // isqrt(1 + age), _LEAST_WORDS))
            lines.append(f"- Turn {index + 1}: {words}")
        return lines[::-1]

    def _is_decision(self, index: int, card: Card) -> bool:
        """A question that got no answer matters only if nothing was asked after it."""
        if isinstance(card, Asked) and card.answer is None:
            return index == self._story.standing[-1]
        if isinstance(card, Plan):
            call = self._story.work(index).calls[card.call]
            return card.outcome in _PLAN_VERDICTS and not call.feedback and not self._is_report
        return True

    def _dialogs(self, most: int) -> list[tuple[int, Card]]:
        return list(islice(self._story.dialogs(), most))

    def _decision(self, index: int, card: Card, room: int) -> str:
        def words(text: str) -> str:
            return inline(self._quoter.typed(text, room))

        match card:
            case Asked(answer=None):
                return f"{words(card.question)} **Not answered.**"
            case Asked(answer=str(answer)):
                meaning = meaning_of_choice(self._story.work(index).calls[card.call], card)
                chosen = f"{words(answer)} ({words(meaning)})" if meaning else words(answer)
                return f"{words(card.question)} **Answered:** {chosen}"
            case Plan():
                return f"{_PLAN_VERDICTS[card.outcome]} {self._plan_named(card.text)}"
            case Refusal(feedback=str(feedback)):
                plan = self._story.work(index).calls[card.call].plan
                what = self._plan_named(plan) if plan else self._quoter.code(card.what)
                return f"Refused {what} and **said:** {words(feedback)}"
            case Exchange():
                return f"To the subagent {self._quoter.code(card.agent)}, **said:** {words(card.typed)}"
        raise AssertionError("it is no dialog")

    def _plan_named(self, plan: str) -> str:
        return f"the plan “{inline(self._quoter.plan_title(plan))}”"

    def files(self) -> list[str]:
        """The largest changes, with sources before tests. Each is the words of one item."""
        if not self._room:
            return []
        results = self._story.results(self._reach)
        largest = sorted(results.files, key=self._weight)[-max(3 * self._most // 2, _LEAST_RESULTS) :]
        self._leave_out(len(results.files) - len(largest), "other changed file")
        items = [self._file(change) for change in sorted(largest, key=lambda change: change.path)]
        if results.unrecorded:
            items.append(f"Not recorded: what {counted(results.unrecorded, 'shell command')} wrote")
        return items

    def _weight(self, change: FileChange) -> tuple[bool, int]:
        return not _TEST_FILE.search(relative(change.path, self._story.outline.cwd)), change.added + change.removed

    def _file(self, change: FileChange) -> str:
        cwd = self._story.outline.cwd
        words = [self._quoter.code(relative(change.path, cwd)), change_size(change)]
        if change.created or change.deleted:
            words.append("(new)" if change.created else "(deleted)")
        elif change.moved_from:
            words.append(f"(was {self._quoter.code(relative(change.moved_from, cwd))})")
        if change.interleaved:
            words.append("(also changed by something else)")
        return " ".join(words)

    def commits(self) -> list[str]:
        if not self._room:
            return []
        commits, most = self._story.results(self._reach).commits, max(self._most, _LEAST_RESULTS)
        self._leave_out(len(commits) - most, "older commit")
        return [
            f"- {self._quoter.code(commit.hash)} {inline(self._quoter.line(commit.subject, 100))} (turn {index + 1})"
            for index, commit in commits[-most:]
        ]

    def _leave_out(self, count: int, noun: str) -> None:
        if count > 0:
            self.left_out.append(counted(count, noun))
