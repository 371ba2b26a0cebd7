// A large session's newest rows come first, and the rest fills in around them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../../support/machine.mjs";
import { useWebview } from "../../support/webview.mjs";

const it = useWebview();
const TURNS = 1200;

/** Keeps back every update after the first with rows. Gives a wait for that one, and a function that sends the rest. */
function holdBackEarlierRows() {
  const [send, held] = [it.send, []];
  let holding = false;
  let hasNewest = false;
  it.send = (message) => {
    if (message.type !== "change") return send(message);
    if (holding) return held.push(message);
    if (!hasNewest) holding = hasNewest = message.update.after.length > 0;
    return send(message);
  };
  const newest = () => it.page.locator(".tools").waitFor();
  const rest = async () => {
    while (held.length) await send(held.shift());
    holding = false;
    await it.page.getByText(`${TURNS.toLocaleString("en")} prompts`).waitFor();
  };
  return { newest, rest };
}

/** Every place at which an element is drawn from now on. Gives a function that ends a frame later, with them. */
async function track(locator) {
  await locator.evaluate((element) => {
    window.places = new Set();
    const note = () => {
      const { x, y } = element.getBoundingClientRect();
      window.places.add(`${Math.round(x)} ${Math.round(y)}`);
      requestAnimationFrame(note);
    };
    note();
  });
  return () =>
    it.page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      return [...window.places];
    });
}

const previewsHaveCome = () =>
  it.page.waitForFunction(() => [...document.querySelectorAll(".preview")].every((line) => line.textContent));
const isAtEnd = () =>
  it.page.waitForFunction(() => {
    const { scrollHeight, scrollTop, clientHeight } = document.querySelector(".scroller");
    return scrollHeight - scrollTop - clientHeight < 1;
  });
const remember = (state) =>
  it.page.addInitScript((saved) => (window.sessionStorage.state = JSON.stringify(saved)), {
    session: it.transcript.id,
    ...state,
  });

test("the newest rows have no numbers and no count, and do not move when those come", async () => {
  it.many(TURNS - 2);
  it.transcript.node({ type: "system", subtype: "compact_boundary" }).turn("Next to last", "a").turn("Last", "b");
  const { rest } = holdBackEarlierRows();
  await it.open();
  await it.row("Last").getByText("b", { exact: true }).waitFor();
  await previewsHaveCome();
  await isAtEnd();
  assert.equal((await it.page.locator(".number").allTextContents()).join(""), "");
  assert.doesNotMatch(await it.page.locator("header").textContent(), /prompts/);
  const places = await track(it.row(`Prompt ${TURNS - 3}.`).locator(".text"));
  await rest();
  await it.page.locator(".number", { hasText: String(TURNS) }).waitFor();
  assert.deepEqual((await places()).slice(1), []);
});

test("a row that is opened meanwhile stays open, and in its place", async () => {
  it.many(TURNS);
  const { rest } = holdBackEarlierRows();
  await it.open();
  await it.row(`Prompt ${TURNS}.`).getByText(`Answer ${TURNS}.`).waitFor();
  const row = it.row(`Prompt ${TURNS - 5}.`);
  await row.locator(".row").click();
  const answer = row.locator(".body").getByText(`Answer ${TURNS - 5}.`);
  await answer.waitFor();
  const places = await track(row.locator(".row .text"));
  await rest();
  await answer.waitFor();
  assert.deepEqual((await places()).slice(1), []);
});

test("a filter that is typed meanwhile finds the earlier rows too", async () => {
  it.many(TURNS);
  const { rest } = holdBackEarlierRows();
  await it.open();
  await it.page.getByLabel("Filter prompts").fill("Prompt 200.");
  await rest();
  await it.page.getByText(/in 2 prompts/).waitFor();
  await until(async () => (await it.page.locator(".number").allTextContents()).join() === "200,1200");
});

test("a stored position on an early row is not given up for the newest", async () => {
  it.many(TURNS);
  await remember({ top: [`turn ${it.transcript.keys[99]}`, 0], atEnd: false });
  const { newest, rest } = holdBackEarlierRows();
  const opened = it.open();
  await newest();
  assert.equal(await it.page.locator(".item").count(), 0);
  await rest();
  await opened;
  await it.row("Prompt 100.").waitFor();
});

test("a hit on an early row is shown once that row has come", async () => {
  it.many(TURNS);
  const { rest } = holdBackEarlierRows();
  await it.open();
  await it.send({ type: "reveal", target: { session: it.transcript.id, turn: it.transcript.keys[99], query: "" } });
  await rest();
  await it.row("Prompt 100.").locator(".body").getByText("Answer 100.").waitFor();
});

test("the line for what is new is drawn at an early row", async () => {
  it.many(TURNS);
  it.surroundings.lastSeen[it.transcript.id] = { turn: it.transcript.keys[0], ended: true };
  const { rest } = holdBackEarlierRows();
  await it.open();
  await rest();
  await it.page.locator(".scroller").evaluate((element) => (element.scrollTop = 0));
  await it.row("Prompt 2.").getByText("New since you looked").waitFor();
});

test("Home, pressed meanwhile, ends on the first prompt of all", async () => {
  it.many(TURNS);
  const { rest } = holdBackEarlierRows();
  await it.open();
  await it.row(`Prompt ${TURNS}.`).press("Home");
  await rest();
  await it.page.locator(".item:focus .text", { hasText: /^Prompt 1\.$/ }).waitFor();
});
