"""Turns as `show` prints them, once or as they come."""

import sys
from collections.abc import Iterable

from ..model.session import Turn
from ..render.plain import local_time
from ..render.text import TextRenderer
from .output import iso


def as_json(index: int, turn: Turn, renderer: TextRenderer) -> dict[str, object]:
    answer = turn.answer
    return {
        "turn": index + 1,
        "prompt": renderer.masked_keeping_controls(turn.prompt),
        "kind": turn.kind,
        "answer": answer and renderer.masked_keeping_controls(answer),
        "rewound": turn.rewound,
        "time": iso(turn.time),
        "images": turn.images,
        "interrupted": any(segment.kind == "interrupted" for segment in turn.segments),
        "error": next(
            (renderer.masked_keeping_controls(segment.text) for segment in turn.segments if segment.kind == "error"),
            None,
        ),
    }


def print_turns(title: str | None, turns: Iterable[tuple[int, Turn]], renderer: TextRenderer, page: bool) -> None:
    from ..render.facts import NOTICES, prompt_line, shown_segments

    def block(index: int, turn: Turn) -> tuple[str, str, list[tuple[bool, str]]]:
        about = [str(index + 1)]
        if turn.time:
            about.append(local_time(turn.time))
        if turn.rewound:
            about.append("rewound")
        parts = []
        for item in shown_segments(turn):
            label = f"{NOTICES[item.kind]}: " if item.kind in ("error", "nudge") else ""
            parts.append((item.kind == "text", label + renderer.text(item.text)))
        return " · ".join(about), renderer.text(turn.prompt) or prompt_line(turn, renderer, 80), parts

    blocks = (block(index, turn) for index, turn in turns)
    if sys.stdout.isatty():
        from .terminal import print_blocks

        return print_blocks(title, blocks, page)
    if title:
        print(title, end="\n\n")
    for about, prompt, parts in blocks:
        print(f"[{about}]", "> " + prompt.replace("\n", "\n> ") + "\n", *(text + "\n" for _, text in parts), sep="\n")
    sys.stdout.flush()
    return None
