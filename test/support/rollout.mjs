import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";

/** Writes a Codex session, a line at a time. */
export class Rollout {
  constructor(home, cwd) {
    this.id = randomUUID();
    const folder = join(home, "sessions", "2026", "05", "28");
    mkdirSync(folder, { recursive: true });
    this.path = join(folder, `rollout-2026-05-28T10-00-00-${this.id}.jsonl`);
    this.line("session_meta", { id: this.id, cwd, source: "cli", git: { branch: "main" } });
  }

  line(type, payload) {
    appendFileSync(this.path, `${JSON.stringify({ timestamp: new Date().toISOString(), type, payload })}\n`);
    return this;
  }

  user(message) {
    this.task = randomUUID();
    this.line("event_msg", { type: "task_started", turn_id: this.task });
    return this.line("event_msg", { type: "user_message", message });
  }

  /** The call is still running. */
  run(cmd) {
    const call = { name: "exec_command", call_id: randomUUID(), arguments: JSON.stringify({ cmd }) };
    return this.line("response_item", { type: "function_call", ...call });
  }

  finish(message) {
    this.line("event_msg", { type: "agent_message", message });
    return this.line("event_msg", { type: "task_complete", turn_id: this.task });
  }
}
