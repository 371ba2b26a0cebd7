"""The test on bytes may say "maybe" in error, but never "no"."""

import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from disguises import WORDS, disguised, spelled_out
from session_outline.model import byte_search
from session_outline.model.matcher import Matcher, fold
from session_outline.model.query_words import Strictness, words_of
from session_outline.model.screen_text import answer_on_screen, prompt_on_screen, without_escapes
from session_outline.model.sieve import FOLDED_TO_ASCII, Word


def lines_with(word, data):
    return sorted({data[start:stop] for start, stop in word.lines_in(data, len(data))})


@settings(max_examples=600)
@given(st.randoms(use_true_random=True), st.sampled_from(WORDS), st.sampled_from(Strictness))
def test_no_word_that_is_on_screen_is_lost(random, word, strictness):
    other = random.choice(WORDS)
    gap = random.choice([" ", "\n", "\t  ", "_", ".", " - ", " — ", "’", " “", ' "', "\\", "…", "\xa0"])
    text = disguised(word, random) + gap + disguised(other, random)
    nested = json.dumps({"text": text}, ensure_ascii=random.random() < 0.5)
    forms = text.encode(), spelled_out(text, random), spelled_out(nested, random)
    for on_screen in (answer_on_screen(text), prompt_on_screen(text), without_escapes(text)):
        folded = fold(on_screen)
        start = random.randrange(len(folded))
        stretch = folded[start : start + random.randint(1, 20)]
        for query in (word, f"{word} {other}", f'"{word} {other}"', word + gap + other, stretch):
            matcher = Matcher(query)
            if not matcher:
                continue
            fit = matcher.fit_of(on_screen)
            is_match = {Strictness.PHRASE: fit.is_phrase, Strictness.WHOLE_PHRASE: fit.is_whole_phrase}
            if is_match.get(strictness, matcher.holds_all(folded)):
                missed = [
                    form for form in forms for part in words_of(matcher, strictness) if not lines_with(part, form)
                ]
                assert missed == []


@pytest.mark.parametrize(
    "line",
    [
        rb'"Type\u001b[1mError"',
        rb'"Type\u001b]8;;http://x y\u0007Error"',
        rb'"{\"output\":\"Type\\u001b(BErr\\u006Fr\"}"',
        b"Type\x1b[0m\x1b[31mError",
        b"**Type**`Error`",
        b"Type[Error and more](http://a/b)",
        b"[a Type](http://a/b)Error",
        b"**_Type_**Error",
    ],
)
def test_only_the_line_with_a_split_word_is_given(line):
    others = b'Type Error\n"type\\u001b[1m error" **Type** a[error] [Type](error) x\n'
    assert lines_with(Word("typeerror"), others + line + b"\n" + others) == [line + b"\n"]


def test_the_start_of_a_longer_word_is_not_a_whole_one():
    data = "Rounding\nround.\nROUND—up\nround2\nround".encode()
    assert lines_with(Word("round", whole=True), data) == ["ROUND—up\n".encode(), b"round", b"round.\n"]


def test_the_words_of_a_name_or_a_phrase_must_follow_each_other():
    data = b"user by id\nid of the user, too\nUSER_ID\nuser\\n  id\nuser **i**d\n"
    assert lines_with(words_of(Matcher("user_id"))[0], data) == [b"USER_ID\n", b"user **i**d\n", b"user\\n  id\n"]


def test_a_dash_is_a_gap_like_any_other():
    data = "user — by id\nuser — id\nuser “id”\nuser—\n".encode()
    found = lines_with(words_of(Matcher("user_id"))[0], data + b"other\n")
    assert [line.decode() for line in found] == ["user — id\n", "user “id”\n"]


def test_every_character_that_folds_to_a_plain_letter_is_known():
    characters = map(chr, range(128, sys.maxunicode + 1))
    assert {one for one in characters if one.casefold().encode("ascii", "ignore")} == set(FOLDED_TO_ASCII)


def test_without_stringzilla_nothing_is_ruled_out(monkeypatch):
    monkeypatch.setattr(byte_search, "_find_uncased", None)
    assert words_of(Matcher("word")) == ()
