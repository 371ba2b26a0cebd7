"""The parts of one session's brief, each as long as the room allows."""

from itertools import islice
from math import isqrt

from ...model.paths import relative
from ...model.work import Exchange
from ...render.cards import Asked, Card, Plan, Refusal
from ...render.facts import change_size
from .prose import inline, quoted, standalone
from .quoter import Quoter
from .story import Story
from .turns import turn_item

ROOM_FOR_A_TURN = 20
_ROOM_FOR_AN_ITEM = 30
"""Each list has one more item for so much room."""
_LEAST_WORDS = 140
_TYPED = 500
"""A longer prompt is mostly pasted, and the rest of it is worth less than the answer."""
_MOST_DIALOGS = 100
"""More than a brief has room for."""
_PLAN_STATES = {"ok": "approved", "refused": "not approved", "pending": "not answered"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


class Sections:
    """For one draft. Each method gives lines of Markdown, and notes in `left_out` what had no room."""

    def __init__(self, story: Story, quoter: Quoter, room: int, reach: int) -> None:
        """The files and commits are those of the last `reach` turns."""
        self._story, self._quoter, self._room, self._reach = story, quoter, room, reach
        self._most = room // _ROOM_FOR_AN_ITEM
        self.left_out: list[str] = []
        self._earlier_plans = 0

    @property
    def is_complete(self) -> bool:
        """With the least room, some parts are not even looked at."""
        return self._most > 0 and not self.left_out

    @property
    def superseded(self) -> list[str]:
        """What is left out however much room there is."""
        counts = {
            "rewound turn": len(self._story.covered) - len(self._story.standing),
            "earlier plan": self._earlier_plans,
        }
        return [counted(count, noun) for noun, count in counts.items() if count]

    def turns(self) -> list[str]:
        """The one that set the task, and the latest."""
        story, room = self._story, self._room
        hidden = max(0, len(story.standing) - room // ROOM_FOR_A_TURN)
        missing, told = story.standing[:hidden], story.standing[hidden:]
        if story.opening is not None and story.opening in missing and len(told) > 1:
            missing.remove(story.opening)
            told.insert(0, story.opening)
        if missing:
            numbers = f"{missing[0] + 1} to {missing[-1] + 1}" if len(missing) > 1 else f"{missing[0] + 1}"
            self.left_out.append(f"{counted(len(missing), 'older turn')} ({numbers})")
        items, age = [], 0
        for index in reversed(told):
            share = 2 * room // (1 + age)
            prompt_room = max(min(2 * share, _TYPED), share // 2, room if index == story.opening else 0)
            items.append(turn_item(story, index, self._quoter, prompt_room, share))
            age += story.work(index).turn.answer is not None  # A command such as `/status` makes nothing older.
        return [line for item in reversed(items) for line in item]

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
        """The latest, and the approved one that it would replace, each with its label."""
        dialogs = self._dialogs(_MOST_DIALOGS) if self._most else []
        plans = [(index, card) for index, card in dialogs if isinstance(card, Plan)]
        approved = [(index, plan) for index, plan in plans if plan.outcome == "ok"]
        current, shown = dict.fromkeys([*approved[:1], *plans[:1]]), []
        self._earlier_plans = len(plans) - len(current)
        for index, plan in current:
            state = f", {_PLAN_STATES[plan.outcome]}" if plan.outcome in _PLAN_STATES else ""
            text = self._quoter.answer(plan.text, max(self._room, _LEAST_WORDS))
            shown.append((f"Plan (turn {index + 1}{state})", quoted(text)))
        return shown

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
        return not isinstance(card, Plan)

    def _dialogs(self, most: int) -> list[tuple[int, Card]]:
        return list(islice(self._story.dialogs(), most))

    def _decision(self, index: int, card: Card, room: int) -> str:
        def words(text: str) -> str:
            return inline(self._quoter.typed(text, room))

        match card:
            case Asked(answer=None):
                return f"{words(card.question)} **Not answered.**"
            case Asked(answer=str(answer)):
                return f"{words(card.question)} **Answered:** {words(answer)}"
            case Refusal(feedback=str(feedback)):
                is_plan = self._story.work(index).calls[card.call].plan
                return (
                    f"Refused {'the plan' if is_plan else self._quoter.code(card.what)} and **said:** {words(feedback)}"
                )
            case Exchange():
                return f"To the subagent {self._quoter.code(card.agent)}, **said:** {words(card.typed)}"
        raise AssertionError("it is no dialog")

    def files(self) -> list[str]:
        """The ones that were edited last."""
        if not self._most:
            return []
        files = self._story.results(self._reach).files
        latest = sorted(files, key=lambda change: change.edits[-1].time or 0)[-3 * self._most // 2 :]
        self._leave_out(len(files) - len(latest), "other changed file")
        lines = []
        for change in sorted(latest, key=lambda change: change.path):
            words = [self._quoter.code(relative(change.path, self._story.outline.cwd)), change_size(change)]
            if change.created or change.deleted:
                words.append("(new)" if change.created else "(deleted)")
            elif change.moved_from:
                words.append(f"(was {self._quoter.code(relative(change.moved_from, self._story.outline.cwd))})")
            if change.interleaved:
                words.append("(also changed by something else)")
            lines.append(f"- {' '.join(words)}")
        if unrecorded := self._story.results(self._reach).unrecorded:
            lines.append(f"- Not recorded: what {counted(unrecorded, 'shell command')} wrote")
        return lines

    def commits(self) -> list[str]:
        if not self._most:
            return []
        commits = self._story.results(self._reach).commits
        self._leave_out(len(commits) - self._most, "older commit")
        return [
            f"- {self._quoter.code(commit.hash)} {inline(self._quoter.line(commit.subject, 100))} (turn {index + 1})"
            for index, commit in commits[-self._most :]
        ]

    def _leave_out(self, count: int, noun: str) -> None:
        if count > 0:
            self.left_out.append(counted(count, noun))
