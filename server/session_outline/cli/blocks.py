"""A turn as `show` prints it for a reader, and its plain form."""

from typing import NamedTuple

from ..render.passages import Passage


class Block(NamedTuple):
    """Its texts are cleaned and masked."""

    about: str
    opening: Passage
    """The prompt, or why there is none."""
    parts: list[Passage]

    def as_plain_text(self) -> str:
        return f"[{self.about}]\n" + "".join(f"{_plain(part)}\n\n" for part in [self.opening, *self.parts])


def _plain(passage: Passage) -> str:
    """The user's words are quoted. Other text with a label is indented under it."""
    style, text, label = passage
    if style == "typed":
        text = "> " + text.replace("\n", "\n> ")
    elif label:
        text = "\n".join(f"  {line}" if line else "" for line in text.rstrip("\n").split("\n"))
    return f"{label}:\n{text}" if label else text
