"""Edits real files, and records that as Claude Code does, with all that it loses on the way."""

import difflib
import json
import re
from contextlib import contextmanager

from transcript import Transcript

LARGEST_ORIGINAL = 10_000


def lines_of(text):
    return re.findall(r"[^\n]*\n|[^\n]+", text or "")


def with_lf(text):
    return text and text.replace("\r\n", "\n")


def hunks_of(before, after):
    hunks, old, new = [], lines_of(before), lines_of(after)
    for group in difflib.SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(3):
        signed = []
        for tag, old_start, old_end, new_start, new_end in group:
            signed += [(" " if tag == "equal" else "-") + line for line in old[old_start:old_end]]
            signed += ["+" + line for line in new[new_start:new_end] if tag != "equal"]
        lines = []
        for line in signed:
            lines += [line[:-1]] if line.endswith("\n") else [line, "\\ No newline at end of file"]
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        sizes = {"oldLines": old_end - old_start, "newLines": new_end - new_start}
        hunks.append({"oldStart": old_start + 1, "newStart": new_start + 1, **sizes, "lines": lines})
    return hunks


def _for_display(text):
    return re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), with_lf(text) or "")


def _trimmed(hunks):
    lines = "\n".join(hunks[-1]["lines"]).rstrip().split("\n") if hunks else []
    return [*hunks[:-1], hunks[-1] | {"lines": lines}] if hunks else []


class Editor:
    """A session at work in a folder. `maker` is the transcript that gets its calls: its own, or a subagent's."""

    def __init__(self, machine, folder, backups=True, **more):
        folder.mkdir(parents=True, exist_ok=True)
        self.machine, self.folder, self.backups = machine, folder, backups
        self.transcript = self.maker = Transcript(str(folder), **more)
        self.id, self._subagents, self._tracked, self._saved, self.prompt_id = self.transcript.id, [], [], 0, None

    def read(self, name):
        path = self.folder / name
        return path.read_bytes().decode() if path.exists() else None

    def put(self, name, text):
        """Without a record, as the user does."""
        if text is None:
            (self.folder / name).unlink(missing_ok=True)
        else:
            (self.folder / name).write_bytes(text.encode())
        return self

    def prompt(self, words, **more):
        self.prompt_id = self.transcript.user(words, **more).last
        if self.backups:
            backups = {name: self._back_up(name) for name in self._tracked}
            snapshot = {"messageId": self.prompt_id, "trackedFileBackups": backups}
            self.transcript.raw(type="file-history-snapshot", messageId=self.prompt_id, snapshot=snapshot)
        return self

    def say(self, words):
        self.maker.say(words)
        return self

    def edit(self, name, old, new, replace_all=False):
        before, path = self.read(name), str(self.folder / name)
        after = with_lf(before).replace(old, new, -1 if replace_all else 1)
        arguments = {"replace_all": replace_all, "file_path": path, "old_string": old, "new_string": new}
        details = {"oldString": old, "newString": new}
        return self._tool("Edit", name, arguments, details, after.replace("\n", "\r\n") if "\r\n" in before else after)

    def write(self, name, content):
        details = {"type": "create" if self.read(name) is None else "update", "content": content}
        return self._tool("Write", name, {"file_path": str(self.folder / name), "content": content}, details, content)

    def shell(self, texts, command="./script"):
        """`texts` are what the command leaves in each file."""
        files = []
        for name, text in texts.items():
            before = self.read(name)
            file = {"filePath": str(self.folder / name), "hunks": _trimmed(hunks_of(before, text))}
            files.append(file | {"created": before is None, "deleted": text is None})
            self.put(name, text)
        diff = {"files": files, "changedFiles": [file["filePath"] for file in files]}
        self.maker.bash(command, details={"bashEditDiff": diff})
        return self

    def move(self, name, new_name):
        return self.shell({name: None, new_name: self.read(name)}, f"mv {name} {new_name}")

    def start_subagent(self):
        agent_id = f"a{len(self._subagents)}"
        task = f"Task {agent_id}"
        self.transcript.call("Agent", {"prompt": task}).result("Started.", {"agentId": agent_id})
        subagent = Transcript(str(self.folder), self.transcript.time, isSidechain=True, sessionId=self.id)
        self._subagents.append((agent_id, self.transcript.call_id, subagent.user(task)))
        return subagent

    @contextmanager
    def acting_as(self, maker):
        maker.time, self.maker = self.transcript.time, maker
        yield
        self.transcript.time, self.maker = maker.time, self.transcript

    def save(self):
        folder = self.machine.put(self.transcript).path.with_suffix("") / "subagents"
        for agent_id, call_id, subagent in self._subagents:
            subagent.save(folder / f"agent-{agent_id}.jsonl")
            (folder / f"agent-{agent_id}.meta.json").write_text(json.dumps({"toolUseId": call_id}))
        return self

    def _tool(self, tool, name, arguments, details, after):
        before = self.read(name)
        self.maker.call(tool, arguments)
        if self.backups and self.maker is self.transcript and name not in self._tracked:
            self._tracked.append(name)
            delta = {"snapshotMessageId": self.prompt_id, "trackingPath": name, "backup": self._back_up(name)}
            self.transcript.raw(type="file-history-delta", messageId=self.transcript.last, **delta)
        original = with_lf(before) if len(before or "") <= LARGEST_ORIGINAL else None
        patch = [] if before is None else hunks_of(_for_display(before), _for_display(after))
        recorded = {"filePath": arguments["file_path"], **details, "originalFile": original, "structuredPatch": patch}
        self.maker.result("Done.", recorded)
        return self.put(name, after)

    def _back_up(self, name):
        if self.read(name) is None:
            return {"backupFileName": None}
        self._saved += 1
        backup = self.machine.claude / "file-history" / self.id / f"{self._saved:016x}@v1"
        backup.parent.mkdir(parents=True, exist_ok=True)
        backup.write_bytes((self.folder / name).read_bytes())
        return {"backupFileName": backup.name}
