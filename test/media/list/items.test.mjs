import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../../support/source.mjs";

const { itemsOf, matchingRows } = await importSource("media/list/items.ts");
const { moveFor } = await importSource("media/list/keys.ts");
const { stepFrom } = await importSource("media/list/matches.ts");
const rows = ["a", "b", "c", "d"].map((key) => ({ key, time: null, rewound: key === "b" || key === "c" }));
const keysOf = (items) => items.map((item) => item.key);

test("rewound rows fold into one group, and compactions stand before the turns that follow them", () => {
  const closed = itemsOf(rows, ["d", "d", null], undefined, () => false);
  assert.deepEqual(keysOf(closed), ["turn a", "rewound b", "compaction 0", "compaction 1", "turn d", "compaction 2"]);
  assert.equal(closed[1].count, 2);
});

test("chosen rows stand alone, outside their groups", () => {
  assert.deepEqual(keysOf(itemsOf(rows, ["d"], [2, 3], () => false)), ["turn c", "turn d"]);
});

test("the filter's counts hold when rows have been added in front", () => {
  assert.deepEqual(matchingRows(rows, "b", "1,,12"), { matching: [1, 3], counts: [1, 12] });
  assert.deepEqual(matchingRows(rows, "gone", "1,1"), { matching: [], counts: [] });
});

const view = (isOpen, more) => ({ items: itemsOf(rows, [], undefined, () => true), isOpen, page: 10, ...more });
const [allOpen, allClosed] = [view(() => true), view(() => false)];

test("the arrow keys go into a group and back out, and stop at the ends", () => {
  assert.deepEqual(moveFor("ArrowRight", 1, allClosed), { open: true });
  assert.deepEqual(moveFor("ArrowRight", 1, allOpen), { to: 2 });
  assert.deepEqual(moveFor("ArrowLeft", 3, allClosed), { to: 1 });
  assert.deepEqual(moveFor("ArrowUp", 0, allClosed), { to: 0 });
});

test("the page keys scroll through a tall row, and skip no open one", () => {
  assert.deepEqual(moveFor("PageDown", 0, { ...allOpen, cutBelow: true }), { pages: 1 });
  assert.deepEqual(moveFor("PageDown", 0, allOpen), { to: 1 });
  assert.deepEqual(moveFor("PageDown", 0, allClosed), { to: 4 });
  assert.deepEqual(moveFor("PageUp", 3, allOpen), { to: 2, align: "end" });
});

test("stepping goes through every match of every row, and round at the ends", () => {
  const found = { matching: [2, 7], counts: [2, 1], matches: 3 };
  assert.deepEqual(stepFrom(undefined, 1, found), { row: 2, match: 0 });
  assert.deepEqual(stepFrom({ row: 2, match: 1 }, 1, found), { row: 7, match: 0 });
  assert.deepEqual(stepFrom({ row: 7, match: 0 }, 1, found), { row: 2, match: 0 });
  assert.deepEqual(stepFrom(undefined, -1, found), { row: 7, match: 0 });
  assert.equal(stepFrom(undefined, 1, { matching: [], counts: [], matches: 0 }), undefined);
});
