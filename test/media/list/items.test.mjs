import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../../support/source.mjs";

const { itemsOf, rowIndexes } = await importSource("media/list/items.ts");
const { moveFor } = await importSource("media/list/keys.ts");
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
  assert.deepEqual(rowIndexes(rows, "c", [0, 1]), [2, 3]);
  assert.deepEqual(rowIndexes(rows, "gone", [0, 1]), []);
});

test("the arrow keys go into a group and back out, and stop at the ends", () => {
  const items = itemsOf(rows, [], undefined, () => true);
  assert.deepEqual(moveFor("ArrowRight", items, 1, false, 10), { open: true });
  assert.deepEqual(moveFor("ArrowRight", items, 1, true, 10), { to: 2 });
  assert.deepEqual(moveFor("ArrowLeft", items, 3, false, 10), { to: 1 });
  assert.deepEqual(moveFor("PageDown", items, 3, false, 10), { to: 4 });
  assert.deepEqual(moveFor("ArrowUp", items, 0, false, 10), { to: 0 });
});
