// A scratch machine: its own home and stores, so that no test can see a real transcript.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium as playwright } from "playwright-core";
import { chromium } from "../../scripts/programs.mjs";

export function scratchMachine() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "outline-")));
  const home = join(folder, "home");
  mkdirSync(home);
  const env = {
    PATH: process.env.PATH,
    SYSTEMROOT: process.env.SYSTEMROOT,
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: join(folder, "claude"),
    CODEX_HOME: join(folder, "codex"),
  };
  return { folder, env, remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }) };
}

export function launchBrowser() {
  return playwright.launch({ executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] });
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits until `look` gives a truthy value without throwing, and returns it. */
export async function until(look, ms = 15_000) {
  for (const deadline = Date.now() + ms; ; await pause(25)) {
    try {
      const value = await look();
      if (value) return value;
      throw new Error(`never true: ${look}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
