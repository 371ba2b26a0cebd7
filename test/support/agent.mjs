import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A real process that stands in for Claude Code, with its entry in the registry. Without a `pid`, it is started. */
export class Agent {
  constructor(store, cwd, sessionId, { pid = spawn("sleep", ["3600"], { stdio: "ignore" }).pid, ...more } = {}) {
    mkdirSync(join(store, "sessions"), { recursive: true });
    this.path = join(store, "sessions", `${pid}.json`);
    const procStart = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ")[19];
    const pidDomain = `linux::${readlinkSync(`/proc/${pid}/ns/pid`)}`;
    this.entry = { pid, sessionId, cwd, procStart, pidDomain, startedAt: Date.now(), entrypoint: "cli" };
    this.update({ status: "idle", ...more });
  }

  update(fields) {
    writeFileSync(this.path, JSON.stringify(Object.assign(this.entry, { statusUpdatedAt: Date.now() }, fields)));
  }

  stop() {
    rmSync(this.path, { force: true });
    process.kill(this.entry.pid);
  }
}
