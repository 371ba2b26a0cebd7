import * as vscode from "vscode";
import { inert } from "./shared/words";

/** Run what the user asked for, and tell them if it fails. */
export async function reportFailure(act: () => unknown): Promise<void> {
  try {
    await act();
  } catch (error) {
    void showFailure(messageOf(error), { "Show Logs": "showLogs" });
  }
}

/** `buttons` are commands of ours, by label. */
export async function showFailure(reason: string, buttons: Record<string, string>): Promise<void> {
  const choice = await vscode.window.showErrorMessage(`Session Outline: ${inert(reason)}`, ...Object.keys(buttons));
  const command = choice && buttons[choice];
  if (command) await vscode.commands.executeCommand(`sessionOutline.${command}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
