import * as vscode from "vscode";
import type { Sidecar } from "../sidecar/sidecar";

const OF_THE_MACHINE = ["pythonPath", "locations"];

/**
 * Opens the page on which a setting takes effect. The machine's settings are on no page but the remote's or the user's.
 * All else goes to the workspace's, so that a previous path applies to this project alone.
 */
export async function openSettings(sidecar: Sidecar, given: unknown): Promise<void> {
  const named = OF_THE_MACHINE.find((name) => name === given);
  const setting = named ?? (sidecar.health.state === "failed" ? "pythonPath" : "");
  const query = `sessionOutline.${setting}`;
  await vscode.commands.executeCommand(`workbench.action.${pageFor(setting)}`, { query });
}

function pageFor(setting: string): string {
  if (!setting && vscode.workspace.workspaceFolders?.length) return "openWorkspaceSettings";
  return vscode.env.remoteName ? "openRemoteSettings" : "openGlobalSettings";
}
