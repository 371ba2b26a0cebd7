"""The difference between two lists of rows."""

from hypothesis import given
from hypothesis import strategies as st

from session_outline.rpc.row_updates import difference
from sidecar import updated

ROWS = st.lists(
    st.fixed_dictionaries({"key": st.sampled_from("abcdef"), "revision": st.integers(0, 1)}),
    unique_by=lambda row: row["key"],
)


def rows(keys, revision=0):
    return [{"key": key, "revision": revision} for key in keys]


@given(ROWS, ROWS)
def test_applying_it_to_the_old_rows_gives_the_new(old, new):
    assert updated(old, difference(old, new)._asdict()) == new


def test_rows_added_at_either_end_are_all_that_is_sent():
    assert difference(rows("cd"), rows("abcde")) == (rows("ab"), {"first": "c", "last": "d"}, [], rows("e"))


def test_a_change_in_the_middle_sends_that_row_alone():
    new = [*rows("a"), *rows("b", revision=1), *rows("cd")]
    assert difference(rows("abcd"), new) == ([], {"first": "a", "last": "d"}, rows("b", revision=1), [])
