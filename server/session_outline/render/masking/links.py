"""What may lead from a name to its value, in the order in which it is tried."""

from typing import NamedTuple

from .values import Setting


class Link(NamedTuple):
    pattern: str
    """It starts where the name ends, and ends where the value or its quote starts."""
    setting: Setting | None
    """None where it depends on how the line is written. The pattern then has a group `sign`."""


_CLOSE = r"(?:\\{0,7}[\"'`]|[*_]{1,2}){0,2}[\])]{0,2}"
_GAP = r"[ \t\xa0]{0,40}+"
_QUOTE = r"(?=[bruN@]?\\{0,7}[\"'`])"
_REMARK = r"(?: \([^()\n]{1,30}\)\*{0,2})?"
_TYPE = r"(?:\??: ?&?(?:'static )?[A-Za-z][\w.\[\]<>| ]{1,30}?| (?:string|text)|\[\d{0,4}\]| \{[ a-z;]{4,24}\})"
_WRAPPER = r"(?:(?:new )?(?:Secret(?:Str)?|String(?:::from)?|Some|Buffer\.from|\[\]byte|(?i:password|crypt|md5))\(|\[)"
_SIGN = r":=|=>|\?=|:-(?=\w)|=(?![=~])|:(?!:)|：|->(?= )|→"
_NEW_LINE = r"[ \t]{0,8}+(?:\n|\\n)(?:[ \t]{0,8}+\d{1,6}[→\t]|[+>](?= ))?[ \t]{0,40}+"
_ALONE_ON_ITS_LINE = r"(?![\w.-]{1,64}+[=:][^\s=])(?=\S{1,999}+[ \t]{0,8}+(?:\n|$))"
_FEW_WORDS = r"(?: [\w'@.-]{1,30}+){0,7}?"
_VERB = r"(?:is|was|are|be|to|as|now|ist|lautet|es|est)\b(?: now| still| just)?:?"

_TO_NEXT_FIELD = r"(?:</\w{1,12}>)?[^\w=]{1,60}+(?:android:)?"
_OTHER_FIELDS = r"(?:(?:type|description|sensitive)\"? {0,20}+[=:](?: ?\"\w{1,12}+\",|[^\n]{1,100}+)[\s\"]{1,40}+){0,3}"
_VALUE_FIELD = (
    rf"(?:\d{{1,6}}[→\t]\s{{0,40}}+)?(?i:(?:parameter)?value|default)\\?[\"']?{_GAP}[:=>]{_GAP}"
    r"|(?<=--)(?:value|body|secret-string)[ =]"
    r"|(?<=<)(?:string|td|dd)>"
)
_ATTRIBUTES = r"(?: [\w:]{1,20}=\"[^\"\n]{0,200}+\"){0,3}"
_CONTENT = r"\s{0,40}+(?:<!\[CDATA\[)?(?=[^<\n]{1,999}+\s{0,40}+</|[^\n]{1,200}\]\]>)"
_LAST_ARGUMENT = r"(?=[^\n,]{1,200}?[\"']\s?\)|'[^\n']{48,200}+'\s?\))"

LINKS = (
    # name: PASSWORD, value: …
    Link(rf"{_TO_NEXT_FIELD}{_OTHER_FIELDS}(?:{_VALUE_FIELD})", "configuration"),
    # <password>…</password>
    Link(rf"{_CLOSE}{_ATTRIBUTES}>{_CONTENT}", "configuration"),
    # password == "…", and env.PASSWORD || "…"
    Link(rf"{_CLOSE}{_GAP}(?:[!=]==?|\|\|=?|\?\?=?|or |\?:){_GAP}{_QUOTE}", "code"),
    # password: str = "…"
    Link(rf"{_TYPE} {{1,4}}= {{1,4}}{_WRAPPER}?{_QUOTE}", "code"),
    # password: >-
    Link(rf"{_CLOSE}: [|>][+-]?{_NEW_LINE}", "configuration"),
    # password=…
    Link(rf"{_CLOSE}{_REMARK}{_GAP}(?P<sign>{_SIGN})(?:\*\*(?= ))?{_GAP}(?:{_WRAPPER}{_QUOTE})?", None),
    # getenv("PASSWORD", "…")
    Link(rf"\\?[\"'], {{0,24}}+(?:default=)?{_QUOTE}{_LAST_ARGUMENT}", "prose"),
    # field("Password").fill("…")
    Link(r"[\"'\]]{1,3}\)\.(?:fill|type|send_?[kK]eys)\(", "code"),
    # | password | … |
    Link(rf"[`*:]{{0,4}}{_REMARK}{_GAP}[|│]{_GAP}", "prose"),
    # The password for staging is …
    Link(rf"{_CLOSE}{_FEW_WORDS}(?:'s| {_VERB}|:| [=–—-]) {{1,4}}", "prose"),
    # The password is on the next line:
    Link(rf"{_CLOSE}{_FEW_WORDS} ?[:=]\*{{0,2}}(?:{_NEW_LINE}(?:```\w{{0,12}})?){{1,4}}{_ALONE_ON_ITS_LINE}", "prose"),
    # --password …
    Link(rf"{_CLOSE}(?P<sign>[ \t]{{1,60}}+|是|为|は)(?!-)", None),
)
