// Runs pytest on the Windows VSIX's Python, under Wine. Arguments go to pytest, or after --python to Python itself.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { bundle, bundleInputs, ensure, findProgram, root, run, setUpPython } from "./setup.mjs";

if (!findProgram(["wine"])) {
  console.error("Wine is needed, and is not on PATH. On Debian or Ubuntu: apt-get install wine wine64");
  process.exit(1);
}
const folder = join(root, ".cache", "wine");
const env = {
  ...process.env,
  // Wine links the user's folders into its own, and writes menus to them.
  HOME: join(folder, "home"),
  CLAUDE_CONFIG_DIR: "C:\\none\\claude",
  CODEX_HOME: "C:\\none\\codex",
  LC_ALL: "C.UTF-8",
  // Tests start hundreds of Pythons, and each would compile the package anew.
  PYTHONDONTWRITEBYTECODE: "",
  PYTHONPYCACHEPREFIX: "C:\\bytecode",
  WINEPREFIX: join(folder, "prefix"),
  WINEARCH: "win64",
  WINEDEBUG: "-all",
  // No installers for .NET and HTML, no debugger that waits for a click, and no WMI, in which Wine aborts.
  WINEDLLOVERRIDES: "mscoree,mshtml,wbemprox,winedbg.exe,winemenubuilder.exe=",
};
mkdirSync(env.HOME, { recursive: true });
process.on("exit", () => spawnSync("wineserver", ["--kill"], { env })); // It ends this prefix's processes only.
process.on("SIGINT", () => process.exit(130));
process.on("SIGTERM", () => process.exit(143));

setUpPython();
ensure(".cache/wine/python", ["requirements/dev.txt", ...bundleInputs()], () => bundle("wine", ".cache/wine/python"));
ensure(".cache/wine/prefix", [], () => {
  run("wine", ["wineboot", "--init"], { env, stdio: "ignore" });
  run("wine", ["winecfg", "-v", "win10"], { env, stdio: "ignore" });
});

const given = process.argv.slice(2);
const pytest = ["-m", "pytest", "-p", "no:cacheprovider", "--basetemp=C:\\t", "-rsfE"];
const words = given[0] === "--python" ? given.slice(1) : [...pytest, ...given];
const python = [join(folder, "python", "python.exe"), ...words];
// Through cat, because Wine gives Python no usable handle for a file, a terminal or the sockets that Node pipes with.
const piped = ["-o", "pipefail", "-c", 'wine "$@" </dev/null 2>&1 | cat', "bash", ...python];
const [status] = await once(spawn("bash", piped, { cwd: root, env, stdio: "inherit" }), "exit");
process.exit(status ?? 1);
