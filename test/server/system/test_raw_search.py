"""The test on a transcript's bytes may say "maybe" in error, but never "no"."""

import json

import pytest

from session_outline.model import byte_search
from session_outline.model.jobs import finish
from session_outline.system import raw_search
from session_outline.system.raw_search import Clue, RawSearch
from session_outline.system.tail import CHUNK

CLUE = Clue.of_name("cart.py", (b'"edit"',))


@pytest.fixture(autouse=True, params=["compiled", "plain"])
def library(request, monkeypatch):
    if request.param == "plain":
        monkeypatch.setattr(byte_search, "_find_uncased", None)
        monkeypatch.setattr(raw_search, "find", bytes.find)


def holds(tmp_path, data, search=None):
    with (tmp_path / "lines").open("ab") as file:
        file.write(data)
    return finish((search or RawSearch()).holds(str(tmp_path / "lines"), CLUE))


def test_the_name_and_a_mark_must_be_on_one_line(tmp_path):
    assert not holds(tmp_path, b'"edit"\ncart.py\n"edit"\n')
    assert holds(tmp_path, b'Cart.PY "edit"')


@pytest.mark.parametrize("filler", [CHUNK - 12, CHUNK - 3, 3 * CHUNK])
@pytest.mark.parametrize("opening", [b"", b"\n"])
def test_a_line_across_chunks(tmp_path, opening, filler):
    assert holds(tmp_path, opening + b'"edit"' + b"x" * filler + b"cart.py\n")


def test_a_line_that_is_finished_later(tmp_path):
    search = RawSearch()
    assert not holds(tmp_path, b'other\n"edit" car', search)
    assert holds(tmp_path, b"t.py\n", search)


@pytest.mark.parametrize("name", ["größe.py", "購物", 'a"b\\c', "a b&c.txt"])
@pytest.mark.parametrize("escaped", [True, False])
def test_names_that_json_may_escape(name, escaped):
    assert Clue.of_name(name, (b'"edit"',)).is_in(json.dumps({"edit": name}, ensure_ascii=escaped).encode())
