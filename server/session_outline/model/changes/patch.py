"""A change as a patch for `git apply`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..edits import split_lines
from .change import FileChange
from .compare import Difference, common_pairs, differences
from .replay import Replay
from .sides import Side, as_found, ended
from .spelling import bare

MASKED = "some of its text is masked, so the patch is not the real change"
_CONTEXT = 3
_ESCAPES = {"\t": "\\t", "\n": "\\n", "\r": "\\r", '"': '\\"', "\\": "\\\\"}


class Patch(NamedTuple):
    text: str
    """Empty if there can be none."""
    flaws: list[str]
    """Why it is missing, lacks something or may be refused. Each goes after the file's name."""


def patch_of(
    change: FileChange, name_of: Callable[[str], str], today: str | None = None, mask: Callable[[str], str] = str
) -> Patch:
    """It applies to the file as the agent found it, and leaves out what others did between the edits.

    `name_of` gives the path to write for a recorded one. `today` is the file's text now, if it is at hand, and only
    shows how it spells line endings and tabs. `mask` is given each run of known lines.
    """
    if change.named_only:
        return Patch("", ["it was changed, but the transcript does not have the lines"])
    replay = change.replay()
    before, after = as_found(replay, split_lines(today or ""))
    flaws = list(_flaws(change, replay))
    hunks = "".join(_hunks(before, after, replay, mask, flaws))
    if not hunks and not change.created and not change.deleted and not change.moved_from:
        return Patch("", flaws)
    former, name = name_of(change.moved_from or change.path), name_of(change.path)
    old, new = _quoted(f"a/{former}"), _quoted(f"b/{name}")
    head = f"diff --git {old} {new}\n"
    if change.created:
        head, old = head + "new file mode 100644\n", "/dev/null"
    elif change.deleted:
        head, new = head + "deleted file mode 100644\n", "/dev/null"
    elif change.moved_from:
        head += f"rename from {_quoted(former)}\nrename to {_quoted(name)}\n"
    if hunks:
        head += f"--- {old}\n+++ {new}\n"
    return Patch(head + hunks, list(dict.fromkeys(flaws)))


def unified_diff(before: str, after: str) -> str:
    """The hunks of two texts, for reading."""
    old, new = ([bare(line) + "\n" for line in split_lines(text)] for text in (before, after))
    return "".join(_unified(old, new, 0, 0, keeps_last=False))


def _flaws(change: FileChange, replay: Replay) -> Iterator[str]:
    if change.incomplete:
        yield "the transcript does not have all of the lines that changed, so git apply may refuse it"
    if replay.fragmentary:
        yield "the transcript has only the replaced text, not whole lines or their place, so git apply may refuse it"
    elif not change.numbered:
        yield "the transcript has no line numbers, so git apply has to find each hunk by its context"
    if replay.shifted:
        yield "something else moved its lines between two edits, so git apply may refuse it"
    elif change.interleaved:
        yield "something else changed it between two edits, and that is left out"
    if change.unconfirmed:
        yield "the result of an edit is not recorded, so it may not have been made"
    if change.rewound:
        yield "it includes edits of a rewound turn"


def _hunks(before: Side, after: Side, replay: Replay, mask: Callable[[str], str], flaws: list[str]) -> Iterator[str]:
    old_runs, new_runs = _known_runs(before), _known_runs(after)
    for index, ((old_at, old), (new_at, new)) in enumerate(zip(old_runs, new_runs, strict=True)):
        if old == new:
            continue
        # To git, a hunk with no context after it is at the end of the file.
        is_at_end = replay.weave.ends_here and index == len(old_runs) - 1
        keeps_last = not is_at_end and old[-1:] == new[-1:]
        if not is_at_end and not keeps_last:
            flaws.append("the line after a change is not recorded, so git apply may need --unidiff-zero")
        if not replay.weave.numbered:
            # To git, a hunk at line 1 is at the start of the file.
            old_at, new_at = old_at + 1, new_at + 1
        exact = list(_unified(old, new, old_at, new_at, keeps_last))
        masked_old, masked_new = _masked(old, mask), _masked(new, mask)
        if (masked_old, masked_new) != (old, new):
            masked = list(_unified(masked_old, masked_new, old_at, new_at, keeps_last))
            if _bodies(masked) != _bodies(exact):
                flaws.append(MASKED)
                exact = masked
        yield from exact


def _masked(lines: list[str], mask: Callable[[str], str]) -> list[str]:
    """Masking may also change line endings. A line that is otherwise the same keeps its own."""
    masked = split_lines(mask("".join(lines)))
    if masked != lines:
        for left, right in common_pairs(list(map(bare, lines)), list(map(bare, masked))):
            masked[right] = lines[left]
    return masked


def _bodies(hunks: list[str]) -> list[str]:
    return [line for line in hunks if not line.startswith("@@")]


def _known_runs(side: Side) -> list[tuple[int, list[str]]]:
    """What lies before, between and after the unknown lines, each with its index. Both sides have as many."""
    runs: list[tuple[int, list[str]]] = [(0, [])]
    for index, line in enumerate(side):
        if line is None:
            runs.append((index + 1, []))
        else:
            runs[-1][1].append(line)
    return [(at, ended(lines)) for at, lines in runs]


def _unified(old: list[str], new: list[str], old_at: int, new_at: int, keeps_last: bool) -> Iterator[str]:
    old_size, new_size = max(len(old) - keeps_last, 0), max(len(new) - keeps_last, 0)
    for group in _near(list(differences(common_pairs(old[:old_size], new[:new_size]), old_size, new_size))):
        lead = min(_CONTEXT, group[0].old.start)
        start, stop = group[0].old.start - lead, min(group[-1].old.stop + _CONTEXT, len(old))
        lines, done = [], start
        for gone, come in group:
            lines += [" " + line for line in old[done : gone.start]]
            lines += ["-" + old[index] for index in gone] + ["+" + new[index] for index in come]
            done = gone.stop
        lines += [" " + line for line in old[done:stop]]
        growth = sum(len(come) - len(gone) for gone, come in group)
        old_range = _range(old_at + start, stop - start)
        new_range = _range(new_at + group[0].new.start - lead, stop - start + growth)
        yield f"@@ -{old_range} +{new_range} @@\n"
        yield from (line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in lines)


def _near(found: list[Difference]) -> list[list[Difference]]:
    """Differences whose contexts touch are one hunk."""
    groups: list[list[Difference]] = []
    for difference in found:
        if groups and difference.old.start - groups[-1][-1].old.stop <= 2 * _CONTEXT:
            groups[-1].append(difference)
        else:
            groups.append([difference])
    return groups


def _range(start: int, size: int) -> str:
    if size == 1:
        return str(start + 1)
    return f"{start + 1 if size else start},{size}"


def _quoted(path: str) -> str:
    """As git reads a path with odd characters."""
    if path.isprintable() and not any(char in path for char in ' "\\'):
        return path
    return '"' + "".join(map(_escaped, path)) + '"'


def _escaped(char: str) -> str:
    if char in _ESCAPES:
        return _ESCAPES[char]
    return char if char.isprintable() else "".join(f"\\{byte:03o}" for byte in char.encode(errors="replace"))
