"""Writes Codex rollouts, in the legacy layout or the paginated one."""

import itertools
import json
import sys
from datetime import UTC, datetime

from transcript import CWD, START, encode

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PATCH = "*** Begin Patch\n*** Add File: a.js\n+one\n*** Update File: b.js\n@@ f\n x\n-old\n+new\n*** End Patch"
_ids = itertools.count(1)


def new_id():
    """Like UUIDv7, each sorts after the one before."""
    return f"01a00000-0000-7000-8000-{next(_ids):012x}"


class Rollout:
    def __init__(self, root, cwd=CWD, paginated=True, id=None, ordinal=0, day="2026/05/28", start=START, **meta):
        self.id, self.paginated, self.ordinal, self.time = id or new_id(), paginated, ordinal, start
        self.rollout = new_id() if id and "history_base" in meta else self.id
        name = f"rollout-2026-05-28T10-00-00-{self.id}{'' if self.rollout == self.id else '_' + self.rollout}.jsonl"
        self.path, self.records, self._written, self.task = root / "sessions" / day / name, [], 0, None
        self.line("session_meta", {"id": self.id, "cwd": cwd, "source": "cli", "git": {"branch": "main"}} | meta)

    def line(self, kind, payload):
        self.time += 1
        stamp = datetime.fromtimestamp(self.time, UTC).isoformat().replace("+00:00", "Z")
        ordinal = {"ordinal": self.ordinal} if self.paginated else {}
        self.records.append({"timestamp": stamp, **ordinal, "type": kind, "payload": payload})
        self.ordinal += 1
        return self

    def event(self, kind, **fields):
        return self.line("event_msg", {"type": kind, **fields})

    def item(self, kind, task=None, **fields):
        return self.event("item_completed", thread_id=self.id, turn_id=task or self.task, item={"type": kind, **fields})

    def model(self, kind, **fields):
        return self.line("response_item", {"type": kind, **fields})

    def message(self, role, words):
        return self.model("message", role=role, content=[{"type": "input_text", "text": words}])

    def begin(self):
        self.task = new_id()
        return self.event("task_started", turn_id=self.task).line("turn_context", {"model": "gpt-test"})

    def user(self, words, steer=False):
        if not steer:
            self.begin()
        self.message("user", words)
        if self.paginated:
            return self.item("UserMessage", content=[{"type": "text", "text": words}])
        return self.event("user_message", message=words)

    def say(self, words):
        if self.paginated:
            self.item("AgentMessage", content=[{"type": "Text", "text": words}])
        else:
            self.event("agent_message", message=words)
        return self.message("assistant", words)

    def done(self, **fields):
        return self.event("task_complete", turn_id=self.task, **fields)

    def turn(self, prompt, answer):
        return self.user(prompt).say(answer).done()

    def call(self, name, output, **fields):
        self.call_id = f"call_{len(self.records)}"
        kind = "function_call" if "arguments" in fields else "custom_tool_call"
        self.model(kind, call_id=self.call_id, name=name, **fields)
        return self if output is None else self.output(output)

    def output(self, output):
        return self.model("function_call_output", call_id=self.call_id, output=output)

    def ran(self, command, output="", code=0, task=None):
        fields = {"command": ["/bin/bash", "-lc", command], "aggregated_output": output, "exit_code": code}
        return self.item("CommandExecution", task, id=f"exec-{len(self.records)}", status="completed", **fields)

    def tool(self, name, output, **arguments):
        return self.call(name, output, arguments=json.dumps(arguments))

    def spent(self, total, last):
        usage = {"total_token_usage": {"input_tokens": total}, "last_token_usage": {"input_tokens": last}}
        return self.event("token_count", info=usage)

    def spawn(self, root, task, copied=False):
        """Returns the child, which has not begun. With `copied` it starts with all of this history."""
        self.tool("spawn_agent", None, message=task)
        meta = {"source": {"subagent": {"thread_spawn": {"parent_thread_id": self.id, "agent_nickname": "Ada"}}}}
        if copied:
            meta["forked_from_id"] = self.id
        child = Rollout(root, paginated=self.paginated, start=self.time, **meta)
        if copied:
            child.records += self.records
        self.output(json.dumps({"agent_id": child.id}))
        return child

    def base(self, ordinal=None):
        return {"thread_id": self.rollout, "end_ordinal_exclusive": self.ordinal if ordinal is None else ordinal}

    def __bytes__(self):
        return encode(self.records)

    def save(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write(encode(self.records[self._written :]))
        self._written = len(self.records)
        return self


def pack(rollout):
    packed = rollout.path.with_suffix(".jsonl.zst")
    packed.write_bytes(zstd.compress(rollout.path.read_bytes()))
    rollout.path.unlink()
    return packed
