import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { python, root } from "../../scripts/setup.mjs";
import { scratchMachine } from "../support/machine.mjs";

/** Variables that send every download to a port of ours that is closed. */
async function offline() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const proxy = `http://127.0.0.1:${server.address().port}`;
  await once(server.close(), "close");
  return { HTTPS_PROXY: proxy, HTTP_PROXY: proxy, PIP_RETRIES: "0" };
}

test("an unknown target is refused, with the names that there are", () => {
  const args = ["scripts/package.mjs", "--target", "linux-x64,amiga"];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
  assert.equal(status, 2);
  assert.match(stderr, /no target "amiga".*linux-x64.*universal, all/);
});

for (const [what, code] of Object.entries({
  "the libraries": "wheels.installed(TARGETS['win32-x64'], 'bundle.txt')",
  "the interpreter": "conda.packages(TARGETS['win32-x64'])",
})) {
  test(`offline, fetching ${what} says so and leaves nothing in the cache`, async (t) => {
    const machine = scratchMachine();
    t.after(machine.remove);
    const cache = join(machine.folder, "cache");
    const env = { ...machine.env, ...(await offline()), SESSION_OUTLINE_BUILD_CACHE: cache };
    const imports = "from scripts.bundle import conda, wheels; from scripts.bundle.targets import TARGETS";
    const { status, stderr } = spawnSync(python, ["-c", `${imports}; ${code}`], { cwd: root, env, encoding: "utf8" });
    assert.equal(status, 1);
    assert.match(stderr, /Could not download .* If this machine is offline, connect it/);
    assert.doesNotMatch(stderr, /Traceback/);
    assert.deepEqual(readdirSync(cache), []);
  });
}
