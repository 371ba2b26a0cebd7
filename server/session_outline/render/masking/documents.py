"""Documents that are secret as a whole: private keys, and the data of a Kubernetes secret."""

from collections.abc import Iterator

from .cues import Scan, Span, compiled
from .values import is_secret, value_at

_LONGEST_KEY = 20_000
_BEGIN = r"-{4,5} ?BEGIN [A-Z0-9 ]{0,40}(?:PRIVATE KEY(?: BLOCK)?|Static key V1) ?-{4,5}"
_END = r"----END [A-Z0-9 ]{0,40}PRIVATE KEY"
_LINE_OF_KEY = r"[ \t>\"\d→…-]{0,20}?([A-Za-z0-9+/=]++)[\s\"',]{0,4}+"
_KEY_LINE = r"[A-Za-z0-9+/=]{24,}+(?:(?:\s|\\n){1,20}[A-Za-z0-9+/]{1,23}+=+)?"
_PUTTY_LINES = r"Private-Lines: \d{1,3}\s{1,2}([A-Za-z0-9+/=\s]{16,5000}?)(?=\s{1,2}Private-MAC|$)"
_REACH = 2000
_DATA = r"(?m)^( {0,20}+)(?:data|stringData):\n"
_ENTRY = r" {1,20}+[\w.-]{1,100}+: {1,8}+([^\n]*+)\n?"


def private_keys(scan: Scan) -> Iterator[Span]:
    text = scan.text
    if "---" in text:
        for at in scan.positions(("----begin ", "---- begin ")):
            if begin := compiled(_BEGIN).match(text, at):
                yield from _key_body(text, begin.end())
        for at in scan.positions(("----end ",)):
            if compiled(_END).match(text, at):
                yield from _key_tail(text, at)
    if "Private-Lines" in text:
        for at in scan.positions(("private-lines: ",)):
            if lines := compiled(_PUTTY_LINES).match(text, at):
                yield lines.span(1)


def _key_body(text: str, at: int) -> Iterator[Span]:
    dashes = text.find("----", at, at + _LONGEST_KEY)
    body = text[at : dashes if dashes >= 0 else at + _LONGEST_KEY]
    if dashes < 0 or "`" in body or not compiled("-{4,5} ?END").match(text, dashes):
        # Cut short, so its end is unknown.
        for line in compiled(_KEY_LINE).finditer(body.partition("`")[0]):
            yield at + line.start(), at + line.end()
    elif compiled("[A-Za-z0-9+/]{16}").search(body):
        yield at + len(body) - len(body.lstrip()), at + len(body.rstrip())


def _key_tail(text: str, end: int) -> Iterator[Span]:
    """The lines above a closing line whose opening line was cut off."""
    reach = max(0, end - _LONGEST_KEY)
    dashes = text.rfind("----", reach, max(0, end - 2))
    if dashes >= 0 and "BEGIN" in text[max(0, dashes - 60) : dashes]:
        return
    start = max(reach, dashes)
    lines = text[start:end].replace("\\n", " \n").split("\n")
    end -= len(lines.pop())
    spans: list[Span] = []
    for line in reversed(lines):
        end -= len(line) + 1
        body = compiled(_LINE_OF_KEY).fullmatch(line)
        if not body or (spans and len(body[1]) < 24):
            break
        spans.append((end + body.start(1), end + body.end(1)))
    if any(stop - at >= 24 for at, stop in spans):
        yield from spans


def web_keys(scan: Scan) -> Iterator[Span]:
    """The private members of a JSON Web Key."""
    if '"kty"' in scan.text:
        for at in scan.positions(('"d"', '"p"', '"q"', '"dp"', '"dq"', '"qi"', '"k"')):
            if member := compiled(r'"\w++": ?"([\w-]{20,}+)"').match(scan.text, at):
                yield member.span(1)


def kubernetes_secrets(scan: Scan) -> Iterator[Span]:
    text = scan.text
    if "kind: Secret" not in text:
        return
    for at in scan.positions(("data:\n",)):
        data = compiled(_DATA).match(text, text.rfind("\n", max(0, at - 40), at) + 1)
        if not data or data.end() != at + len("data:\n"):
            continue
        before = text[max(0, at - _REACH) : at].rpartition("\n---")[2]
        after = text[at : at + _REACH].partition("\n---")[0]
        if not compiled(r"kind: Secret\b").search(before + after):
            continue
        at = data.end()
        while text.startswith(data[1] + " ", at) and (entry := compiled(_ENTRY).match(text, at)):
            value = value_at(text, entry.start(1))
            if value and is_secret(value, "password", "literal"):
                yield value.span(text)
            at = entry.end()
