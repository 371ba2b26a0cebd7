"""Whatever the wording: a word that looks like nothing but a password, on a line that speaks of one."""

from collections.abc import Iterator

from .cues import SIGNING_IN, Scan, Span, compiled
from .names import is_credential_word
from .randomness import words_of
from .values import is_secret, value_at

_REACH = 80
_TOPICS = ("password", "passphrase", "credential", "login", "log in", "sign in")
_TOPIC = r"(?<![A-Za-z])(?i:password|passphrase|credentials|login|log in|sign in)(?![\w./])|(?i:password)\.(?!\w)"
_WORD = (
    r"(?:(?<=\s)|(?<=[\s(>][\"'`])|(?<=[a-z]>)|^)(?=[\w!@#$%^&*.+-]{0,40}\d)[A-Za-z\d][\w!@#$%^&*.+-]{7,39}+(?![(/=:])"
)
_CHOSEN = r"(?=.*[a-z])(?:(?=.*[A-Z]).*(?:[A-Za-z]\d\d+[!?]*$|[a-z]\d+[a-z]+\d)|.*[A-Za-z\d][!#$%^&*]|[^.]*@[^.]*$)"
_ID = r"(?:\w+_)?(?=\w*\d[A-Za-z]+\d+[A-Za-z]+\d)\w{20,}$|test|Test|.*(?:32|64|128|256|384|512|25519|8601)$"
_USER = r"(?:(?:the )?user )?[*`\"']{0,3}+[\w.@+\\-]{1,64}+[*`\"']{0,3}+"
_SIGNED_IN = (
    r"(?i)(?<![a-z])(?:(?:log|sign)(?:g?ed|g?ing)? (?:in(?:to)?|on)|authenticat(?:e[ds]?|ing))"
    r"(?: [^\s]{1,80}+){0,4}? (?:"
    rf"(?:as|with|using):? {_USER}(?:(?P<pair> / )|[:/]|,? (?:with|using|and) )"
    r"|(?:with|using):? )"
)


def passwords_nearby(scan: Scan) -> Iterator[Span]:
    text, done = scan.text, 0
    for at in sorted(scan.positions(_TOPICS)):
        if not compiled(_TOPIC).match(text, at):
            continue
        start = max(done, at - _REACH)
        start = max(start, text.rfind("\n", start, at) + 1)
        line_end = text.find("\n", at, at + _REACH)
        done = at + _REACH if line_end < 0 else line_end
        for word in compiled(_WORD).finditer(text, start, done + 40 if line_end < 0 else done):
            value = value_at(text, word.start())
            if value and _looks_chosen(value.text) and is_secret(value, "password", "prose"):
                yield value.span(text)


def passwords_signed_in_with(scan: Scan) -> Iterator[Span]:
    """As in "logged in as USER / VALUE" and "signed in with VALUE". The user's name stays, however it looks."""
    text = scan.text
    for at in scan.positions(SIGNING_IN):
        wording = compiled(_SIGNED_IN).match(text, at)
        if not wording or not (value := value_at(text, wording.end())):
            continue
        if (wording["pair"] or _looks_chosen(value.text)) and is_secret(value, "password", "prose"):
            yield value.span(text)


def _looks_chosen(word: str) -> bool:
    if not compiled(_CHOSEN).match(word) or compiled(_ID).match(word):
        return False
    return len(words_of(word)) < 3 or not any(map(is_credential_word, words_of(word)))
