"""The name that an export gets by default."""

import pytest

from session_outline.export.file_name import file_name


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("Add gift cards, with tests", "add-gift-cards-with-tests"),
        ("../../etc\\x: <b>?\x1b", "etc-x-b"),
        ("Größe ändern", "größe-ändern"),
        ("Mail a@example.com DB_PASSWORD=hunter", "mail-db-password"),
        ("Try `Tr0ub4dor-horse9` again", "try-again"),
        ("word " * 50, "-".join(["word"] * 8)),
        ("?!", "session"),
        ("", "session"),
    ],
)
def test_it_is_a_slug_of_the_masked_title_and_the_start_of_the_id(title, slug):
    assert file_name(title, "282467f6-0000", None, "html") == f"{slug}-282467f6.html"


def test_one_turn_adds_its_number():
    assert file_name("Fix it", "a/b.c", 3, "md") == "fix-it-a-b-c-3.md"
