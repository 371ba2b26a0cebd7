import { execFile } from "node:child_process";
import { chmodSync, existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { messageOf } from "../notices";
import { INSTALL_PYTHON } from "../shared/messages";
import { isSuppliedByWorkspace, type Machine, onPath, pythonCandidates } from "./programs";

/** No environment variables and no site packages, so that nothing of a project's can shadow the bundle. */
export const ISOLATED = ["-I", "-S", "-X", "utf8"];
const PROBE = "import sys; print(sys.version_info[0] * 100 + sys.version_info[1]); print(sys.executable)";
const OLDEST = 311;
const BUNDLED = process.platform === "win32" ? "python.exe" : "bin/python3.14";
const OWNER_MAY_RUN = 0o100;
const DOWNLOADS = "https://www.python.org/downloads/";

type Log = Pick<vscode.LogOutputChannel, "info">;

/** Its message is for the user. */
export class NoPythonError extends Error {}

/** The interpreter in the VSIX, unless it has none or the settings name another. It is not probed, to save time. */
export function bundledPython(extension: string, log: Log): string | undefined {
  const file = bundledFile(extension);
  if (setting() || !existsSync(file)) return undefined;
  try {
    // Some ways of copying an extension, and packaging on Windows, lose the permission.
    if (process.platform !== "win32" && !(statSync(file).mode & OWNER_MAY_RUN)) chmodSync(file, 0o755);
  } catch (error) {
    log.info(`Python: ${messageOf(error)}`);
  }
  log.info(`Python: using ${file} (bundled)`);
  return file;
}

/** The setting's interpreter or the machine's, by its own path, past any launcher or shim. */
export async function findPython(extension: string, log: Log): Promise<string> {
  const machine = thisMachine();
  const chosen = setting().replace(/^~(?=[\\/])/, machine.home);
  const candidates = chosen
    ? (isAbsolute(chosen) ? [chosen] : onPath(machine, chosen)).map((file) => ({ file, how: "from the setting" }))
    : pythonCandidates(machine);
  let tooOld = "";
  for (const { file, how } of candidates) {
    const found = await probe(file, extension);
    if (!found) {
      log.info(`Python: ${file} (${how}) does not run`);
      continue;
    }
    const version = `${String(Math.floor(found.version / 100))}.${String(found.version % 100)}`;
    if (found.version < OLDEST) {
      tooOld = `${file} is ${version}`;
      log.info(`Python: ${tooOld} (${how}), too old`);
    } else if (!chosen && isSuppliedByWorkspace(machine, found.file)) log.info(`Python: ${file} is the workspace's`);
    else {
      log.info(`Python: using ${found.file}, version ${version} (${how})`);
      return found.file;
    }
  }
  throw new NoPythonError(`Python 3.11 or newer is needed, but ${advice(extension, tooOld)}`);
}

function advice(extension: string, tooOld: string): string {
  if (setting()) {
    return `${tooOld || `${setting()} does not run`}. Correct or clear the setting sessionOutline.pythonPath.`;
  }
  if (existsSync(bundledFile(extension))) {
    const other = tooOld || "no other was found";
    return `the one that comes with the extension does not run on this machine, and ${other}. ${INSTALL_PYTHON}`;
  }
  return `${tooOld || "none was found"}. ${INSTALL_PYTHON}`;
}

/** An interpreter's version and own path, if it runs. */
export async function probe(file: string, cwd: string): Promise<{ version: number; file: string } | undefined> {
  try {
    const options = { cwd, timeout: 10_000, windowsHide: true };
    const { stdout } = await promisify(execFile)(file, [...ISOLATED, "-c", PROBE], options);
    const [version, own] = stdout.trim().split(/\r?\n/);
    return own && Number(version) ? { version: Number(version), file: own } : undefined;
  } catch {
    return undefined;
  }
}

export function openPythonDownloads(): Thenable<boolean> {
  return vscode.env.openExternal(vscode.Uri.parse(DOWNLOADS));
}

export function thisMachine(): Machine {
  const list = (folder: string) => {
    try {
      return readdirSync(folder);
    } catch {
      return [];
    }
  };
  const workspace = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  return { platform: process.platform, env: process.env, home: homedir(), workspace, list };
}

function bundledFile(extension: string): string {
  return join(extension, "bundled", "python", BUNDLED);
}

function setting(): string {
  const value = vscode.workspace.getConfiguration("sessionOutline").get("pythonPath");
  return typeof value === "string" ? value.trim() : "";
}

/** What to tell the user if the setting is no string. It then counts as empty. */
export function complaintAboutSetting(): string | undefined {
  if (typeof vscode.workspace.getConfiguration("sessionOutline").get("pythonPath") === "string") return undefined;
  return 'the setting sessionOutline.pythonPath is ignored. It must be the path of a Python, or "".';
}
