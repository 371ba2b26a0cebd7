import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { isSuppliedByWorkspace, type Machine, onPath, pythonCandidates } from "./programs";

/** No environment variables and no site packages, so that nothing of a project's can shadow the bundle. */
export const ISOLATED = ["-I", "-S", "-X", "utf8"];
const PROBE = "import sys; print(sys.version_info[0] * 100 + sys.version_info[1]); print(sys.executable)";
const OLDEST = 311;

/** The interpreter's own path, past any launcher or shim. Throws a message for the user. */
export async function findPython(cwd: string, log: vscode.LogOutputChannel): Promise<string> {
  const machine = thisMachine();
  const setting = vscode.workspace.getConfiguration("sessionOutline").get("pythonPath", "").trim();
  const chosen = setting.replace(/^~(?=[\\/])/, machine.home);
  const candidates = setting
    ? (isAbsolute(chosen) ? [chosen] : onPath(machine, chosen)).map((file) => ({ file, how: "from the setting" }))
    : pythonCandidates(machine);
  let tooOld = "";
  for (const { file, how } of candidates) {
    const found = await probe(file, cwd);
    const version = found && `${String(Math.floor(found.version / 100))}.${String(found.version % 100)}`;
    if (!found) log.info(`Python: ${file} (${how}) does not run`);
    else if (found.version < OLDEST) log.info(`Python: ${(tooOld = `${file} is ${version ?? ""}`)} (${how}), too old`);
    else if (!setting && isSuppliedByWorkspace(machine, found.file)) log.info(`Python: ${file} is the workspace's`);
    else {
      log.info(`Python: using ${found.file}, version ${version ?? ""} (${how})`);
      return found.file;
    }
  }
  const problem = tooOld || (setting ? `${setting} does not run` : "none was found");
  const remedy = setting ? "Correct or clear" : "Install it from python.org, or give its path in";
  throw new Error(`Python 3.11 or newer is needed, but ${problem}. ${remedy} the setting sessionOutline.pythonPath.`);
}

async function probe(file: string, cwd: string): Promise<{ version: number; file: string } | undefined> {
  try {
    const options = { cwd, timeout: 10_000, windowsHide: true };
    const { stdout } = await promisify(execFile)(file, [...ISOLATED, "-c", PROBE], options);
    const [version, own] = stdout.trim().split(/\r?\n/);
    return own && Number(version) ? { version: Number(version), file: own } : undefined;
  } catch {
    return undefined;
  }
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
