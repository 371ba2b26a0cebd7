"""Search parses only what may match, and finds all that it finds when it parses everything."""

import json
import random
from contextlib import closing
from pathlib import Path

import pytest

from composer import Composer, Database, user_folder_here
from disguises import WORDS, disguised, spelled_out
from rollout import Rollout
from session_outline.model.jobs import finish
from session_outline.model.matcher import Matcher
from session_outline.model.places import Voice
from session_outline.sessions import word_hits
from session_outline.sessions.catalogue import Catalogue
from session_outline.sessions.open_session import OpenSession
from session_outline.sessions.query import Query
from session_outline.sessions.search import Search, best_first
from session_outline.sessions.search_texts import SearchTexts
from session_outline.sources import open_sources
from session_outline.sources.claude.reader import ClaudeReader
from session_outline.system.workspace import Workspace
from transcript import CWD, START, Transcript, image

SHARED = Path(__file__).parents[3].parent / "shared"
QUERIES = [*WORDS, "typeerr", "ish", "finish café", '"so finish"', "plain words", "size.größe", "?!"]


def sources():
    return Catalogue(open_sources(), Workspace([CWD]), all_projects=True).by_source


def search(query, limit=None, kept=None, among=None):
    among = among or sources()
    hits, troubles = best_first(Search(query, among, limit=limit).run(among, kept))
    assert troubles == []
    return [(hit.listing.id, hit.hit) for hit in hits[:limit] if hasattr(hit, "hit")]


@pytest.fixture
def unfiltered(monkeypatch):
    def search_everything(query):
        with monkeypatch.context() as patch:
            patch.setattr(word_hits, "words_of", lambda *_, **__: ())
            return search(query)

    return search_everything


def some_text(dice):
    return disguised(dice.choice(WORDS), dice) if dice.random() < 0.4 else "plain words"


def rewrite(path, records, dice):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(spelled_out(record, dice) for record in records))


def write_claude(machine, dice, start):
    session = machine.put(Transcript(start=start))
    home = session.path.with_suffix("")
    for number in range(dice.randint(1, 6)):
        word = dice.choice(WORDS)
        pasted = f'{word[:1]}\n\n<pasted_content id="1">\n{word[1:]}\n</pasted_content id="1">'
        session.user(pasted if dice.random() < 0.1 else some_text(dice))
        match dice.randrange(8):
            case 0:
                session.think(some_text(dice)).bash(some_text(dice), some_text(dice))
            case 1:
                session.call("Bash", {"command": "sleep"}).user("typed meanwhile").result(some_text(dice))
            case 2:
                session.bash("cat", f"<persisted-output>\nSaved to {home}/tool-results/{number}.txt\n")
                (home / "tool-results").mkdir(parents=True, exist_ok=True)
                (home / "tool-results" / f"{number}.txt").write_bytes(some_text(dice).encode())
            case 3 | 4:
                agent = f"a{start}{number}"
                session.call("Agent", {"prompt": "Task"}).result("Done", {"agentId": agent})
                child = Transcript(id=session.id, isSidechain=True).user("Task").bash("ls", some_text(dice))
                child.say(some_text(dice)).user(some_text(dice), origin={"kind": "human"}).say(some_text(dice))
                folder = dice.choice([home / "subagents", home / "subagents" / "deeper", home.parent])
                rewrite(folder / f"agent-{agent}.jsonl", child.records, dice)
            case 5:
                session.call("ExitPlanMode", {}).result("Approved", {"plan": some_text(dice)})
            case 6:
                queued = some_text(dice)
                session.queue("enqueue", queued).bash("ls").queue("remove").attach("queued_command", prompt=queued)
        session.say(some_text(dice))
    rewrite(session.path, session.title(some_text(dice)).records, dice)


def write_codex(machine, dice, start):
    rollout = Rollout(machine.codex, start=start)
    for _ in range(dice.randint(1, 6)):
        earlier = rollout.task
        rollout.user(some_text(dice))
        match dice.randrange(5):
            case 0:
                rollout.tool("shell", json.dumps({"output": some_text(dice)}), command=some_text(dice))
            case 1:
                rollout.ran("late", some_text(dice), task=earlier)
            case 2:
                rollout.tool("exec_command", None, cmd="ls").user("steered", steer=True).ran("ls", some_text(dice))
            case 3:
                child = rollout.spawn(machine.codex, "Task").user("Task").ran("ls", some_text(dice)).done()
                rewrite(child.path, child.turn(some_text(dice), some_text(dice)).records, dice)
        rollout.say(some_text(dice)).done()
    rewrite(rollout.path, rollout.records, dice)
    with (machine.codex / "session_index.jsonl").open("ab") as index:
        index.write(spelled_out({"id": rollout.id, "thread_name": some_text(dice)}, dice))


def write_cursor(_machine, dice, start):
    with closing(Database(user_folder_here() / "globalStorage" / "state.vscdb")) as database:
        composer = Composer(database, start=start, name=some_text(dice))
        for _ in range(dice.randint(1, 6)):
            composer.bubble(1, text=some_text(dice)).tool(
                "run", {"command": some_text(dice)}, {"output": some_text(dice)}
            )
            composer.bubble(2, text=some_text(dice))
        composer.save()


def fill(machine, write, seed):
    dice = random.Random(seed)
    for number in range(8):
        write(machine, dice, START + 30 * number)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("write", [write_claude, write_codex, write_cursor])
def test_no_hit_is_lost(machine, unfiltered, write, seed):
    fill(machine, write, seed)
    queries = [Query(Matcher(words), tools) for words in QUERIES for tools in (False, True)]
    expected = list(map(unfiltered, queries))
    assert sum(map(bool, expected)) > len(queries) / 3
    assert list(map(search, queries)) == expected


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "kind", [{}, {"last": Voice.TYPED}, {"tools": True}, {"tools": True, "only_work": True}], ids=str
)
def test_a_limit_keeps_the_best(machine, unfiltered, kind, seed):
    fill(machine, write_claude, seed)
    kept, among = SearchTexts(lambda: None), sources()
    for words in [*QUERIES, "plain", "pla", "o", "words plain", "plain word", "so on"]:
        query = Query(Matcher(words), **kind)
        expected = unfiltered(query)
        for limit in (1, 4):
            assert search(query, limit, kept, among) == expected[:limit]
            assert search(query, limit, None, among) == expected[:limit]


@pytest.mark.parametrize("store", sorted(SHARED.glob("recordings/*/expected.json")), ids=lambda path: path.parent.name)
def test_nor_in_a_real_store(monkeypatch, unfiltered, store):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(store.parent))
    monkeypatch.setenv("CODEX_HOME", str(store.parent))
    texts = [hit.text for _, hit in unfiltered(Query(Matcher("e"), tools=True))]
    words = sorted({word for text in texts for word in text.split() if len(word) < 40})
    sample = random.Random(0).sample(words, min(len(words), 4))
    queries = [Query(Matcher(word), tools) for word in sample for tools in (False, True)]
    assert list(map(search, queries)) == list(map(unfiltered, queries))


@pytest.fixture
def parsed(monkeypatch):
    """The ids of the sessions that are read, and the prompts of the turns whose work is."""
    sessions, prompts = set(), []
    read, work = OpenSession.read, ClaudeReader.work

    def noting_read(self, *arguments):
        outline = yield from read(self, *arguments)
        sessions.add(outline.id)
        return outline

    def noting_work(self, index):
        prompts.append(self.outline.turns[index].prompt)
        return work(self, index)

    monkeypatch.setattr(OpenSession, "read", noting_read)
    monkeypatch.setattr(ClaudeReader, "work", noting_work)
    return sessions, prompts


def test_only_the_session_and_the_turn_that_may_match_are_parsed(machine, parsed):
    machine.put(Transcript().user([image("AAAAneedleAAA")]).attach("skill_listing", content="needle"))
    session = Transcript().user("One").bash("ls").user("Two").bash("ls", "needle").user("Three").bash("ls")
    machine.put(session)
    assert search(Query(Matcher("needle"))) == []
    assert parsed == (set(), [])
    assert len(search(Query(Matcher("needle"), tools=True))) == 1
    assert parsed == ({session.id}, ["Two"])


def test_a_search_ends_once_no_older_turn_can_be_among_the_best(machine, parsed):
    ids = [machine.session("apple", start=START + 100 * number).id for number in range(5)]
    among = sources()
    running = Search(Query(Matcher("apple")), among, limit=2)
    best_first(running.run(among))
    assert parsed[0] == set(ids[-3:])
    assert running.more


@pytest.mark.parametrize(("room", "read_again"), [(10_000, 0), (0, 1)])
def test_text_that_was_passed_over_is_kept_for_later_if_there_is_room(machine, parsed, room, read_again):
    machine.put(Transcript().user("apple").bash("ls", "a long list\n" * 5000))
    kept, among = SearchTexts(lambda: None, room), sources()
    search(Query(Matcher("pear")), kept=kept, among=among)
    assert parsed[0] == set()
    finish(kept.catch_up())
    parsed[0].clear()
    assert len(search(Query(Matcher("apple")), kept=kept, among=among)) == 1
    assert len(parsed[0]) == read_again


def test_a_small_session_is_kept_by_the_first_search(machine):
    machine.session("apple")
    kept = SearchTexts(lambda: pytest.fail("it was passed over"))
    assert search(Query(Matcher("pear")), kept=kept) == []
    assert kept.size > 0
