"""What is shown of a turn, alike in the view, the terminal and exports."""

import re

from ..model.changes import FileChange, MadeEdit
from ..model.paths import relative
from ..model.session import Segment, Turn
from ..model.work import Call, Image, Work
from .plain import duration, tokens
from .spending import model_name, rounded
from .text import TextRenderer

_MAX_IMAGE_MEGABYTES = 15
MAX_IMAGE = (_MAX_IMAGE_MEGABYTES << 20) * 4 // 3
"""Characters of base64, which has four for every three bytes."""
OUTCOMES = {
    "ok": "done",
    "failed": "failed",
    "refused": "refused",
    "interrupted": "interrupted",
    "pending": "no result",
    "unrecorded": "outcome not recorded",
}

_BASE64 = re.compile(r"[A-Za-z0-9+/]*+={0,2}")
# The type comes from the first bytes, and never from what the transcript claims.
_RASTER = {"iVBORw0KGg": "png", "/9j/": "jpeg", "R0lGOD": "gif", "UklGR": "webp"}


def prompt_line(turn: Turn, renderer: TextRenderer, limit: int) -> str:
    if turn.reason:
        return turn.reason
    if line := renderer.line(turn.prompt, limit):
        return line
    return "[Image]" if turn.images else "[Attachment]"


def target_of(call: Call, cwd: str | None) -> str:
    """A path inside `cwd` is made relative. A command that only begins with such a path is not tidied like one."""
    short = relative(call.target, cwd)
    return short if call.target.replace("\\", "/").endswith(short) else call.target


def effort(work: Work, renderer: TextRenderer) -> list[str]:
    """Time taken, models, the context at its end, and what it wrote with its subagents."""
    words = [duration(work.seconds)] if work.seconds is not None else []
    words += [model_name(model, renderer) for model in work.models]
    inputs = [response.input_tokens for response in work.responses.values() if response.model and response.input_tokens]
    if inputs:
        words.append(f"{rounded(inputs[-1])} context")
    if responses := work.all_responses.values():
        at_least = "≥" if any(response.unfinished for response in responses) else ""
        words.append(f"{at_least}{tokens(sum(response.output_tokens for response in responses))} out")
    return words


def image_uri(image: Image) -> tuple[str | None, str]:
    """A `data:` URI, or else the reason that there is none."""
    if not image.data:
        return None, "The image is not kept in the transcript"
    if len(image.data) > MAX_IMAGE:
        return None, f"The image is larger than {_MAX_IMAGE_MEGABYTES} MB"
    kind = next((kind for start, kind in _RASTER.items() if image.data.startswith(start)), None)
    if kind is None or not _BASE64.fullmatch(image.data):
        return None, "Only PNG, JPEG, GIF and WebP images are shown"
    return f"data:image/{kind};base64,{image.data}", ""


def shown_segments(turn: Turn) -> list[Segment]:
    """What an open turn shows unfolded: its answers, what drew a later one, and how it ended."""
    answers = set(map(id, turn.answers))
    shown, has_answered = [], False
    for segment in turn.segments:
        if id(segment) in answers:
            shown.append(segment)
            has_answered = True
        elif segment.kind in ("error", "interrupted", "output") or (segment.kind == "nudge" and has_answered):
            shown.append(segment)
    return shown


def earlier_steps(work: Work) -> list[Segment | Call]:
    """The calls and the text that are folded away."""
    shown = set(map(id, shown_segments(work.turn)))
    return [
        step for step in work.steps if isinstance(step, Call) or (step.kind != "thinking" and id(step) not in shown)
    ]


def doubts(edited: FileChange | MadeEdit) -> list[str]:
    """The words that go with a change or an edit wherever it is listed, since it may not be on disk."""
    holds = {"unconfirmed": edited.unconfirmed, "rewound": edited.rewound}
    return [word for word in holds if holds[word]]


def change_size(change: FileChange) -> str:
    """Its counts, and all that qualifies them."""
    marks = doubts(change)
    if change.named_only:
        return f"({', '.join(['lines not recorded', *marks])})"
    if change.incomplete:
        marks.insert(0, "not all lines recorded")
    counts = f"+{change.added} −{change.removed}"
    return f"{counts} ({', '.join(marks)})" if marks else counts
