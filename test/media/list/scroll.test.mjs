import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../../support/source.mjs";

const { initialScroll, nextScroll } = await importSource("media/list/scroll.ts");
const PLACE = { key: "turn 5", offset: 7 };
const FOLLOWING = { mode: "following" };
const ANCHORED = { mode: "anchored" };

const after = (state, ...events) => events.reduce((old, event) => nextScroll(Object.freeze(old), event), state);
const scrolled = (scrollTop, atEnd = false) => ({ type: "scrolled", scrollTop, atEnd, top: PLACE });
const atEnd = after(initialScroll(true), scrolled(1000, true));
const reading = after(atEnd, scrolled(400));
const seeking = (goal) => ({ mode: "seeking", goal });

test("a sidebar starts at its end, a reader at its start, and either at a saved place", () => {
  assert.deepEqual(initialScroll(true).position, FOLLOWING);
  assert.deepEqual(initialScroll(false).position, ANCHORED);
  assert.deepEqual(initialScroll(true, PLACE).position, seeking(PLACE));
});

test("only a move upwards leaves the end", () => {
  assert.deepEqual(after(atEnd, scrolled(1010)).position, FOLLOWING);
  assert.deepEqual(after(atEnd, scrolled(900, true)).position, FOLLOWING);
  assert.deepEqual(reading.position, ANCHORED);
  assert.deepEqual(reading.top, PLACE);
});

test("scrolling down to the end follows again, but a list that shrinks to it does not", () => {
  assert.deepEqual(after(reading, scrolled(1000, true)).position, FOLLOWING);
  assert.equal(after(reading, scrolled(1000, true)).top, undefined);
  assert.deepEqual(after(reading, scrolled(300, true)).position, ANCHORED);
});

test("what the user opens holds still, and the list follows again if its end is still in view", () => {
  const touched = after(atEnd, { type: "touched" });
  assert.deepEqual(touched.position, ANCHORED);
  assert.deepEqual(after(touched, { type: "settled", atEnd: false }).position, ANCHORED);
  assert.deepEqual(after(touched, { type: "settled", atEnd: true }).position, FOLLOWING);
  assert.deepEqual(after(initialScroll(false), { type: "settled", atEnd: true }).position, ANCHORED);
});

test("a goal stands until the list has arrived at that very goal", () => {
  const [first, second] = [{ key: "a" }, { key: "b", focus: true }];
  const state = after(atEnd, { type: "sought", goal: first }, { type: "sought", goal: second }, scrolled(2000, true));
  assert.equal(state.active, "b");
  assert.deepEqual(after(state, { type: "arrived", goal: first }).position, seeking(second));
  assert.deepEqual(after(state, { type: "arrived", goal: second }).position, ANCHORED);
});

test("a filter starts at its end, and clearing it goes back", () => {
  const filtered = after(reading, { type: "filtered" }, { type: "filtered" });
  assert.deepEqual(filtered.position, FOLLOWING);
  assert.deepEqual(after(filtered, { type: "unfiltered" }).position, seeking(PLACE));
  assert.deepEqual(after(atEnd, { type: "filtered" }, scrolled(5), { type: "unfiltered" }).position, FOLLOWING);
});

test("clearing a filter goes to the row that was chosen under it, unless a hit is being revealed", () => {
  const chosen = after(reading, { type: "filtered" }, { type: "focused", key: "chosen" });
  assert.deepEqual(after(chosen, { type: "unfiltered" }).position, seeking({ key: "chosen", offset: 0 }));
  const goal = { key: "hit", match: true };
  assert.deepEqual(after(chosen, { type: "sought", goal }, { type: "unfiltered" }).position, seeking(goal));
});

test("rows that arrive above leave the same row on top", () => {
  assert.deepEqual(after(reading, { type: "firstItemChanged" }).position, seeking(PLACE));
  assert.deepEqual(after(atEnd, { type: "firstItemChanged" }).position, FOLLOWING);
});

test("when the row with the keyboard leaves, the one before it takes over", () => {
  const left = { type: "activeLeft", keys: ["a", "group", "z"] };
  const state = after(reading, { type: "activeAt", index: 2 }, left);
  assert.deepEqual(state.position, seeking({ key: "group", focus: true }));
  assert.deepEqual(after(reading, left).position, ANCHORED);
});
