"""Values that follow a telling name: in settings, code, markup, options, rows of tables and sentences."""

import re
from collections.abc import Iterator

from .cues import FOREIGN_NAMES, NAMES, RARE_NAMES, Scan, Span, compiled, run_end
from .links import LINKS
from .names import Kind, is_credential_word, kind_of
from .randomness import words_of
from .tables import column_below
from .values import Setting, Value, is_secret, value_at

_HINTS = frozenset((*NAMES, *RARE_NAMES, *FOREIGN_NAMES))
_REACH = 64
_NAME_CHARACTER = r"[\w.ñ-]"
_SCHEME = r"(?i:(?:bearer|basic|token|apikey|api-key|key|bot|ssws|oauth|negotiate|ntlm) )"
_ACCOUNT = r"(?:[\w.@+-]{1,64}+(?: / |:)|[a-z][a-z\d]{2,15}+/)(?!/)"
_ONLY_WORDS = r"(?: [A-Za-z][a-z]{0,9}+,?){1,9}[.?!]?(?:\n|$)|(?: [A-Za-z][a-z]{0,9}+,?){12}"
"""What follows a name in most sentences. It spares trying each link."""
_TAKES_A_WORD = r"--[\w-]+$|requirepass$|(?:login \S+|ENV|define) \w+$"
_NAMED_ID = r"[a-z]+\d?[-_:/.](?:[a-z]+|\d{4})[-_:/.]|(?i:sha\d+|md5):"
_HASH = r"[0-9a-fA-F]{40}$"
_WORDS_TO_THE_END = r"[a-z]{3,12}(?: [a-z]{3,12}){3,23}(?=\n|$)"


def named_values(scan: Scan) -> Iterator[Span]:
    text, done, table_end = scan.text, 0, 0
    for at in sorted(scan.positions(_HINTS.intersection(scan.cues))):
        if at < done:
            continue
        start, done = _name_around(text, at)
        kind = _kind_at(text, start, done)
        if kind is None:
            continue
        if start >= table_end and (columns := column_below(text, start)):
            table_end = columns.end
            yield from columns.secrets
        if span := _value_after(text, start, done, kind):
            done = span[1]
            yield span


def _name_around(text: str, at: int) -> Span:
    start = at - run_end(_NAME_CHARACTER, text[max(0, at - _REACH) : at][::-1], 0)
    if text[start - 1 : start + 1] in ("\\n", "\\t"):
        start += 1
    if not text[at].isascii():
        return at, run_end("[^\\x00-\\x7f：是为は]", text, at, 6)
    return start, at + len(text[at : run_end(_NAME_CHARACTER, text, at, _REACH)].rstrip(".-_"))


def _kind_at(text: str, start: int, end: int) -> Kind | None:
    name = text[start:end]
    if name.lower() in ("key", "phrase", "token"):  # In prose, the word before is part of the name.
        before = compiled(r"[A-Za-z]+ $").search(text, max(0, start - 16), start)
        return kind_of(before[0] + name if before else name)
    if name == "secret" and text[start - 1 : start] == ":" == text[end : end + 1]:
        return None  # A field of an Amazon resource name.
    if name == "PASS" and text[end : end + 1] != "=":
        return None  # The verdict of a test.
    return kind_of(name)


def _value_after(text: str, start: int, end: int, kind: Kind) -> Span | None:
    name = text[start:end].lower()
    if compiled(_ONLY_WORDS).match(text, end) and not compiled(_TAKES_A_WORD).search(text, max(0, start - _REACH), end):
        return None
    for link in LINKS:
        match = compiled(link.pattern).match(text, end)
        if not match or not (value := value_at(text, match.end())):
            continue
        setting = link.setting or _setting(text, (start, end), match, value)
        if _repeats(name, value) or _is_about_something_else(name, match[0], value, setting):
            continue
        if "auth" in name and (scheme := compiled(_SCHEME).match(text, value.start)):
            value = value_at(text, scheme.end()) or value
        elif (name.startswith("cred") or text[start:end].endswith("_AUTH")) and (
            account := compiled(_ACCOUNT).match(text, value.start)
        ):
            value, kind, setting = value_at(text, account.end()) or value, "password", "prose"
        elif link.setting is None and match["sign"].strip() and (words := _bare_passphrase(text, value)):
            value = words
        elif match[0] == "=" and value.text.startswith("{") and value.rest.startswith(";"):  # ODBC's quotes.
            value = Value(value.text[1:-1], value.start + 1, "}", value.rest)
        if is_secret(value, kind, setting) and not (kind == "key" and _is_id(value, setting)):
            return value.span(text)
        if value.quote and link.setting is None and match["sign"].strip():
            return None
    return None


def _bare_passphrase(text: str, value: Value) -> Value | None:
    words = None if value.quote else compiled(_WORDS_TO_THE_END).match(text, value.start)
    return Value(words[0], value.start, "", "") if words else None


def _repeats(name: str, value: Value) -> bool:
    """As the value of a constant does: `INVALID_PASSWORD = "invalidPassword"`."""
    letters = compiled(r"[\W_]").sub("", value.text.lower())
    if not letters or letters not in compiled(r"[\W_]").sub("", name):
        return False
    # In `POSTGRES_PASSWORD=postgres` it is the password all the same.
    return not value.text.islower() or any(map(is_credential_word, words_of(value.text)))


def _is_about_something_else(name: str, link: str, value: Value, setting: Setting) -> bool:
    if name == "pass":  # Mostly a verb or a verdict.
        is_count = value.text.isdigit() and len(value.text) < 6
        is_message = " " in value.text or not value.text.isascii()
        return is_count or is_message or (setting == "prose" and not compiled(r"\W*[|│]|\W? is ").match(link))
    if name == "secret" and not value.quote and link == ": ":  # The name of a Kubernetes secret.
        return bool(compiled(r"[a-z]+-[a-z]+$").match(value.text))
    return link == ":" and bool(compiled(r"\d{1,6}:").match(value.text))  # A file and a line.


def _is_id(value: Value, setting: Setting) -> bool:
    """A name as weak as `key` is given ids and hashes too."""
    if compiled(r"[0-9a-fA-F]{8}-[0-9a-fA-F-]{27}$").match(value.text):
        return setting != "literal"
    return bool(compiled(_NAMED_ID).match(value.text)) or (
        setting == "prose" and bool(compiled(_HASH).match(value.text))
    )


def _setting(text: str, name_span: Span, link: re.Match[str], value: Value) -> Setting:
    start, end = name_span
    before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
    name, sign = text[start:end], link["sign"]
    ends_line = bool(compiled(r"\s*$| +#|\\n").match(value.rest))
    if not sign.strip() or sign in "是为は":
        return "configuration" if _is_directive(before, name, value, ends_line) else "prose"
    if sign in ("=", ":-") and link[0].strip("\"'\\") == sign:
        if value.rest.startswith((",", ")")):
            return "code"
        is_parameter = name.startswith("-") or before.endswith(("?", "&"))
        return "literal" if name.isupper() or is_parameter else "configuration"
    if sign == ":" and ends_line and not compiled(r"[A-Za-z]").search(before):
        return "literal" if name.isupper() and value.text.islower() else "configuration"
    return "configuration" if sign == ":" and value.quote == "`" else "code"


def _is_directive(before: str, name: str, value: Value, ends_line: bool) -> bool:
    """Whether a name and a word with only space between them are an option or a setting, and not part of a sentence."""
    if before.endswith((" and ", " the ", " or ", " with ")) and not value.quote:
        return False
    if name.startswith("-"):
        return not value.text.isupper() and (ends_line or bool(value.quote) or value.rest.startswith(" -"))
    if compiled(r"\b(?:login \S+|ENV|define|WITH|with|ENCRYPTED|LOGIN) $").search(before):
        return ends_line or bool(value.quote)
    return name.startswith("requirepass")
