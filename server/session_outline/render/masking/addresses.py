"""E-mail addresses, which exports hide."""

import re
from collections.abc import Iterator

from .cues import Scan, Span

_LONGEST_MAILBOX = 64
_DOMAIN = r"@(?!\dx\.)(?:[\w-]{1,63}+\.){1,8}[^\W\d_]{2,24}\b"
_MAILBOX = r"[\w.+%-]++"


def email_addresses(scan: Scan) -> Iterator[Span]:
    text = scan.text
    for at in scan.positions("@"):
        if domain := re.compile(_DOMAIN).match(text, at):
            backwards = re.match(_MAILBOX, text[max(0, at - _LONGEST_MAILBOX) : at][::-1])
            if backwards and text[at - backwards.end() : at] != "git":
                yield at - backwards.end(), domain.end()
