"""Faults while a writer appends. After each, the view shows what is whole in the file, or says what is wrong.

FAULT_MIXES=1000 runs that many seeded mixes, and SOAK=100000 that many appends.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest

from outlines import linux_only
from session_outline.model.session import BEFORE_FIRST_PROMPT, UNREADABLE_PROMPT
from session_outline.sources.claude.folders import folder_name
from sidecar import COMMAND, RequestError
from systems import WINDOWS, between_reads, delete_tree, held_exclusively, interpreter, wait_until_gone, windows_only
from transcript import CWD, Transcript, encode


class Writer:
    """Appends to a transcript, sometimes by half lines, and does things to its file."""

    def __init__(self, machine, seed):
        self.random, self.transcript = random.Random(seed), Transcript(id="s")
        self.homes = [machine.claude / "projects" / folder_name(cwd) / "s.jsonl" for cwd in (CWD, CWD + "/src")]
        self.path, self.pending = self.homes[0], b""

    def append(self):
        number = self.random.randrange(10**6, 10**7)
        self.transcript.user(f"Prompt {number}").bash("ls").say(f"Answer {number}")
        self.pending += encode(self.transcript.records[-4:])
        size = self.random.choice([len(self.pending), len(self.pending) - 1, self.random.randrange(len(self.pending))])
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            self.pending = self.pending[file.write(self.pending[:size]) :]

    def truncate(self):
        os.truncate(self.path, self.random.randrange(self.path.stat().st_size + 1))
        self.crash()

    def crash(self):
        """What was not yet written is lost, and the file's last block may never have reached the disk."""
        self.pending = b""
        with self.path.open("ab") as file:
            file.write(bytes(self.random.choice([0, 0, 300])))

    def rewrite(self):
        with self.path.open("r+b") as file:
            data = file.read()
            file.seek(0)
            file.write(data.replace(b"Prompt", b"@").replace(b"PROMPT", b"Prompt").replace(b"@", b"PROMPT"))

    def replace(self):
        lines = self.path.read_bytes().splitlines(keepends=True)
        # A prompt that left no trace could not be missed, so prompts stay.
        kept = [line for line in lines[:-1] if b"prompt" in line.lower() or self.random.random() < 0.7]
        self.path.with_suffix(".new").write_bytes(b"".join(kept + lines[-1:]))
        between_reads(os.replace, self.path.with_suffix(".new"), self.path)

    def move(self):
        target = self.homes[self.path == self.homes[0]]
        target.parent.mkdir(exist_ok=True)
        self.path = self.path.rename(target)

    def delete(self):
        self.path.unlink()
        wait_until_gone(self.path)

    def delete_folder(self):
        delete_tree(self.random.choice(self.path.parents[:3]))

    def fault(self):
        if self.path.exists():
            faults = [self.truncate, self.crash, self.rewrite, self.replace, self.move, self.delete, self.delete_folder]
            self.random.choice(faults)()

    def whole(self):
        """The prompts and answers of which every byte is in the file, in order. Nothing is parsed."""
        data = self.path.read_bytes() if self.path.exists() else b""
        found = []
        for record in self.transcript.records:
            content = record["message"]["content"]
            words = content if isinstance(content, str) else content[0].get("text")
            for spelling in ("Prompt", "PROMPT") if words else ():
                line = encode([record]).rstrip().replace(b"Prompt", spelling.encode())
                if line in data:
                    found.append(words.replace("Prompt", spelling))
                    break
        return found


def agrees(view, whole):
    """Every whole prompt is shown with its own answer, and no other answer stands under any prompt."""
    if view is None:
        return False
    expected = []
    for prompt in (words for words in whole if not words.startswith("Answer")):
        answer = f"Answer {prompt.split()[1]}"
        expected.append((prompt, answer if answer in whole else None))
    unprompted = [row for row in view if row[0] in (BEFORE_FIRST_PROMPT, UNREADABLE_PROMPT)]
    if any(answer and answer not in whole for _, answer in unprompted):
        return False
    return [row for row in view if row not in unprompted] == expected


def on_view(sidecar):
    """Its turns, or none if it says why, or else None."""
    if "trouble" in sidecar.head or "empty" in sidecar.head:
        return None if sidecar.rows else []
    with suppress(RequestError):
        return [(row["text"], sidecar.about("text", row["key"], part="answer") or None) for row in sidecar.rows] or None


@pytest.mark.parametrize("batch", range(0, int(os.environ.get("FAULT_MIXES", "10")), 10))
def test_seeded_mixes_of_file_faults(machine, batch):
    sidecars = [machine.sidecar(), machine.sidecar(options={"pinned": "s"})]
    for seed in range(batch, batch + 10):
        delete_tree(machine.claude)
        writer = Writer(machine, seed)
        for _ in range(4):
            for _ in range(writer.random.randrange(1, 7)):
                if writer.random.random() < 0.6:
                    writer.append()
                else:
                    writer.fault()
            expected, deadline = writer.whole(), time.monotonic() + 20
            for sidecar in sidecars:
                while not agrees(found := on_view(sidecar), expected):
                    assert time.monotonic() < deadline, (seed, found, expected, sidecar.head)
                    time.sleep(0.02)
                assert sidecar.gaps == 0
    assert [line for sidecar in sidecars for line in sidecar.log if "Internal error" in line] == []


@pytest.fixture
def open_folder():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@linux_only(reason="only Linux has these modes and this user; a lock stands in for them on Windows")
@pytest.mark.parametrize("what", ["file", "folder"])
def test_permission_taken_away_from_an_ordinary_user(machine, open_folder, what):
    machine.claude = open_folder
    transcript = machine.session("One")
    # Root could read anything, so the sidecar gives up root once it has loaded.
    script = "import os, session_outline.rpc.server as s, watchdog.observers, concurrent.futures.thread\n"
    script += "s._warm_up()\nif os.getuid() == 0: os.setuid(65534)\ns.serve()"
    options = {"locations": {"claude": str(open_folder)}, "sources": ["claude"]}
    sidecar = machine.sidecar(command=[sys.executable, "-c", script], options=options)
    assert sidecar.prompts == ["One"]
    target = transcript.path if what == "file" else transcript.path.parent
    target.chmod(0)
    sidecar.until(lambda: "Permission denied" in sidecar.head.get("trouble", ""))
    target.chmod(0o755)
    transcript.user("Two").save()
    sidecar.until(lambda: sidecar.prompts == ["One", "Two"])


@windows_only(reason="only Windows lets a program lock others out of a file")
def test_a_file_that_another_program_has_locked(machine):
    transcript = machine.session("One")
    sidecar = machine.sidecar()
    with held_exclusively(transcript.path):
        sidecar.until(lambda: "cannot be read" in sidecar.head.get("trouble", ""))
    transcript.user("Two").save()
    sidecar.until(lambda: sidecar.prompts == ["One", "Two"])


@linux_only(reason="only Linux has inotify")
@pytest.mark.parametrize("limit", ["max_inotify_instances", "max_inotify_watches"])
def test_with_the_watchers_exhausted_it_polls(machine, limit):
    # The limit is lowered only inside a user namespace of the sidecar's own.
    limited = ["unshare", "--map-root-user", "sh", "-c", f'echo 0 > /proc/sys/user/{limit} && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*limited, "true"], check=False).returncode:
        pytest.skip("user namespaces are not allowed here")
    transcript = machine.session("One")
    sidecar = machine.sidecar(command=[*limited, *COMMAND, "serve"])
    sidecar.until(lambda: any("is polled" in line for line in sidecar.log))
    transcript.user("Two").save()
    sidecar.until(lambda: sidecar.prompts == ["One", "Two"])
    machine.session("Three", start=transcript.time + 9)
    sidecar.until(lambda: sidecar.prompts == ["Three"])


def test_memory_and_descriptors_level_off(machine):
    appends = int(os.environ.get("SOAK", "3000"))
    transcripts = [machine.session(f"Session {number}", cwd=os.path.join(CWD, str(number))) for number in range(20)]
    sidecar, marks = machine.sidecar(), []
    child = interpreter(sidecar.process)
    for switch in range(appends // 100):
        transcript = transcripts[switch % 20]
        transcript.records, transcript._written = [], 0
        transcript.path.write_bytes(b"")  # Or the transcripts' own growth would hide a leak.
        sidecar.ask("pin", session=transcript.id)
        for number in range(50):
            transcript.user(f"{switch} {number}").save().say(f"**{switch}** {number}").save()
        sidecar.until(lambda switch=switch: sidecar.prompts[-1:] == [f"{switch} 49"])
        sidecar.about("turn", 49), sidecar.search("49")
        descriptors = child.num_handles() if WINDOWS else child.num_fds()
        marks.append((child.memory_info().rss, descriptors, child.num_threads()))
    middle, last = marks[len(marks) // 3 : -len(marks) // 3], marks[-len(marks) // 3 :]
    (memory, descriptors, threads), after = (map(max, zip(*part, strict=True)) for part in (middle, last))
    print("memory, descriptors and threads:", (memory, descriptors, threads), "then", after := tuple(after))
    assert after[0] < memory + 10e6
    assert after[1] <= descriptors + 6
    assert after[2] <= threads + 3
