// A hit of a search is shown: its match is in sight, and only what holds it is unfolded.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../../scripts/setup.mjs";
import { until } from "../../support/machine.mjs";
import { useWebview } from "../../support/webview.mjs";

const it = useWebview();
const PUBLIC = join(root, "..", "shared", "public", "claude");
const SESSIONS = 5;
/** Errors from each, and as many sentences. */
const EACH = 4;
const ERROR = "TypeError: total is not a function";
const FILLER = "Nothing in this combined line is undefined.\n".repeat(500);
const plain = (text) => text.toLowerCase().replace(/[\s"“”]/g, "");

/** What a user would see of the current match. */
const sight = () =>
  it.page.evaluate(() => {
    const marks = [...document.querySelectorAll("mark.current")];
    const [box] = marks[0]?.getClientRects() ?? [];
    const open = [...document.querySelectorAll('.fold-label[aria-expanded="true"]')];
    return {
      text: marks.map((mark) => mark.textContent).join(""),
      isSeen: Boolean(box) && document.elementFromPoint(box.x + 2, box.y + box.height / 2) === marks[0],
      otherFolds: open.filter((label) => !label.parentElement.contains(marks[0])).length,
      openTurns: document.querySelectorAll(".body").length,
    };
  });

async function assertLandsOn(query) {
  // A turn can be listed twice, and then its later hit, which is of a tool, is the better one.
  const hits = (await it.search(query)).filter(({ rank: [, isScattered] }) => !isScattered);
  assert.ok(hits.length, `no hit has the phrase ${query}`);
  const { session, turn, place } = hits.at(-1);
  await it.send({ type: "reveal", target: { session, turn, query, place } });
  const wanted = { text: plain(query), isSeen: true, otherFolds: 0, openTurns: 1 };
  await until(async () => {
    const seen = await sight();
    assert.deepEqual({ ...seen, text: plain(seen.text) }, wanted);
    return true;
  });
}

for (const [sidecar, delay] of Object.entries({
  quick: undefined,
  slow: (method) => (method === "turn" ? 600 : 250),
})) {
  test(`with a ${sidecar} sidecar, one hit after another comes into sight`, async () => {
    it.transcript.turn("First", `${"Filler\n\n".repeat(80)}There are **no regressions** in it.${"\n\nEnd".repeat(80)}`);
    for (let step = 0; step < 120; step++) {
      if (step % 10 === 0) it.transcript.say(`Part ${step} is not a function`);
      it.transcript.call("Bash", { command: `step ${step}` }, step === 77 ? FILLER + ERROR + "\n" + FILLER : "total 0");
    }
    it.transcript.say(`\`\`\`\n${"wide ".repeat(80)}far to the right\n\`\`\``);
    it.many(200);
    await it.open();
    it.delay = delay;
    for (const query of [ERROR, "no regressions in it", "Answer 150.", "far to the right", "step 3", ERROR]) {
      await assertLandsOn(query);
    }
  });
}

function longestPublicSessions() {
  if (!existsSync(PUBLIC)) return [];
  const files = readdirSync(PUBLIC, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  const paths = files.filter((name) => !name.includes("agent-")).map((name) => join(PUBLIC, name));
  return paths.sort((a, b) => statSync(b).size - statSync(a).size).slice(0, SESSIONS);
}

/** Errors that tools printed and sentences that the agent wrote, from the raw lines and as a user would read them. */
function quotationsOf(lines) {
  const records = lines.split("\n").filter(Boolean).map(JSON.parse);
  const blocksOf = (type) =>
    records.filter((record) => record.type === type && !record.isSidechain).flatMap(({ message }) => message.content);
  const printed = blocksOf("user").flatMap(({ content }) => (typeof content === "string" ? [content] : []));
  const said = blocksOf("assistant").flatMap(({ text }) => (text && !text.includes("```") ? [text] : []));
  // eslint-disable-next-line no-control-regex
  const uncoloured = printed.join("\n").replace(/\x1b\[[\d;]*m/g, "");
  const errors = uncoloured.match(/\b\w*(?:Error|error): \w.{10,80}\w\b/g) ?? [];
  const sentences =
    said
      .join("\n")
      .replace(/\*\*|`/g, "")
      .match(/\b[A-Z][a-z]+(?: [\w'-]+){4,9}\b/g) ?? [];
  const some = (all) => all.filter((_, at) => at % Math.ceil(all.length / EACH) === 0);
  return [...some([...new Set(errors)]), ...some(sentences)];
}

for (const [index, path] of longestPublicSessions().entries()) {
  test(`real errors and sentences come into sight, in long public session ${index + 1}`, async () => {
    const lines = readFileSync(path, "utf8");
    writeFileSync(it.transcript.path, lines.replace(/("cwd": ?)"[^"]*"/g, `$1${JSON.stringify(it.workspace)}`));
    await it.open();
    it.delay = () => 40;
    const quotations = quotationsOf(lines);
    assert.ok(quotations.length > 0);
    for (const query of quotations) await assertLandsOn(query);
  });
}
