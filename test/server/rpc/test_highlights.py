"""A hit lands on the match that the list showed, and only what holds it unfolds."""

import re
from html import unescape

import pytest

from transcript import Transcript

FILLER = "Nothing in this combined line is undefined.\n" * 3000
ERROR = "TypeError: total is not a function"
TOKEN = "ghp_" + "aB3dE5gH7j" * 3 + "K9mN1p"


class Landing:
    """Opens a hit as the page does, by following what is to unfold."""

    def __init__(self, sidecar, hit, query):
        self._sidecar = sidecar
        self._params = {"session": hit["session"], "turn": hit["turn"], "query": query, "place": hit["place"]}
        self.unfolded, self.html = [], ""
        self._turn([])

    @property
    def current(self):
        return unescape("".join(re.findall(r'<mark class="current">(.*?)</mark>', self.html, re.DOTALL)))

    @property
    def before(self):
        return unescape(re.sub(r"<[^>]*>", "", self.html.partition('<mark class="current">')[0]))

    def _ask(self, name, **more):
        return self._sidecar.ask(name, **self._params, **more)

    def _turn(self, path):
        turn = self._ask("turn", path=path)
        for part in turn["prompt"]:
            if part["pastedLines"] and part["matched"]:
                self.unfolded.append("paste")
            if part["matched"] or not part["pastedLines"]:
                self.html += part["html"]
        for fold in ("thinking", "earlier"):
            if turn[fold]["matched"]:
                self.unfolded.append(fold)
                self._steps(path, fold, [])
        for card in turn["cards"]:
            if card["kind"] != "plan" or card["matched"]:
                self.html += card.get("html", "") + card.get("reply", "")
        self.html += "".join(step["html"] for step in turn["shown"])

    def _steps(self, path, fold, groups):
        for step in self._ask("steps", path=path, fold=fold, groups=groups, start=None, count=40)["steps"]:
            if step["kind"] not in ("chapter", "run", "call"):
                self.html += step["html"]
            elif step["matched"]:
                self.unfolded.append(step.get("name", step["kind"]))
                self._inside(path, groups, step)

    def _inside(self, path, groups, step):
        if step["kind"] != "call":
            self._steps(path, "earlier", [*groups, step["index"]])
            return
        if step["holdsHit"] or not step["subagent"]:
            call = self._ask("call", path=path, index=step["index"])
            self.html += call["input"]["html"] + call["output"]["html"]
        if step["subagent"]:
            self._turn([*path, step["index"]])


def land(machine, query):
    sidecar = machine.sidecar()
    [hit] = sidecar.search(query, tools=True)
    return Landing(sidecar, hit, query)


def test_a_sentence_lands_on_itself_and_not_on_one_of_its_words(machine):
    transcript = Transcript().user("No rush").think("Combined, no functionality").say("No regressions.").bash("ls")
    machine.put(transcript.say("All combined.\n\nThere are **no regressions** in `functionality`."))
    landed = land(machine, "no regressions in functionality")
    assert landed.current == "no regressions in functionality"
    assert landed.unfolded == []
    assert "<mark>" not in landed.html


@pytest.mark.parametrize("around", [FILLER, FILLER.replace("\n", " "), "short\n" * 50])
def test_an_error_in_the_middle_of_one_output_of_many(machine, around):
    transcript = Transcript().user("Go")
    for number in range(300):
        transcript.bash(f"step {number}", f"{around}\x1b[31m{ERROR}\x1b[0m\n{around}" if number == 250 else "is not a")
    machine.put(transcript)
    landed = land(machine, ERROR)
    assert landed.current == ERROR
    assert landed.unfolded == ["earlier", "run", "Bash"]


def test_an_error_in_the_spilled_output_of_a_subagents_subagent(machine):
    parent = Transcript().user("Go").bash("ls", "total 0").call("Agent", {"prompt": "Outer"})
    folder = machine.put(parent.result("Done.", {"agentId": "a1"}).say("Done.")).path.with_suffix("")
    spilled = folder / "tool-results" / "b1.txt"
    spilled.parent.mkdir(parents=True)
    spilled.write_text(f"{FILLER}{ERROR}\n{FILLER}")
    outer, inner = (Transcript(isSidechain=True, sessionId=parent.id) for _ in range(2))
    outer.user("Outer").call("Agent", {"prompt": "Inner"}).result("Done.", {"agentId": "a2"})
    notice = f"<persisted-output>\nOutput too large (258KB). Full output saved to: {spilled}\n\nPreview (first 2KB):\n"
    inner.user("Inner").bash("npm test", f"{notice}Nothing\n</persisted-output>").say("It is not a function.")
    outer.save(folder / "subagents" / "agent-a1.jsonl")
    inner.save(folder / "subagents" / "agent-a2.jsonl")
    landed = land(machine, ERROR)
    assert landed.current == ERROR
    assert landed.unfolded == ["earlier", "Agent", "earlier", "Agent", "earlier", "Bash"]


def test_a_word_in_a_calls_input_lands_on_the_value_and_not_on_a_key(machine):
    machine.put(Transcript().user("Go").write("a.txt", f"{FILLER}the real content"))
    assert land(machine, "content").before.endswith("the real ")


def test_a_sentence_that_was_copied_as_markdown(machine):
    machine.put(Transcript().turn("Go", "Use a rate.\n\nUse **banker's** rounding."))
    assert land(machine, "Use **banker's** rounding").current == "Use banker's rounding"


def test_scattered_words_land_where_they_stand_together(machine):
    machine.put(Transcript().turn("Go", f"Rounding first.\n\n{'Words. ' * 50}\n\nA cent is lost in rounding."))
    assert land(machine, "rounding cent").before.endswith("A cent is lost in ")


@pytest.mark.parametrize(
    ("query", "unfolded"),
    [
        ("short prompt", []),
        ("pondering it", ["thinking"]),
        ("the plan", []),
        ("cash only", []),
        ("told so", ["earlier"]),
    ],
)
def test_each_part_of_the_conversation(machine, query, unfolded):
    transcript = Transcript().user("A short prompt").think("Pondering it").say("As told so far.")
    transcript.call("ExitPlanMode", {"plan": "# The *plan*"}).result("Approved.")
    asked = [{"question": "How to pay?"}]
    transcript.call("AskUserQuestion", {"questions": asked})
    machine.put(transcript.result("Ok", {"questions": asked, "answers": {"How to pay?": "Cash only"}}).say("End"))
    landed = land(machine, query)
    assert landed.current.lower() == query
    assert landed.unfolded == unfolded


def test_a_secret_beside_the_match_stays_masked(machine):
    machine.put(Transcript().user("Go").bash("env", f"{FILLER}{TOKEN} {ERROR}\n{FILLER}"))
    assert land(machine, ERROR).before.endswith("[masked] ")


def test_a_match_that_is_masked_lands_on_its_text(machine):
    machine.put(Transcript().user("Go").bash("env", f"{FILLER}key {TOKEN}\n{FILLER}"))
    landed = land(machine, TOKEN)
    assert '<mark class="current"></mark>' in landed.html
    assert TOKEN not in landed.html
