"""Long text a piece at a time. No other thread runs during one call on a string, however long that is."""

from collections.abc import Callable, Iterator

PIECE = 64 << 10


def pieces(text: str) -> Iterator[str]:
    """Each is whole lines."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


def piecewise(change: Callable[[str], str], text: str) -> str:
    """For a change that treats each line by itself."""
    if len(text) <= PIECE:
        return change(text)
    return "".join([change(piece) for piece in pieces(text)])
