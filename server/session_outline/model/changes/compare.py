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
    one, other = _numbered(old, new)
    one, other = [number for number in one if number], [number for number in other if number]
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
    one, other = _numbered(old[head : len(old) - tail], new[head : len(new) - tail])
    old_places = [index for index, number in enumerate(one, head) if number]
    new_places = [index for index, number in enumerate(other, head) if number]
    middle = _pairs([number for number in one if number], [number for number in other if number])
    return [
        *zip(range(head), range(head), strict=True),
        *((old_places[left], new_places[right]) for left, right in middle),
        *zip(range(len(old) - tail, len(old)), range(len(new) - tail, len(new)), strict=True),
    ]


def similar_pairs(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The indexes of each old line and the new one that most likely took its place. No two pairs cross."""
    if not 1 < len(old) * len(new) <= _MAX_SCORED:
        return [(index, index) for index in range(min(len(old), len(new)))]
    from rapidfuzz.distance import Indel  # Slow to import.

    distances = list(starmap(Indel.normalized_distance, product(old, new)))
    pairs = [(-1, -1), (len(old), len(new))]
    for place in sorted(range(len(distances)), key=distances.__getitem__):
        left, right = pair = divmod(place, len(new))
        at = bisect_left(pairs, pair)
        (left_before, right_before), (left_after, right_after) = pairs[at - 1], pairs[at]
        if left_before < left < left_after and right_before < right < right_after:
            pairs.insert(at, pair)
    return pairs[1:-1]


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
    head = next((index for index in range(most) if old[index] != new[index]), most)
    tail = next((index for index in range(most - head) if old[-1 - index] != new[-1 - index]), most - head)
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
