// The VSIX of the first release, built once from the project's history.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/setup.mjs";

const COMMIT = "cfac307";

export function firstRelease() {
  const folder = join(root, ".cache", `release-${COMMIT}`);
  const vsix = join(folder, "dist", "claude-session-outline-0.1.0.vsix");
  if (existsSync(vsix)) return vsix;
  mkdirSync(folder, { recursive: true });
  const input = execFileSync("git", ["archive", COMMIT], { cwd: root, maxBuffer: 1 << 28 });
  execFileSync("tar", ["-x"], { cwd: folder, input });
  execFileSync(process.execPath, ["scripts/package.mjs"], { cwd: folder, stdio: "pipe", maxBuffer: 1 << 28 });
  return vsix;
}
