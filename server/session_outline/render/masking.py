"""Hiding credentials.

Each rule is tried only where a plain substring test allows it. Every repeat in a pattern is bounded or
possessive, and cannot start again inside what it has passed, so the time is linear.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from ..matcher import merged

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
_LONG_RUN = r"[A-Za-z0-9_.+/=-]{19}"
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
    rf"(?i)(?P<name>(?P<password>{_PASSWORD_NAME})|{_SECRET_NAME})(?:[_-]?(?:key(?:_base)?|value|\d{{1,2}}))?"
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


def mask(text: str, emails: bool = False) -> str:
    return mask_parts([text], emails)[0]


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
    if _compiled(_LONG_RUN).search(text):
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
    end = 0
    while match := _compiled(_ASSIGNMENT).search(text, end):
        group, end = "quoted" if match["quoted"] else "bare", match.end()
        value = match[group] if group == "quoted" else _compiled(r"&\w+=").split(match[group])[0].rstrip(".)}]")
        if value and not _compiled(_PLACEHOLDER).match(value) and _is_secret(value, match):
            start = match.start(group)
            end = start + len(value)
            if len(match[group]) == _SAMPLE and (rest := _compiled(_REST[group]).match(text, match.end(group))):
                end = rest.end()
            yield start, end


def _is_secret(value: str, match: re.Match[str]) -> bool:
    """Whether what follows a secret-looking name is a value, and not code or prose."""
    name, sign, weak = match["name"], match["sign"], bool(match["password"]) or match["name"].lower() == "secret"
    if sign in (" ", " is "):
        flag = _compiled(r"--[\w-]*$").search(match.string[max(0, match.start() - 24) : match.start() + 1])
        if not flag and (sign == " " or not weak):
            return (
                len(value) >= 20
                and _is_random(value)
                and bool(_compiled(r"[\w+/=-]+").fullmatch(value))
                and sign != " "
            )
        return len(value) >= 6 and not value.startswith("-") and (bool(match["quoted"]) or _has_digit(value))
    if match["quoted"]:
        if weak:
            return len(value) >= 4 and value == value.strip() and name.lower().strip("_-") not in value.lower().split()
        return len(value) >= 8 and " " not in value and (_has_digit(value) or _is_random(value) or name.isupper())
    if _compiled(_CODE).match(value):
        return False
    if _compiled(r"[A-Za-z_]+").fullmatch(value) and not _is_random(value):
        # A bare word is a variable or a type, unless it stands as in an environment file or a configuration.
        line_end = match.string[match.end("bare") : match.end("bare") + 1] in ("", "\n", "\r")
        setting = (name.isupper() and sign in ("=", ": ")) or (weak and line_end and sign in ("=", ": "))
        named = any(hint in value.lower() for hint in _NAME_HINTS) and (value.isupper() or not name.isupper())
        return setting and len(value) >= 6 and value.lower() not in ("string", "boolean", "number") and not named
    return len(value) >= (4 if weak else 8) and (weak or not value.isdigit() or len(value) >= 16)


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
