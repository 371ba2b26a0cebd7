import { cpSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./setup.mjs";

export const SAMPLE_ID = "5a3b1e00-0000-4000-8000-000000000001";

/** Lay the sample project in a scratch folder, with a store whose one session was recorded there just now.
 * @type {(scratch: string) => { workspace: string, store: string, transcript: string }} */
export const laySample = (scratch) => {
  const [workspace, store] = [join(realpathSync(scratch), "shop"), join(scratch, "claude")];
  cpSync(join(root, "sample", "shop"), workspace, { recursive: true });
  const project = join(store, "projects", workspace.replace(/[^A-Za-z0-9]/g, "-"));
  mkdirSync(project, { recursive: true });

  const text = readFileSync(join(root, "sample", "session.jsonl"), "utf8");
  const times = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;
  const shift = Date.now() - 60_000 - Date.parse(text.match(times)?.at(-1) ?? "");
  const transcript = join(project, `${SAMPLE_ID}.jsonl`);
  const moved = text.replaceAll("/home/dev/shop", () => JSON.stringify(workspace).slice(1, -1));
  writeFileSync(
    transcript,
    moved.replace(times, (time) => new Date(Date.parse(time) + shift).toISOString()),
  );
  return { workspace, store, transcript };
};
