"""Writes a word so that it reads the same on screen, but its bytes differ."""

import json
import re
import unicodedata
from html.entities import codepoint2name

WORDS = [
    "typeerror",
    "größe",
    "finish",
    "café",
    "σοφός",
    "価格計算",
    "한국어",
    "kiosk42",
    "việt",
    "𠮷野家",
    "ok",
    "nut",
]
_SAME_ONCE_FOLDED = {"ss": "ß", "ß": "SS", "fi": "ﬁ", "k": "\N{KELVIN SIGN}", "s": "ſ", "ς": "Σ"}
_CODES = ["\x1b[1m", "\x1b[0;31m\x1b[K", "\x1b(B", "\x1b[2 q", "\x1b]0;a title\x07", "\x1b]8;;http://a/b\x1b\\"]
_MARKS = ["`{}`", "``{}``", "**{}**", "*{}*", "~~{}~~", "**_{}_**", "[{}](http://a/b_c)", "[`{}`](x)", "***{}***"]
_AROUND = ["", " ", "\n", "x", "a b ", "\\", '"', "—", "```\n", "[", "](", "&", "\\u00"]


def disguised(word, random):
    """In another case or Unicode form, and split by terminal codes or by markdown."""
    for plain, other in _SAME_ONCE_FOLDED.items():
        if random.random() < 0.3:
            word = word.replace(plain, other, 1)
    letters = [_letter(letter, random) for letter in word]
    letters = [
        part for letter in letters for part in (letter if random.random() < 0.2 and "&" not in letter else [letter])
    ]
    letters = [random.choice(["", "so "]), *letters, random.choice(["", " on"])]
    for _ in range(random.randrange(3)):
        start = random.randrange(len(letters))
        end = random.randint(start + 1, len(letters))
        if random.random() < 0.4:
            letters.insert(start, random.choice(_CODES))
        else:
            letters[start:end] = [random.choice(_MARKS).format("".join(letters[start:end]))]
    return random.choice(_AROUND) + "".join(letters) + random.choice(_AROUND)


def _letter(letter, random):
    chance = random.random()
    if chance < 0.2:
        return letter.upper()
    if chance < 0.4:
        return unicodedata.normalize("NFD", letter)
    if chance < 0.45 and not letter.isascii():
        return f"&{codepoint2name.get(ord(letter), f'#{ord(letter)}')};"
    return letter


def spelled_out(value, random):
    """As a line of JSON, from one of several writers. One of them escapes even plain letters."""
    writer = random.randrange(4)
    line = json.dumps(value, ensure_ascii=writer == 0, separators=(",", ":"))
    if writer == 1:
        line = (
            re.sub(r"\\u....|\\.|[Ee/]", lambda match: _escaped(match[0], random), line) if type(value) is str else line
        )
    return line.encode() + b"\n"


def _escaped(text, random):
    return f"\\u{ord(text):04X}" if len(text) == 1 and random.random() < 0.5 else text
