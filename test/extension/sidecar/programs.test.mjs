import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../../support/source.mjs";

const { onPath, pythonCandidates } = await importSource("extension/sidecar/programs.ts");

const machine = (platform, home, env, folders, workspace = []) => ({
  platform,
  home,
  env,
  workspace,
  list: (folder) => folders[folder] ?? [],
});
const files = (...given) => pythonCandidates(machine(...given)).map(({ file }) => file);

test("on Linux: PATH, then uv's, then the usual folders, newest first", () => {
  const uv = "/home/a/.local/share/uv/python";
  const folders = {
    "/bin": ["python3.9", "python3.12", "python", "python3", "python3-config", "python2"],
    [uv]: ["cpython-3.9.1", "cpython-3.13.0"],
    [`${uv}/cpython-3.13.0/bin`]: ["python3"],
    "/usr/local/bin": ["python3.11"],
  };
  const expected = [
    "/bin/python3",
    "/bin/python",
    "/bin/python3.12",
    `${uv}/cpython-3.13.0/bin/python3`,
    "/usr/local/bin/python3.11",
  ];
  assert.deepEqual(files("linux", "/home/a", { PATH: "/bin" }, folders), expected);
});

test("never one that a workspace supplies, unless the workspace is the home folder", () => {
  const folders = { "/home/a/p/.venv/bin": ["python3"], ".": ["python3"], bin: ["python3"], "/home/a/p2": ["python3"] };
  const env = { PATH: ".:bin::/home/a/p/.venv/bin:/home/a/p2" };
  assert.deepEqual(files("linux", "/home/a", env, folders, ["/home/a/p"]), ["/home/a/p2/python3"]);
  assert.equal(files("linux", "/home/a", env, folders, ["/home/a"]).length, 2);
});

test("on macOS: never Apple's stub, and Homebrew's though a desktop app's PATH lacks it", () => {
  const folders = { "/usr/bin": ["python3"], "/opt/homebrew/bin": ["python3"] };
  assert.deepEqual(files("darwin", "/Users/a", { PATH: "/usr/bin" }, folders), ["/opt/homebrew/bin/python3"]);
});

test("on Windows: the launcher and the installer's folder before the Store's stub", () => {
  const [local, installed] = ["C:\\Users\\a\\Local", "C:\\Users\\a\\Local\\Programs\\Python"];
  const env = { Path: `${local}\\Microsoft\\WindowsApps;"C:\\Windows";c:\\P\\venv`, LOCALAPPDATA: local };
  const folders = {
    [`${local}\\Microsoft\\WindowsApps`]: ["python.exe"],
    "C:\\Windows": ["PY.EXE", "claude.cmd"],
    "c:\\P\\venv": ["python.exe", "claude.exe"],
    [installed]: ["Python312"],
    [`${installed}\\Python312`]: ["python.exe", "pythonw.exe"],
  };
  const given = ["win32", "C:\\Users\\a", env, folders, ["C:\\p"]];
  assert.deepEqual(files(...given), [
    "C:\\Windows\\py.exe",
    `${installed}\\Python312\\python.exe`,
    `${local}\\Microsoft\\WindowsApps\\python.exe`,
  ]);
  assert.deepEqual(onPath(machine(...given), "claude"), ["C:\\Windows\\claude.cmd"]);
});
