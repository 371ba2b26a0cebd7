import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

let lastWrite = { path: "", time: 0 };

/** Two sessions never share a millisecond, so the one that was written later is the latest on any machine. */
function timestampFor(path) {
  while (path !== lastWrite.path && Date.now() === lastWrite.time);
  lastWrite = { path, time: Date.now() };
  return new Date(lastWrite.time).toISOString();
}

/** Writes a Claude Code session, a line at a time. */
export class Transcript {
  constructor(store, cwd, id = randomUUID()) {
    Object.assign(this, { id, cwd, last: randomUUID(), extra: {}, keys: [] });
    this.path = join(store, "projects", cwd.replace(/[^A-Za-z0-9]/g, "-"), `${id}.jsonl`);
    mkdirSync(dirname(this.path), { recursive: true });
  }

  /** The transcript of one of its subagents. */
  subagent(id) {
    const path = join(dirname(this.path), this.id, "subagents", `agent-${id}.jsonl`);
    mkdirSync(dirname(path), { recursive: true });
    return Object.assign(Object.create(Transcript.prototype), this, { path, extra: { isSidechain: true } });
  }

  raw(record) {
    appendFileSync(this.path, `${JSON.stringify(record)}\n`);
    return this;
  }

  node(body) {
    const [parentUuid, uuid] = [this.last, (this.last = randomUUID())];
    const tail = { uuid, timestamp: timestampFor(this.path), cwd: this.cwd, sessionId: this.id, gitBranch: "main" };
    return this.raw({ parentUuid, isSidechain: false, ...body, ...tail, ...this.extra });
  }

  user(content, more) {
    return this.node({ type: "user", message: { role: "user", content }, ...more });
  }

  block(block) {
    const message = { model: "claude-test", id: randomUUID(), role: "assistant", content: [block] };
    return this.node({ message, type: "assistant" });
  }

  say(text) {
    return this.block({ type: "text", text });
  }

  think(thinking) {
    return this.block({ type: "thinking", thinking });
  }

  /** The turn's key is added to `keys`. */
  turn(prompt, answer) {
    this.keys.push(this.user(prompt).last);
    return this.say(answer);
  }

  /** With no `output`, the call is still running. */
  call(name, input, output, toolUseResult) {
    const id = (this.lastCall = randomUUID());
    this.block({ type: "tool_use", id, name, input });
    if (output === undefined) return this;
    return this.user([{ tool_use_id: id, type: "tool_result", content: output }], { toolUseResult });
  }

  /** Creates a file of the workspace, on disk too. */
  write(name, content) {
    const file = join(this.cwd, name);
    writeFileSync(file, content);
    const result = { type: "create", filePath: file, content, originalFile: null, structuredPatch: [] };
    return this.call("Write", { file_path: file, content }, "Created.", result);
  }

  /** Replaces text in a file of the workspace, on disk too. */
  edit(name, oldString, newString) {
    const file = join(this.cwd, name);
    const originalFile = readFileSync(file, "utf8");
    writeFileSync(file, originalFile.replace(oldString, newString));
    const input = { file_path: file, old_string: oldString, new_string: newString };
    return this.call("Edit", input, "Updated.", { filePath: file, oldString, newString, originalFile });
  }

  /** The last call ends in an error. */
  fail(output) {
    return this.user([{ tool_use_id: this.lastCall, type: "tool_result", content: output, is_error: true }]);
  }
}
