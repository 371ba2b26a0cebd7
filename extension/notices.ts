import * as vscode from "vscode";
import { remediesFor } from "./shared/messages";
import { inert } from "./shared/words";

let outage: Outage | undefined;

/** Run what the user asked for, and tell them if it fails. */
export async function reportFailure(act: () => unknown): Promise<void> {
  try {
    await act();
  } catch (error) {
    void showFailure(messageOf(error), { "Show Logs": "showLogs" });
  }
}

/** `buttons` are commands of ours, by label. */
export async function showFailure(reason: string, buttons: Record<string, string>, ...given: unknown[]): Promise<void> {
  // By its words, because the editor wraps an error that passes through it, as when a document is opened.
  if (outage && reason.includes(outage.message)) return outage.show();
  const choice = await vscode.window.showErrorMessage(`Session Outline: ${inert(reason)}`, ...Object.keys(buttons));
  const command = choice && buttons[choice];
  if (command) await vscode.commands.executeCommand(`sessionOutline.${command}`, ...given);
}

/** Why the sidecar is down. However many things fail of it, it has one notification, until it is disposed of. */
export class Outage extends Error implements vscode.Disposable {
  private close: (() => void) | undefined;

  /** Shows it, as the one that now holds. */
  static begin(reason: string): Outage {
    outage = new Outage(reason);
    outage.show();
    return outage;
  }

  /** As a progress notification, which is the only kind that an extension can take back. Links stand for buttons. */
  show(): void {
    if (this.close) return;
    const remedies = Object.entries(remediesFor(this.message));
    const links = remedies.map(([command, label]) => `[${label}](command:sessionOutline.${command})`);
    const title = `Session Outline: ${inert(this.message)} ${links.join(" · ")}`;
    const closed = new Promise<void>((resolve) => (this.close = resolve));
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    void vscode.window.withProgress(options, (progress, dismissal) => {
      progress.report({ increment: 100 }); // Or the bar would keep moving.
      dismissal.onCancellationRequested(() => this.hide());
      return closed;
    });
  }

  dispose(): void {
    if (outage === this) outage = undefined;
    this.hide();
  }

  private hide(): void {
    this.close?.();
    this.close = undefined;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
