"""Keys that show what they are: by a known form, or by being random where a key is spoken of."""

from collections.abc import Iterator
from functools import cache

from .cues import Scan, Span, compiled, run_end
from .formats import FORMATS, ID_AND_KEY, PATTERNS, SERVICES, Format
from .randomness import SAMPLE, is_random, word_share, words_of

_HEAD = 3
_SHORTEST_PATTERN = 26
_NEARBY = 80
_STAND_IN = r"(?i)x{8}|example$|^your"
_WORD = r"(?<![0-9A-Za-z])[0-9A-Za-z]"
_UNLIKE_WORDS = r"[0-9A-Za-z][0-9A-Z]|\d[a-z]|[a-z]{16}"
_LONGEST_PATH = 1000
_HEADS = r"(?=([0-9A-Za-z]..))[0-9A-Za-z]++"
_ESCAPE = r"\\[nrt]|%[0-9A-F]{2}"
_ID = r"[a-z]{2,8}\d{0,3}[_-]|/|\d{4}-\d\d-"
_CANDIDATE = r"(?:[\w.-]{1,64}+=)?([\w+/-]{16,200}+={0,2})\.?"
_BARE_KEY = r"(?!0x|Qm)[\w+/-]{32,64}"
_KEY_WORDS = {"key", "apikey", "token", "secret", "password", "credential", "credentials", "pat", "login"}
_SERVICES = {*SERVICES.split(), "sessionid", "jsessionid", "phpsessid"}
_OTHER_WORDS = set(
    """id ids uuid guid hash hashed sha md digest checksum integrity commit fingerprint public pub publishable ssh rsa
    cache address nonce signature etag revision version request trace next page cursor idempotency""".split()  # noqa: SIM905
)


def generated_keys(scan: Scan) -> Iterator[Span]:
    text, last_key = scan.text, -_NEARBY
    unlike_words, escapes = compiled(_UNLIKE_WORDS), compiled(_ESCAPE)
    for start, end in scan.long_words():
        if end - start < _LONGEST_PATH and not unlike_words.search(text, start, end):
            continue
        if escape := escapes.match(text, max(0, start - 1)):
            start = escape.end()
        if spans := list(_known(text, start, end)):
            last_key = end
            yield from spans
        elif span := _unknown(text, start, end, after_key=start - last_key < 4):
            yield span


def _known(text: str, start: int, end: int) -> Iterator[Span]:
    word, done, formats = text[start:end], start, _formats_by_head()
    patterns = []
    if len(word) >= _SHORTEST_PATTERN:
        patterns = [pattern for part, pattern in PATTERNS.values() if part in word]
        may_follow_id = text[start - 1 : start] in (":", "|", "%")
        if may_follow_id and (pair := compiled(ID_AND_KEY).search(text, max(0, start - 17), start + 40)):
            yield pair.start(), end
    if not patterns and len(word) < _LONGEST_PATH and formats.keys().isdisjoint(compiled(_HEADS).findall(word)):
        return
    for first in compiled(_WORD).finditer(word):
        at = start + first.start()
        # Long base64 has every short prefix somewhere.
        if at < done or (len(word) > SAMPLE and at > start and text[at - 1] in "+/"):
            continue
        for prefix, form in formats.get(text[at : at + _HEAD], ()):
            if text.startswith(prefix, at) and (stop := _key_end(text, at + len(prefix), form)):
                done = max(done, stop)
        for pattern in patterns:
            if (match := compiled(pattern).match(text, at)) and is_random(match[0]):
                done = max(done, match.end())
        if done > at:
            yield at, at + len(text[at:done].rstrip("."))


def _key_end(text: str, at: int, form: Format) -> int | None:
    body = text[at : run_end(form.alphabet, text, at, SAMPLE)]
    if len(body) < form.shortest or compiled(_STAND_IN).search(body) or _is_name_or_path(body):
        return None
    return run_end(form.alphabet, text, at)


def _is_name_or_path(body: str) -> bool:
    if not compiled(r"[-_./]").search(body) or (body.isupper() and any(map(str.isdigit, body))):
        return False
    return word_share(body) > (0.6 if body.islower() else 0.85) and not is_random(body)


def _unknown(text: str, start: int, end: int, after_key: bool) -> Span | None:
    """A random word is a key if the words before it say so. Without them, only if it is like no hash and no id."""
    match = compiled(_CANDIDATE).fullmatch(text, start, end)
    if not match:
        return None
    value, at = match[1], match.start(1)
    is_assigned = compiled(r"[:=][ \"']{0,3}\Z").search(text, max(0, at - 4), at)
    is_weak = value.islower() or value.isupper() or len(value) < 20
    if (is_weak and not is_assigned) or not _may_be_key(value):
        return None
    line = text[max(0, at - _NEARBY) : at].rpartition("\n")[2]
    words = words_of(line)
    if _OTHER_WORDS.intersection(words[-4:]) or text[end : end + 1] in ("(", "\\"):
        return None
    if _SERVICES.intersection(words[-3:]) and is_assigned:
        return match.span(1)
    if is_weak:
        return None
    is_introduced = _KEY_WORDS.intersection(words[-8:]) and compiled(r"\w[:,]? [`*\"']{0,2}$").search(line)
    if after_key or is_introduced or (compiled(_BARE_KEY).fullmatch(value) and _stands_alone(text, at, end)):
        return match.span(1)
    return None


def _may_be_key(value: str) -> bool:
    if value.count("/") > 3 or not compiled(r"[0-9A-Za-z]{12}").search(value) or compiled(_ID).match(value):
        return False
    return word_share(value) <= 0.65 and is_random(value)


def _stands_alone(text: str, start: int, end: int) -> bool:
    """As a word of its own, and not as a line of a block of base64."""
    before = text[max(0, start - _NEARBY) : start]
    if compiled(r"[\w+/]{40}\s*$").search(before) or compiled(r"\s{1,20}[\w+/]{16}").match(text, end):
        return False
    return bool(compiled(r"(?:^|\s)`?$").search(before)) and text[end : end + 1] in ("", " ", "\n", "`")


@cache
def _formats_by_head() -> dict[str, list[tuple[str, Format]]]:
    formats: dict[str, list[tuple[str, Format]]] = {}
    for form in FORMATS.values():
        for prefix in form.prefixes.split():
            formats.setdefault(prefix[:_HEAD], []).append((prefix, form))
    return formats
