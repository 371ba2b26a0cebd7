"""`session-outline show`"""

import sys
from argparse import Namespace
from collections.abc import Iterable

from ..model.session import Outline, Turn, Usage
from ..render.lens import Lens
from ..render.plain import local_time
from .lookup import catalogue_of, session, turn_index
from .output import iso, print_json, warn


def run(options: Namespace) -> None:
    if options.follow:
        from .follow import follow

        return follow(options)
    listing, lens = session(catalogue_of(options), options.session), Lens(options.reveal)
    reader = listing.entry.reader() if listing.entry else None
    outline = reader.read_all() if reader else Outline()
    only = turn_index(options, outline)
    turns = [(index, turn) for index, turn in enumerate(outline.turns) if only in (None, index)]
    if reader and not outline.turns:
        warn("the file has no typed prompt: it is empty, or bookkeeping, or a subagent's")
    if outline.problems:
        warn("skipped lines: " + ", ".join(f"{count} {reason}" for reason, count in outline.problems.items()))
    if not options.json:
        return print_turns(lens.line(outline.name) or "No prompt yet", turns, lens, page=True)
    return print_json(
        {
            "id": listing.id,
            "agent": listing.source.agent,
            "title": lens.line(outline.name),
            "cwd": outline.cwd,
            "branches": list(map(lens.line, outline.branches)),
            "forked_from": outline.forked_from,
            "usage": usage._asdict() if (usage := reader and reader.usage()) else dict.fromkeys(Usage._fields),
            "turns": [as_json(index, turn, lens) for index, turn in turns],
        }
    )


def as_json(index: int, turn: Turn, lens: Lens) -> dict[str, object]:
    answer = turn.answer
    return {
        "turn": index + 1,
        "prompt": lens.exact(turn.prompt),
        "kind": turn.kind,
        "answer": answer and lens.exact(answer),
        "rewound": turn.rewound,
        "time": iso(turn.time),
        "images": turn.images,
        "interrupted": any(segment.kind == "interrupted" for segment in turn.segments),
        "error": next((lens.exact(segment.text) for segment in turn.segments if segment.kind == "error"), None),
    }


def print_turns(title: str | None, turns: Iterable[tuple[int, Turn]], lens: Lens, page: bool) -> None:
    from ..render.facts import NOTICES, prompt_line, shown_segments

    def block(index: int, turn: Turn) -> tuple[str, str, list[tuple[bool, str]]]:
        about = [str(index + 1), *([local_time(turn.time)] if turn.time else []), *["rewound"] * turn.rewound]
        parts = []
        for item in shown_segments(turn):
            label = f"{NOTICES[item.kind]}: " if item.kind in ("error", "nudge") else ""
            parts.append((item.kind == "text", label + lens.text(item.text)))
        return " · ".join(about), lens.text(turn.prompt) or prompt_line(turn, lens, 80), parts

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
