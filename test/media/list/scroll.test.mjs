import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../../support/source.mjs";

const { aligned, initialScroll, nextScroll } = await importSource("media/list/scroll.ts");
const PLACE = { key: "turn 5", offset: 7 };
const OTHER = { key: "turn 9", offset: -200 };

const after = (state, ...events) => events.reduce((old, event) => nextScroll(Object.freeze(old), event), state);
const scrolled = (movedUp, atEnd) => ({ type: "scrolled", movedUp, atEnd, top: PLACE });
const settled = { type: "settled", atEnd: true };
const atEnd = initialScroll(true, {});
const reading = after(atEnd, scrolled(true, false));
const where = ({ position, anchor }) => [position.goal ?? position.mode, anchor];
const FOLLOWING = ["following", undefined];

test("a sidebar starts at its end, a reader at its start, and either where it was left", () => {
  assert.deepEqual(where(atEnd), FOLLOWING);
  assert.deepEqual(where(initialScroll(false, {})), ["anchored", undefined]);
  assert.deepEqual(where(initialScroll(false, { atEnd: true })), FOLLOWING);
  assert.deepEqual(where(initialScroll(true, { anchor: PLACE })), ["anchored", PLACE]);
});

test("only a move upwards leaves the end", () => {
  assert.deepEqual(where(after(atEnd, scrolled(false, false))), FOLLOWING);
  assert.deepEqual(where(after(atEnd, scrolled(true, true))), FOLLOWING);
  assert.deepEqual(where(reading), ["anchored", PLACE]);
});

test("scrolling down to the end follows again, but a list that shrinks to it does not", () => {
  assert.deepEqual(where(after(reading, scrolled(false, true))), FOLLOWING);
  assert.deepEqual(where(after(reading, scrolled(true, true))), ["anchored", PLACE]);
});

test("what the user touches holds still, and the list follows again if its end is still in view", () => {
  const touched = after(atEnd, { type: "touched", place: OTHER });
  assert.deepEqual(where(after(touched, { type: "settled", atEnd: false })), ["anchored", OTHER]);
  assert.deepEqual(where(after(touched, settled)), FOLLOWING);
  assert.deepEqual(where(after(initialScroll(false, {}), settled)), ["anchored", undefined]);
});

test("while text is selected, nothing makes the list follow", () => {
  const selecting = after(atEnd, { type: "selected", place: OTHER }, settled);
  assert.deepEqual(where(selecting), ["anchored", OTHER]);
  assert.deepEqual(where(after(selecting, scrolled(false, true))), ["anchored", PLACE]);
  assert.deepEqual(where(after(selecting, { type: "deselected" }, settled)), FOLLOWING);
});

test("a goal stands until the user scrolls, and a match also at the end of the list", () => {
  const goal = { key: "b", align: "match", focus: true };
  const seeking = after(atEnd, { type: "sought", goal }, { type: "reached", goal, place: OTHER }, settled);
  assert.deepEqual([seeking.active, ...where(seeking)], ["b", goal, OTHER]);
  assert.deepEqual(where(after(seeking, { type: "reached", goal: { ...goal }, place: PLACE })), [goal, OTHER]);
  assert.deepEqual(where(after(seeking, scrolled(true, false))), ["anchored", PLACE]);
});

test("a filter starts at its first match, and clearing it goes back", () => {
  const filtered = after(reading, { type: "filtered" }, { type: "filtered" }, settled);
  assert.deepEqual(where(filtered), ["anchored", undefined]);
  assert.deepEqual(where(after(filtered, { type: "unfiltered" })), ["anchored", PLACE]);
  assert.deepEqual(
    where(after(atEnd, { type: "filtered" }, scrolled(false, false), { type: "unfiltered" })),
    FOLLOWING,
  );
});

test("clearing a filter stays at the row that was chosen under it, and Jump to Latest goes to the end", () => {
  const chosen = after(reading, { type: "filtered" }, { type: "focused", key: "chosen" });
  assert.deepEqual(after(chosen, { type: "unfiltered" }).position.goal, { key: "chosen", align: "start" });
  assert.deepEqual(where(after(chosen, { type: "jumpedToEnd" }, { type: "unfiltered" })), FOLLOWING);
});

test("Collapse All brings the row that was being read to the top", () => {
  assert.deepEqual(where(after(reading, { type: "collapsed" })), ["anchored", { key: PLACE.key, offset: 0 }]);
  assert.deepEqual(where(after(atEnd, { type: "collapsed" })), FOLLOWING);
});

test("when the row with the keyboard leaves, the one before it takes over", () => {
  const left = { type: "activeLeft", keys: ["a", "group", "z"] };
  assert.equal(after(reading, { type: "activeAt", index: 2 }, left).active, "group");
  assert.deepEqual(where(after(reading, left)), ["anchored", PLACE]);
});

test("a row is scrolled only as far as it must be, and a tall one to its start", () => {
  assert.equal(aligned("nearest", 1100, 1200, 1000, 500), 1000);
  assert.equal(aligned("nearest", 1450, 1600, 1000, 500), 1100);
  assert.equal(aligned("nearest", 1450, 3000, 1000, 500), 1450);
  assert.equal(aligned("end", 0, 900, 1000, 500), 400);
  assert.equal(aligned("match", 1010, 1030, 1000, 500), 760);
});
