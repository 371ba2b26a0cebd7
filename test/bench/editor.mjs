// The benchmark's part in the real editor. Times end when the frame with the change is about to be painted.
import { copyFileSync, linkSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { chromium, codeServer } from "../../scripts/programs.mjs";
import { Agent } from "../support/agent.mjs";
import { Editor } from "../support/editor.mjs";
import { pause, scratchMachine, until } from "../support/machine.mjs";
import { Transcript } from "../support/transcript.mjs";

const [{ short, large, huge, several }, rounds] = process.argv.slice(2).map((word) => JSON.parse(word));
const FILTERS = [
  ...["rounding invoice", "checkout parse", "decimal cache", "customer order", "request handler"],
  ...["module import", "server error", "update price", "function value", "index query"],
];
const rank = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
const row = (work, result, target) => console.log(`| ${work} | ${result} | ${target} |`);
const ms = (value) => `${Math.round(value)} ms`;

console.log("\n### In the real editor\n\n| Work | Result | Target |\n|---|---|---|");
if (!chromium || !codeServer) {
  row("All", "not run, for want of Chromium or code-server", "");
  process.exit(0);
}

const machine = scratchMachine();
const [store, workspace] = [machine.env.CLAUDE_CONFIG_DIR, join(machine.folder, "shop")];
mkdirSync(workspace);
const writer = new Transcript(store, "/home/dev/shop", large.id);
for (const { id, path } of [short, large, ...several]) copyFileSync(path, join(dirname(writer.path), `${id}.jsonl`));
// The largest is only read, and need not be copied.
const hugePath = join(dirname(writer.path), `${huge.id}.jsonl`);
try {
  linkSync(huge.path, hugePath);
} catch {
  copyFileSync(huge.path, hugePath);
}
const agent = new Agent(store, workspace, several[0].id);
const editor = await Editor.start(machine, workspace, {
  settings: { "sessionOutline.previousPaths": ["/home/dev/shop"] },
});
const page = editor.view.locator("body");

/** Milliseconds from `act` until an element has a text. Without `act`, from the next key press. */
async function untilShown(selector, text, act) {
  await page.evaluate(
    (_, [selector, text]) => {
      document.addEventListener("keydown", (event) => (window.pressed = performance.timeOrigin + event.timeStamp), {
        once: true,
      });
      window.shown = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error(`never shown: ${text}`)), 30_000);
        const observer = new MutationObserver(() => {
          if (![...document.querySelectorAll(selector)].some((item) => new RegExp(text).test(item.textContent))) return;
          observer.disconnect();
          requestAnimationFrame(() => resolve(performance.timeOrigin + performance.now()));
        });
        observer.observe(document.body, { childList: true, subtree: true, characterData: true });
      });
    },
    [selector, text],
  );
  const start = Date.now();
  const typed = (await act()) === "typed";
  await pause(250); // The driver shares the page's thread, and would hold up what it measures.
  const [end, pressed] = await page.evaluate(async () => [await window.shown, window.pressed]);
  return end - (typed ? pressed : start);
}

const show = ({ id, turns }) =>
  untilShown(".number", `^${turns}$`, () => agent.update({ sessionId: id, sessionSince: Date.now() }));

/** Switches to a session that has not been read. Its newest rows are those that have no numbers yet. */
async function openLarge(name, { id, turns }) {
  await page.evaluate((_, last) => {
    const now = () => performance.timeOrigin + performance.now();
    const times = (window.times = {});
    const observer = new MutationObserver(() => {
      const numbers = [...document.querySelectorAll(".number")].map((number) => number.textContent);
      const note = (moment) => requestAnimationFrame(() => (times[moment] ??= now()));
      if (numbers.includes("") || numbers.includes(last)) note("newest");
      if (!numbers.includes(last)) return;
      note("all");
      observer.disconnect();
    });
    observer.observe(document.body, { childList: true, subtree: true, characterData: true });
  }, String(turns));
  const start = Date.now();
  agent.update({ sessionId: id, sessionSince: start });
  await pause(1000);
  await until(() => page.evaluate(() => window.times.all), 60_000);
  const { newest, all } = await page.evaluate(() => window.times);
  row(`A switch to ${name}, until its newest rows are on screen`, ms(newest - start), "100 ms");
  row("The same, until all rows have come", ms(all - start), "");
  await pause(1000);
}

try {
  await editor.icon.click();
  await editor.view
    .locator(".number", { hasText: String(several[0].turns) })
    .first()
    .waitFor();
  await pause(3000);
  await openLarge("2 GB", huge);
  await openLarge("200 MB", large);
  const appends = [];
  for (let round = 0; round < 20 * rounds; round++) {
    appends.push(await untilShown(".text", `^New ${round}$`, () => writer.user(`New ${round}`)));
  }
  row("Append to 200 MB, until it is on screen", `p95 ${ms(rank(appends, 0.95))}`, "100 ms");

  const switches = [];
  for (const [index, session] of several.slice(1).entries()) {
    if (!index || session.turns !== several[index].turns) switches.push(await show(session));
    await pause(500);
  }
  row("A switch in the registry, until 20 MB is on screen", ms(rank(switches, 0.5)), "300 ms");

  await openLarge(`${short.turns.toLocaleString("en")} turns`, short);
  const frames = await editor.view.locator(".scroller").evaluate(async (scroller, count) => {
    const times = [];
    for (let last = await new Promise(requestAnimationFrame); times.length < count;) {
      scroller.scrollTop -= times.length % 50 ? 120 : 20_000;
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  }, 100 * rounds);
  row("Scrolling them: the longest frame", ms(Math.max(...frames)), "50 ms");

  const keys = [];
  const input = editor.view.getByLabel("Filter prompts and answers");
  for (const word of FILTERS.slice(0, 2 * rounds)) {
    await input.fill("");
    await pause(300);
    for (const key of word) {
      const before = await editor.view.locator(".count").textContent();
      // A key that leaves the count as it was has nothing to paint.
      const painted = untilShown(".count", `^(?!${before}$)`, () => input.press(key).then(() => "typed"));
      keys.push(
        ...(await Promise.race([
          painted.then(
            (time) => [time],
            () => [],
          ),
          pause(1200).then(() => []),
        ])),
      );
      await pause(150);
    }
  }
  row(
    `Filtering them: ${keys.length} keystrokes, each until it is painted`,
    `median ${ms(rank(keys, 0.5))}, p95 ${ms(rank(keys, 0.95))}`,
    "50 ms",
  );
} finally {
  agent.stop();
  await editor.stop();
  machine.remove();
}
