import * as vscode from "vscode";
import type { Options } from "../shared/protocol";

/** The settings as the user wrote them. The sidecar checks them. */
export function settingsOfSidecar(): Options {
  const settings = vscode.workspace.getConfiguration("sessionOutline", null);
  return {
    sources: settings.get("sources"),
    locations: settings.get("locations"),
    previousPaths: settings.get("previousPaths"),
    folderPreviousPaths: folderPreviousPaths(),
    trusted: vscode.workspace.isTrusted,
  };
}

/** In a window on one folder, that folder's settings are the workspace's. */
function folderPreviousPaths(): Record<string, string[]> {
  const found: Record<string, string[]> = {};
  for (const { uri } of vscode.workspace.workspaceFile ? (vscode.workspace.workspaceFolders ?? []) : []) {
    const own = vscode.workspace.getConfiguration("sessionOutline", uri).inspect<string[]>("previousPaths");
    if (own?.workspaceFolderValue !== undefined) found[uri.fsPath] = own.workspaceFolderValue;
  }
  return found;
}
