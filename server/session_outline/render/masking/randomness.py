"""Telling generated characters from words."""

from .cues import compiled

SAMPLE = 256
"""Characters of a value by which it is judged."""
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_RARE_LETTER = r"(?i)[jqxz]"
_UNSPEAKABLE = r"^[^aeiouy]*$|[^aeiouy]{5}"


def words_of(text: str) -> list[str]:
    """In lower case, parted at changes of case and at anything but letters."""
    return [piece.lower() for piece in compiled(_PIECE).findall(text) if not piece.isdigit()]


def word_share(value: str) -> float:
    """How much of its letters and digits could be read aloud as words."""
    pieces = compiled(_PIECE).findall(value[:SAMPLE])
    words = [piece for piece in pieces if len(piece) > 2 and not compiled(_UNSPEAKABLE).search(piece.lower())]
    return sum(map(len, words)) / max(1, sum(map(len, pieces)))


def is_random(value: str) -> bool:
    """Whether it looks generated, unlike words, numbers and versions joined by case or dashes."""
    sample = value[:SAMPLE]
    if len(compiled(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)").findall(sample)) >= 5:
        return True
    longest = max(compiled("[0-9A-Za-z]+").findall(sample), key=len, default="")
    if len(longest) < 10 or longest.isdigit() or "abcdefghij" in sample.lower():
        return False
    if len(compiled(_RARE_LETTER).findall(sample)) >= max(4, len(sample) // 10):
        return True
    pieces = compiled(_PIECE).findall(sample)
    return word_share(sample) < 0.5 or sum(map(len, pieces)) < 2.9 * len(pieces)
