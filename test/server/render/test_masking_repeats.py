"""A known secret is found again where nothing else gives it away. Every password here is made up."""

import pytest

from session_outline.render.masking import hide
from session_outline.render.masking.repeats import Repeats


def masked(text, *values):
    return hide([text], Repeats(values).spans(text))[0]


@pytest.mark.parametrize(
    "value",
    [
        "hunter2",
        "my_dog_Rex99",
        "Winter.Snow24",
        "Sunshine!",
        "correct-horse-battery-staple",
        "Pässwört99",
        "q7Rt" * 99,
    ],
)
def test_a_distinctive_value_is_found(value):
    assert masked(f"Try {value}, then go", value) == "Try [masked], then go"


@pytest.mark.parametrize(
    "value", ["postgres", "admin", "Administrator", "my-app-db", "db_password", "python3", "12345678", "config.value"]
)
def test_a_word_or_a_name_is_not(value):
    assert masked(f"Try {value}, then go", value) == f"Try {value}, then go"


@pytest.mark.parametrize(
    ("found", "repeated"),
    [
        ("R3d&blue!7", r"R3d\&blue\!7"),
        ("R3d&blue!7", "R3d&amp;blue!7"),
        ("R3d&blue!7", "R3d%26blue%217"),
        ("R3d/blue7", "R3d%2fblue7"),
        ('R3d"blü7', r"R3d\"bl\u00fc7"),
        ("R3d'blue7", r"R3d'\''blue7"),
        ("R3d-blue7", "R3d-**blue**7"),
        ("R3d%26blue7", "R3d&blue7"),
        (r"R3d\$blue7", "R3d$blue7"),
    ],
)
def test_escapes_do_not_hide_it(found, repeated):
    assert masked(f"Try {repeated} now", found) == "Try [masked] now"


@pytest.mark.parametrize("before", ["", "tool -p", r"line\n", "a%20", "x" * 99_996 + " "], ids=len)
def test_a_short_value_is_found_at_the_start_of_a_word(before):
    assert masked(f"{before}hunter2", "hunter2") == f"{before}[masked]"


def test_a_short_value_is_not_found_inside_a_hash():
    assert masked("0abc1234 abc1234f", "abc1234") == "0abc1234 abc1234f"


def test_each_of_many_values_that_start_alike_is_found():
    values = [f"Tr0ub4dor-horse{number}" for number in range(2000)]
    assert masked(" ".join(values), *values) == " ".join(["[masked]"] * 2000)
