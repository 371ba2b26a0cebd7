// Which Python runs the sidecar, and what is shown when none can.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, readlinkSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { laySample } from "../../scripts/sample.mjs";
import { python } from "../../scripts/setup.mjs";
import { Editor } from "../support/editor.mjs";
import { pause, scratchMachine, until } from "../support/machine.mjs";

// Loaded into the editor's processes, so that the machine seems to have no Python but those in its scratch folder.
const HIDE_PYTHONS = `
const fs = require("node:fs");
const list = fs.readdirSync;
fs.readdirSync = (folder, ...more) => {
  const names = list(folder, ...more);
  return String(folder).startsWith(__dirname) ? names : names.filter((name) => !/^python/.test(name));
};`;

function editorWithoutPython(target) {
  const machine = scratchMachine();
  const { workspace } = laySample(machine.folder);
  const hide = join(machine.folder, "hide.cjs");
  writeFileSync(hide, HIDE_PYTHONS);
  const prepare = ({ extension }) => {
    const main = join(extension, "out", "extension.js");
    writeFileSync(main, `require(${JSON.stringify(hide)});${readFileSync(main, "utf8")}`);
  };
  const scene = {
    installPython() {
      mkdirSync(join(machine.env.HOME, ".local", "bin"), { recursive: true });
      const base = execFileSync(python, ["-c", "import sys; print(sys._base_executable)"], { encoding: "utf8" });
      symlinkSync(base.trim(), join(machine.env.HOME, ".local", "bin", "python3"));
    },
    /** Waits for one sidecar, its rows and no message, and returns the program that it runs on. */
    async works() {
      await until(() => scene.editor.sidecars().length === 1);
      await scene.editor.row("Use Decimal").waitFor();
      await until(async () => (await scene.editor.toasts.count()) === 0);
      assert.equal(await scene.editor.view.getByRole("alert").count(), 0);
      return readlinkSync(`/proc/${scene.editor.sidecars()[0]}/exe`);
    },
    async saysOnce(text) {
      await scene.editor.toasts.filter({ hasText: text }).waitFor();
      await scene.editor.view.getByRole("alert").filter({ hasText: text }).waitFor();
      await pause(500);
      assert.equal(await scene.editor.toasts.count(), 1);
    },
    async restart() {
      const before = scene.editor.sidecars();
      await scene.editor.ours("Restart Sidecar");
      await until(() => !scene.editor.sidecars().some((pid) => before.includes(pid)));
    },
  };
  before(async () => {
    scene.editor = await Editor.start(machine, workspace, { target, prepare });
    scene.bundled = join(scene.editor.extension, "bundled", "python", "bin", "python3.14");
    await scene.editor.icon.click();
  });
  afterEach((t) => scene.editor.keepEvidence(t));
  after(async () => {
    await scene.editor?.stop();
    machine.remove();
  });
  return scene;
}

describe("this platform's VSIX", () => {
  const scene = editorWithoutPython();

  test("starts on its own Python, where the machine has none", async () => {
    assert.equal(await scene.works(), scene.bundled);
  });

  test("gives its Python back a lost exec bit", async () => {
    chmodSync(scene.bundled, 0o644);
    await scene.restart();
    assert.equal(await scene.works(), scene.bundled);
  });

  test("a sidecar that cannot start has one message, whatever is tried meanwhile, until it starts", async () => {
    const library = join(scene.editor.extension, "bundled", "libraries", "pygls");
    renameSync(library, `${library}-away`);
    await scene.restart();
    await scene.saysOnce("The sidecar cannot start");
    await until(() => scene.editor.log().includes("ModuleNotFoundError"));
    await scene.editor.ours("Follow Latest");
    await scene.editor.ours("Diagnose");
    await scene.saysOnce("The sidecar cannot start");
    assert.equal(await scene.editor.view.getByRole("button", { name: "Install Python" }).count(), 0);

    renameSync(`${library}-away`, library);
    await scene.editor.toasts.getByRole("link", { name: "Try Again" }).click();
    assert.equal(await scene.works(), scene.bundled);
  });

  test("a Python that hangs does not hold up a corrected setting", async () => {
    const hanging = join(scene.editor.data, "hanging");
    const script =
      '#!/bin/sh\ncase "$*" in *launch.py) read -r a; while read -r b; do :; done;; esac\necho 312; echo "$0"\n';
    writeFileSync(hanging, script, { mode: 0o755 });
    scene.editor.configure({ "sessionOutline.pythonPath": hanging });
    await until(() => scene.editor.log().includes(`using ${hanging}`));
    scene.editor.configure({ "sessionOutline.pythonPath": "" });
    await until(async () => (await scene.works()) === scene.bundled);
  });

  test("where its Python cannot run, it asks for one, and takes it up once it is installed", async () => {
    // As on musl or NixOS, which lack the loader that the file names.
    const program = readFileSync(scene.bundled);
    program.write("/no", program.indexOf("/lib"));
    renameSync(scene.bundled, `${scene.bundled}-away`);
    writeFileSync(scene.bundled, program, { mode: 0o755 });
    await scene.restart();
    await scene.saysOnce("the one that comes with the extension does not run on this machine, and no other was found");
    scene.installPython();
    assert.notEqual(await scene.works(), scene.bundled);
  });

  test("where its Python ends at once, the machine's is used with no message", async () => {
    writeFileSync(scene.bundled, "#!/bin/sh\nexit 127\n");
    await scene.restart();
    await until(async () => (await scene.works()).includes("python"));
  });
});

describe("the universal VSIX", () => {
  const scene = editorWithoutPython("universal");

  test("with no Python it says so once, with a way to install one", async () => {
    await scene.saysOnce("Python 3.11 or newer is needed, but none was found. Install it");
    await scene.editor.screenshot(scene.editor.page, "no Python");
    await scene.editor.toasts.getByRole("link", { name: "Install Python" }).waitFor();
    await scene.editor.view.getByRole("button", { name: "Install Python" }).click();
    // The editor asks before it opens an address.
    const question = scene.editor.page.getByRole("dialog").filter({ hasText: "www.python.org/downloads" });
    await question.getByRole("button", { name: "Cancel" }).click();
  });

  test("the message goes by itself once one is installed", async () => {
    scene.installPython();
    assert.match(await scene.works(), /python/);
  });
});
