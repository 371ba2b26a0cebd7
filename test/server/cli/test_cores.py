"""Many sessions may be spread over forks, with the same results."""

import json
import subprocess
import sys

import pytest

from transcript import START, Transcript

SPREAD = """
import contextlib, json, os
from session_outline.cli.forks import spread

def job(index):
    if index == {failing}:
        os._exit(1)
    return [None, index * 2]

with contextlib.ExitStack() as stack:
    print(json.dumps(list(spread(job, 200, 3, stack))))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there are workers forked")
@pytest.mark.parametrize("failing", [None, 7])
def test_results_come_in_order_and_a_worker_that_dies_costs_only_its_batch(failing):
    done = subprocess.run([sys.executable, "-c", SPREAD.format(failing=failing)], capture_output=True, check=True)
    assert json.loads(done.stdout) == [[index, [index * 2]] for index in range(200) if index != failing]


def test_a_rename_in_the_middle_is_found_in_each_of_many_sessions(machine):
    for number in range(300):
        session = Transcript(start=START + 100 * number).user("Go").say("x" * 40_000).title(f"Renamed {number}")
        machine.put(session.say("x" * 40_000).raw(type="ai-title", aiTitle="Generated"))
    assert [row["title"] for row in machine.json("list")] == [f"Renamed {number}" for number in reversed(range(300))]


def test_a_later_generated_title_in_the_middle_outranks_one_before_the_first_prompt(machine):
    session = Transcript().raw(type="ai-title", aiTitle="First").user("Go").say("x" * 40_000)
    machine.put(session.raw(type="ai-title", aiTitle="Later").say("x" * 40_000))
    assert [row["title"] for row in machine.json("list")] == ["Later"]
