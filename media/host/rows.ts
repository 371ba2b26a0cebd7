import type { Row, RowsUpdate } from "../../extension/shared/protocol";

/** The rows after an update. If it changes none, it is the same array. */
export function updatedRows(rows: Row[], { before, kept, changed, after }: RowsUpdate): Row[] {
  if (!kept) return before.concat(after);
  const start = rows.findIndex((row) => row.key === kept.first);
  const end = rows.findLastIndex((row) => row.key === kept.last) + 1;
  if (start === 0 && end === rows.length && !before.length && !changed.length && !after.length) return rows;
  const replacements = new Map(changed.map((row) => [row.key, row]));
  const run = rows.slice(start, end);
  return before.concat(changed.length ? run.map((row) => replacements.get(row.key) ?? row) : run, after);
}
