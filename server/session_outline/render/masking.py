"""Hiding credentials.

Each rule is tried only where a plain substring test allows it. Every repeat in a pattern is bounded or
possessive, and cannot start again inside what it has passed, so the time is linear.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from ..model.matcher import merged

MASK = "[masked]"
Spans = Iterator[tuple[int, int]]

_TOKEN = r"[A-Za-z0-9_-]"
_PROVIDERS = {
    "sk-": rf"sk-{_TOKEN}{{20,}}+",
    "k_": r"(?:[sr]k_(?:live|test)|gsk)_[A-Za-z0-9]{16,}+",
    "gh": r"gh[pousr]_[A-Za-z0-9]{30,}+",
    "github_pat_": r"github_pat_\w{30,}+",
    "glpat-": rf"glpat-{_TOKEN}{{20,}}+",
    "xox": r"xox[abeprs]-[A-Za-z0-9-]{16,}+",
    "xapp-": r"xapp-\d-[A-Za-z0-9-]{16,}+",
    "xai-": r"xai-[A-Za-z0-9]{32,}+",
    "AKIA": r"AKIA[A-Z0-9]{16}\b",
    "ASIA": r"ASIA[A-Z0-9]{16}\b",
    "AIza": rf"AIza{_TOKEN}{{30,}}+",
    "ya29.": r"ya29\.[A-Za-z0-9_.-]{20,}+",
    "GOCSPX-": rf"GOCSPX-{_TOKEN}{{20,}}+",
    "whsec_": r"whsec_[A-Za-z0-9+/=]{24,}+",
    "npm_": r"npm_[A-Za-z0-9]{36,}+",
    "pypi-": rf"pypi-Ag{_TOKEN}{{40,}}+",
    "hf_": r"hf_[A-Za-z0-9]{30,}+",
    "SG.": rf"SG\.{_TOKEN}{{16,64}}+\.{_TOKEN}{{16,}}+",
    "_v1_": r"do[opr]_v1_[a-f0-9]{64}",
    "shp": r"shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}",
    "pplx-": r"pplx-[A-Za-z0-9]{40,}+",
    "lin_api_": r"lin_api_[A-Za-z0-9]{32,}+",
    "ntn_": r"ntn_[A-Za-z0-9]{40,}+",
    "AGE-SECRET": r"AGE-SECRET-KEY-1[A-Z0-9]{50,}+",
    "eyJ": rf"(?<![_-])eyJ{_TOKEN}{{8,}}+\.{_TOKEN}{{8,}}+\.{_TOKEN}*+",
}
_WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nt]))"
_SHORTEST_KEY = 20
_KEY_BLOCK = r"-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----((?:[^`-]++|-(?!----))*+)(?=(-----END)?)"
_URL_PASSWORD = r"://[^\s/:@]{0,128}+:([^\s/\"'<>`]{1,256})@"
_WEBHOOK = r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{24,}+)"
_SCHEME = r"\b(?:[Bb]earer|Basic|: [Tt]oken) ([A-Za-z0-9._~+/=-]{12,}+)"
_CURL_USER = r"(?<![\w-])(?:-u|--user) ['\"]?[\w.@-]{1,64}+:([^\s'\"]{4,}+)"
_EMAIL = r"(?<![\w.+%-])(?!git@)[\w.+%-]{1,64}+@(?!\dx\.)(?:[\w-]{1,63}+\.){1,8}[^\W\d_]{2,24}\b"

_PASSWORD_NAME = r"pass(?:word|wd|phrase)|[_-]pass|[_-]pwd"
_SECRET_NAME = (
    r"secret|token|credentials?|(?:api|access|private|account|auth|encryption|signing|master|license)[_ -]?key"
)
_NAME_HINTS = ("pass", "pwd", "secret", "token", "key", "credential")
_SAMPLE = 96
"""Characters of a value by which it is judged."""
_REST = {"quoted": r"[^\n\"'`]*+", "bare": r"[^\s\"'`]*+"}
_ASSIGNMENT = (
    rf"(?P<name>(?P<password>{_PASSWORD_NAME})|{_SECRET_NAME})(?:[_-]?(?:key(?:_base)?|value|\d{{1,2}}))?"
    r"(?P<sign>(?:\\?[\"'`]|\*\*)?\]?(?:: ?str(?:ing)?)?"
    r"[ \t]{0,8}+(?::=|=>|=(?!=)|:(?!:))(?:\*\*)?[ \t]{0,8}+| is |[ ])"
    rf"(?=\\?(?P<quote>[\"'`])(?P<quoted>(?:(?!\\?(?P=quote))[^\n]){{1,{_SAMPLE}}}+)|(?P<bare>[^\s\"'`,;\\]{{1,{_SAMPLE}}}+))"
)
_PLACEHOLDER = (
    r"(?i)\$[{(]|\$[a-z_]+$|[<{\[(]|%[s(]|%\w+%$|(?:your|my|some|example|dummy|fake|placeholder|insert|replace)[_ -]"
    r"|.*(?:x{4}|\*{3}|\.{3}|…|•|[_-]here$)|(?:redacted|true|false|null|none|nil|undefined|required|optional)$"
    r"|(?:\.{0,2}|~)/[a-z][\w.-]*/|https?://"
)
_CODE = r"[A-Za-z_$!&*][\w$]*+(?:[(\[<]|(?:(?:\??\.|->|::)[A-Za-z_$][\w$]{0,30}+)++(?:[(\[<)\]}!:]|$))"


def mask_parts(parts: list[str], emails: bool = False) -> list[str]:
    """Mask consecutive parts of one text. A secret may run from one into the next."""
    text = "".join(parts)
    found = sorted(span for rule in _rules(text, emails) for span in rule(text))
    if not found:
        return parts
    spans, masked, end = merged(found), [], 0
    for part in parts:
        at, end = end, end + len(part)
        pieces = []
        for start, stop in spans:
            if start < end and stop > at:
                pieces += [text[at : max(at, start)], MASK]
                at = min(stop, end)
        masked.append("".join(pieces) + text[at:end])
    return masked


def _rules(text: str, emails: bool) -> Iterator[Callable[[str], Spans]]:
    lower = text.lower()
    if max(map(len, text.split()), default=0) >= _SHORTEST_KEY:
        yield _provider_keys
    if "PRIVATE KEY" in text:
        yield _private_keys
    if "://" in text or "-u" in text:
        yield _addresses
    if "bearer " in lower or "Basic " in text or ": token " in lower:
        yield _authorizations
    for hint in _NAME_HINTS:
        if hint in lower:
            yield _assignments
            break
    if emails and "@" in text:
        yield lambda text: (match.span() for match in _compiled(_EMAIL).finditer(text))


def _provider_keys(text: str) -> Spans:
    for hint, pattern in _PROVIDERS.items():
        for match in _compiled(_WORD_START + pattern).finditer(text) if hint in text else ():
            # `sk-` also starts names in kebab case.
            if hint != "sk-" or match[0].startswith(("sk-ant-", "sk-proj-")) or _is_random(match[0]):
                yield match.span()


def _private_keys(text: str) -> Spans:
    for match in _compiled(_KEY_BLOCK).finditer(text):
        body, at = match[1], match.start(1)
        if not match[2]:  # Cut short, so its end is unknown.
            yield from ((at + run.start(), at + run.end()) for run in _compiled("[A-Za-z0-9+/=]{24,}+").finditer(body))
        elif _compiled("[A-Za-z0-9+/]{16}").search(body):
            yield at + len(body) - len(body.lstrip()), at + len(body.rstrip())


def _addresses(text: str) -> Spans:
    for pattern in (_URL_PASSWORD, _WEBHOOK, *([_CURL_USER] if "curl" in text else [])):
        for match in _compiled(pattern).finditer(text):
            if not _compiled(_PLACEHOLDER + r"|\d{1,5}[?#]").match(match[1]):
                yield match.span(1)


def _authorizations(text: str) -> Spans:
    for match in _compiled(_SCHEME).finditer(text):
        if _is_random(match[1]) or match[1].endswith("="):
            yield match.span(1)


def _assignments(text: str) -> Spans:
    # A pattern that ignores case is several times slower. Only this one letter gets longer when lowered.
    lower, end = text.replace("İ", "I").lower(), 0
    while match := _compiled(_ASSIGNMENT).search(lower, end):
        group, end = "quoted" if match["quoted"] else "bare", match.end()
        start, stop = match.span(group)
        value = text[start:stop] if group == "quoted" else _compiled(r"&\w+=").split(text[start:stop])[0].rstrip(".)}]")
        name = text[match.start() : match.end("name")]
        if value and _is_secret(name, value, match) and not _compiled(_PLACEHOLDER).match(value):
            rest = _compiled(_REST[group]).match(text, stop) if stop - start == _SAMPLE else None
            end = rest.end() if rest else start + len(value)
            yield start, end


def _is_secret(name: str, value: str, match: re.Match[str]) -> bool:
    """Whether what follows a secret-looking name is a value, and not code or prose."""
    sign, quoted = match["sign"], bool(match["quoted"])
    chosen = bool(match["password"]) or match["name"] == "secret"  # By a person, so it may be short and plain.
    if sign in (" ", " is "):
        is_flag = match.string[max(0, match.start() - 24) : match.start()].rpartition(" ")[2].startswith("--")
        if is_flag or (chosen and sign == " is "):
            return len(value) >= 6 and not value.startswith("-") and (quoted or _has_digit(value))
        return sign == " is " and len(value) >= _SHORTEST_KEY and _is_random(value)
    if quoted and chosen:
        return len(value) >= 4 and value == value.strip() and match["name"].strip("_-") not in value.lower().split()
    if quoted:
        return len(value) >= 8 and " " not in value and (_has_digit(value) or _is_random(value) or name.isupper())
    if _compiled(_CODE).match(value):
        return False
    if _compiled(r"[A-Za-z_]+").fullmatch(value) and not _is_random(value):
        # A bare word is a variable or a type, unless it stands as in an environment file or a configuration.
        ends_line = match.string[match.end("bare") : match.end("bare") + 1] in ("", "\n", "\r")
        is_setting = sign in ("=", ": ") and (name.isupper() or (chosen and ends_line))
        is_name = any(hint in value.lower() for hint in _NAME_HINTS) and (value.isupper() or not name.isupper())
        return is_setting and len(value) >= 6 and value.lower() not in ("string", "boolean", "number") and not is_name
    return len(value) >= 4 if chosen else len(value) >= (16 if value.isdigit() else 8)


def _has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))


def _is_random(value: str) -> bool:
    """Whether a run of characters looks generated, unlike words joined by case or dashes."""
    sample = value[:256]
    return (
        len(_compiled(r"\d[A-Za-z]|[A-Za-z]\d").findall(sample)) >= 2
        or (len(sample) >= 16 and len(_compiled(r"[a-z][A-Z]").findall(sample)) * 5 > len(sample))
        or bool(_compiled(r"[A-Za-z0-9]{20}").search(sample) and _has_digit(sample))
    )


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiling them all would cost every command its start-up time."""
    return re.compile(pattern)
