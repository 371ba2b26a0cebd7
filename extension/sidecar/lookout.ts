import * as vscode from "vscode";
import { findPython } from "./python";

const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 300_000;
const NO_LOG = { info: () => undefined };

/** Calls `found` once a Python has been installed. It looks less and less often, and whenever the user comes back. */
export function lookOutForPython(extension: string, found: () => void): vscode.Disposable {
  let pause = FIRST_PAUSE_MS;
  let state: "waiting" | "looking" | "ended" = "waiting";
  let timer = setTimeout(look, pause);

  function look(): void {
    if (state !== "waiting") return;
    state = "looking";
    clearTimeout(timer);
    findPython(extension, NO_LOG).then(
      () => {
        if (state !== "ended") found();
      },
      () => {
        if (state === "ended") return;
        state = "waiting";
        pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS);
        timer = setTimeout(look, pause);
      },
    );
  }

  const returns = vscode.window.onDidChangeWindowState(({ focused }) => {
    if (focused) look();
  });
  return new vscode.Disposable(() => {
    state = "ended";
    clearTimeout(timer);
    returns.dispose();
  });
}
