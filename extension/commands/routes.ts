import { stat } from "node:fs/promises";
import * as vscode from "vscode";
import { processOf } from "../focus";
import { onPath } from "../sidecar/programs";
import { thisMachine } from "../sidecar/python";
import type { Sidebar } from "../views/sidebar";
import type { Sidecar } from "../sidecar/sidecar";

export async function goToSession(sidecar: Sidecar, sidebar: Sidebar, session: string): Promise<void> {
  const { running, processes, panel, resume } = await sidecar.ask("route", { session });
  const terminals = vscode.window.terminals;
  const shells = await Promise.all(terminals.map(processOf));
  const terminal = terminals[shells.findIndex((shell) => shell !== undefined && processes.includes(shell))];
  if (terminal) return terminal.show();
  if (panel && vscode.extensions.getExtension(panel.extension)) {
    // `env.openExternal` would hand the link to the system, which a browser's editor never gets back.
    const link = vscode.Uri.parse(`${vscode.env.uriScheme}://${panel.extension}${panel.link}`);
    await vscode.commands.executeCommand("vscode.open", link);
    return;
  }
  await sidebar.reveal(session);
  const message = running ? "This session runs outside this window." : "This session is not known to be running.";
  void vscode.window.showInformationMessage(message, ...(resume ? ["Resume in Terminal"] : [])).then((chosen) => {
    if (chosen) void vscode.commands.executeCommand("sessionOutline.resume", session);
  });
}

/** The agent is the terminal's own process, so that no shell ever reads the id or the directory. */
export async function resumeInTerminal(sidecar: Sidecar, sidebar: Sidebar, session: string): Promise<void> {
  const { running, resume } = await sidecar.ask("route", { session });
  if (running) return goToSession(sidecar, sidebar, session);
  const [name, ...shellArgs] = resume?.command ?? [];
  if (!resume || !name) throw new Error("there is no command that resumes this session");
  if (!vscode.workspace.isTrusted) throw new Error("trust this workspace to start an agent in it");
  const [shellPath] = onPath(thisMachine(), name);
  if (!shellPath) throw new Error(`${name} is not on PATH. To resume, run: ${resume.command.join(" ")}`);
  const folder = await stat(resume.cwd).catch(() => undefined);
  if (!folder?.isDirectory()) throw new Error("the session's directory is not on this machine");
  // Transient, or VS Code would resume the session again whenever the window is reopened.
  vscode.window.createTerminal({ name, shellPath, shellArgs, cwd: resume.cwd, isTransient: true }).show();
}
