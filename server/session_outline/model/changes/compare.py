"""A shortest diff of two lists of lines. RapidFuzz does the work, in Python where its compiled part is missing."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import product, starmap
from typing import NamedTuple

_MAX_TABLE = 1 << 28
"""Pairs of lines. Finding which ones match takes a bit of memory for each."""
_MAX_COUNTED = 1 << 33
"""Pairs of lines. Only counting the matches takes no such table."""
_MAX_SCORED = 2500
"""Pairs of lines. Larger blocks are paired in order."""


class Difference(NamedTuple):
    """A run of old lines, and the new ones in its place."""

    old: range
    new: range


def common_count(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    """How many lines a shortest diff keeps."""
    shared = set(old).intersection(new)
    old, new = [line for line in old if line in shared], [line for line in new if line in shared]
    if old == new:
        return len(old)
    one, other = _numbered(old, new)
    head, tail = _common_ends(one, other)
    one, other = one[head : len(one) - tail], other[head : len(other) - tail]
    if not one or not other:
        return head + tail
    if len(one) * len(other) > _MAX_COUNTED:
        return head + tail + len(_pairs(one, other))
    from rapidfuzz.distance import LCSseq  # Slow to import.

    return head + tail + LCSseq.similarity(one, other)


def common_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The indexes, old and new, of the lines that are kept."""
    head, tail = _common_ends(old, new)
    return [
        *enumerate(range(head)),
        *_middle_pairs(old[head : len(old) - tail], new[head : len(new) - tail], head),
        *enumerate(range(len(new) - tail, len(new)), len(old) - tail),
    ]


def _middle_pairs(old: Sequence[Hashable], new: Sequence[Hashable], start: int) -> list[tuple[int, int]]:
    if set(old).isdisjoint(new):
        return []
    one, other = _numbered(old, new)
    old_places = [index for index, number in enumerate(one, start) if number]
    new_places = [index for index, number in enumerate(other, start) if number]
    middle = _pairs([number for number in one if number], [number for number in other if number])
    return [(old_places[left], new_places[right]) for left, right in middle]


def similar_pairs(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The indexes of each old line and the new one that most likely took its place. No two pairs cross."""
    if not 1 < len(old) * len(new) <= _MAX_SCORED:
        return [(index, index) for index in range(min(len(old), len(new)))]
    from rapidfuzz.distance import Indel  # Slow to import.

    distances = list(starmap(Indel.normalized_distance, product(old, new)))
    rows = [distances[start : start + len(new)] for start in range(0, len(distances), len(new))]
    return _closest_pairs(rows, range(len(old)), range(len(new)))


def _closest_pairs(distances: list[list[float]], old: range, new: range) -> list[tuple[int, int]]:
    """The closest pair of a block, with those of the blocks before and after it. Of equals, the first."""
    pairs: list[tuple[int, int]] = []
    while old and new:
        least = [min(distances[left][new.start : new.stop]) for left in old]
        left = old[least.index(min(least))]
        right = distances[left].index(min(least), new.start)
        pairs += _closest_pairs(distances, range(old.start, left), range(new.start, right))
        pairs.append((left, right))
        old, new = range(left + 1, old.stop), range(right + 1, new.stop)
    return pairs


def differences(pairs: list[tuple[int, int]], old_size: int, new_size: int) -> Iterator[Difference]:
    """What lies between the lines that are kept."""
    old_at = new_at = 0
    for left, right in [*pairs, (old_size, new_size)]:
        if left > old_at or right > new_at:
            yield Difference(range(old_at, left), range(new_at, right))
        old_at, new_at = left + 1, right + 1


def _numbered(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[list[int], list[int]]:
    """A number for each line. It is 0 for one that is on one side only, and so need not be compared."""
    shared = set(new)
    numbers = {line: number for number, line in enumerate(dict.fromkeys(old), 1) if line in shared}
    return [numbers.get(line, 0) for line in old], [numbers.get(line, 0) for line in new]


def _common_ends(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[int, int]:
    most = min(len(old), len(new))
    head = tail = 0
    while head < most and old[head] == new[head]:
        head += 1
    while head + tail < most and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    return head, tail


def _pairs(one: list[int], other: list[int]) -> list[tuple[int, int]]:
    if one == other or not one or not other:
        return [(index, index) for index in range(min(len(one), len(other)))]
    if len(one) * len(other) > _MAX_TABLE:
        left, right = _cut(one, other)
        later = common_pairs(one[left:], other[right:])
        return common_pairs(one[:left], other[:right]) + [(left + x, right + y) for x, y in later]
    from rapidfuzz.distance import LCSseq  # Slow to import.

    blocks = LCSseq.editops(one, other).as_matching_blocks()
    return [(block.a + step, block.b + step) for block in blocks for step in range(block.size)]


def _cut(one: list[int], other: list[int]) -> tuple[int, int]:
    """Where to part two long lists: in the middle of the longest chain of lines that each has once."""
    old_counts, new_counts = Counter(one), Counter(other)
    places = {number: index for index, number in enumerate(other) if new_counts[number] == old_counts[number] == 1}
    ends: list[int] = []
    depths = []
    for index, number in enumerate(one):
        if number in places:
            depth = bisect_left(ends, places[number])
            ends[depth : depth + 1] = [places[number]]
            depths.append((depth, index))
    chain: list[int] = []
    for depth, index in reversed(depths):
        if depth == len(ends) - 1 - len(chain):
            chain.append(index)
    central = [index for index in chain if len(one) // 4 < index < len(one) * 3 // 4]
    if not central:
        return len(one) // 2, len(other) // 2
    middle = central[len(central) // 2]
    return middle, places[one[middle]]
