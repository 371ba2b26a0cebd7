"""The prompts that Entire stores, with or without a transcript."""

import json

import pytest

from outlines import prompts, reader_of
from repository import Repository, compact
from session_outline.model.errors import UnreadableError
from transcript import encode

INJECTED = [
    "[Request interrupted by user for tool use]",
    "<agent-notification>\n<summary>Done</summary>\n</agent-notification>",
    "# AGENTS.md instructions for /shop",
    "This session is being continued from a previous conversation that ran out of context.",
    "Base directory for this skill: /skills/a",
    "<system-reminder>Be brief.</system-reminder>",
]
FOREIGN = {
    "Gemini CLI": json.dumps({"messages": [{"type": "user", "content": "One"}]}, indent=1).encode(),
    "Copilot CLI": encode(
        [{"type": "session.start", "data": {}}, {"type": "user.message", "data": {"content": "One"}}]
    ),
}


@pytest.fixture
def repository(machine):
    return Repository(machine.folder / "shop")


def listed(*texts):
    return {"prompt.txt": "\n\n---\n\n".join(texts).encode()}


@pytest.mark.parametrize("injected", INJECTED)
def test_injected_text_is_no_title(machine, repository, injected):
    repository.checkpoint("s1", listed(injected, "<ide_opened_file>a.py</ide_opened_file>\nFix it"))
    assert machine.listings(repository.save().folder)[0].summary.title == "Fix it"


@pytest.mark.parametrize("injected", INJECTED)
def test_injected_text_is_no_prompt_in_the_compact_form(injected):
    assert prompts(compact("One", injected, "Two")) == ["One", "Two"]


def test_an_answer_stays_when_a_notification_draws_another_and_later_keys_stay():
    first, second = reader_of(compact("One", INJECTED[1], "Two")).outline.turns
    assert len(first.answers) == 2
    assert second.key.endswith(" 2")


@pytest.mark.parametrize("agent", FOREIGN)
@pytest.mark.parametrize("later", [("One", "Two"), ("Two",)], ids=["all so far", "its own part"])
def test_an_unread_agent_is_named_and_its_stored_prompts_are_shown(machine, repository, agent, later):
    for texts in (("One",), later):
        repository.checkpoint("s1", {"full.jsonl": FOREIGN[agent]} | listed(*texts), agent=agent)
    folder = repository.save().folder
    assert [turn.prompt for turn in machine.reader(folder).outline.turns] == ["One", "Two"]
    assert agent in machine.run("show", cwd=folder).stdout


def test_an_unread_agent_is_named_where_no_prompt_is_stored(machine, repository):
    repository.checkpoint("s1", {"full.jsonl": FOREIGN["Gemini CLI"]}, agent="Gemini CLI")
    with pytest.raises(UnreadableError, match="Gemini CLI"):
        machine.reader(repository.save().folder)


def test_search_finds_each_session_whose_turns_have_no_ids(machine, repository):
    for session in ("s1", "s2"):
        repository.checkpoint(session, {"transcript.jsonl": compact("Round the total")}, agent="Gemini CLI")
    hits = machine.json("search", "total", cwd=repository.save().folder)
    assert sorted(hit["session"] for hit in hits) == ["s1", "s2"]
