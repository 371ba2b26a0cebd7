import pytest

from session_outline.system.collector import is_full_collection_due


@pytest.mark.parametrize(
    ("busy_share", "passes", "is_due"),
    [(0.003, 0, False), (0.003, 50, True), (0.5, 50, False), (0.5, 5000, True)],
    ids=["nothing new", "at rest", "at work", "always at work"],
)
def test_a_full_collection_waits_for_rest_but_not_for_ever(busy_share, passes, is_due):
    assert is_full_collection_due(busy_share, passes) == is_due
