import { delimiter } from "node:path";
import * as vscode from "vscode";
import type { Resume, Route } from "../shared/protocol";
import { inert } from "../shared/words";
import { type Machine, onPath } from "../sidecar/programs";
import { thisMachine } from "../sidecar/python";
import type { Sidecar } from "../sidecar/sidecar";
import type { Terminals } from "../terminals";
import type { Sidebar } from "../views/sidebar";

/** The ways back to an agent. */
export class Routes {
  /** The sessions for which a way is being found. A second click meanwhile must not start a second agent. */
  private readonly underWay = new Set<string>();

  constructor(
    private readonly sidecar: Sidecar,
    private readonly sidebar: Sidebar,
    private readonly terminals: Terminals,
  ) {}

  goTo(session: string): Promise<void> {
    return this.follow(session, (route) => this.explain(session, route));
  }

  resume(session: string): Promise<void> {
    return this.follow(session, (route) => {
      if (route.running) return this.explain(session, route);
      if (!route.resume) throw new Error("there is no command that resumes this session");
      return this.start(session, route.resume);
    });
  }

  private async follow(session: string, otherwise: (route: Route) => Promise<void>): Promise<void> {
    if (this.underWay.has(session)) return;
    this.underWay.add(session);
    try {
      const route = await this.sidecar.ask("route", { session });
      const { processes, panel, attach } = route;
      const terminal = (await this.terminals.withProcess(processes)) ?? (await this.terminals.openedFor(session));
      if (terminal) terminal.show();
      else if (attach) await this.start(session, attach);
      else if (panel && vscode.extensions.getExtension(panel.extension)) {
        // `env.openExternal` would hand the link to the system, which a browser's editor never gets back.
        const link = vscode.Uri.parse(`${vscode.env.uriScheme}://${panel.extension}${panel.link}`);
        await vscode.commands.executeCommand("vscode.open", link);
      } else await otherwise(route);
    } finally {
      this.underWay.delete(session);
    }
  }

  private async explain(session: string, route: Route): Promise<void> {
    await this.sidebar.follow(session);
    const buttons = route.resume ? ["Resume in Terminal"] : [];
    void vscode.window.showInformationMessage(whereabouts(route), ...buttons).then((chosen) => {
      if (chosen) void vscode.commands.executeCommand("sessionOutline.resume", session);
    });
  }

  private async start(session: string, launch: Resume): Promise<void> {
    const [name = "", ...shellArgs] = launch.command;
    if (!vscode.workspace.isTrusted) throw new Error("trust this workspace to start an agent in it");
    const [shellPath] = onPath(asTerminalsSeeIt(thisMachine()), name);
    if (!shellPath) throw new Error(`${name} is not on PATH. To resume, run: ${launch.command.join(" ")}`);
    const cwd = launch.cwd ?? (await chooseFolder(launch));
    if (cwd) await this.terminals.open(session, { name, shellPath, shellArgs, cwd, env: launch.env });
  }
}

/** With the folders that the settings put on a terminal's PATH. */
function asTerminalsSeeIt(machine: Machine): Machine {
  const system = { win32: "windows", darwin: "osx" }[machine.platform as string] ?? "linux";
  const set = vscode.workspace.getConfiguration("terminal.integrated.env").get<Record<string, string | null>>(system);
  const isPath = (name: string) => (machine.platform === "win32" ? name.toUpperCase() : name) === "PATH";
  const path = Object.entries(set ?? {}).find(([name]) => isPath(name))?.[1];
  const added = path?.replace(/\$\{env:(\w+)\}/g, (_, name: string) => machine.env[name] ?? "");
  return { ...machine, env: { PATH: [added, machine.env.PATH].filter(Boolean).join(delimiter) } };
}

function whereabouts({ running, processes }: Route): string {
  if (!running) return "This session is not known to be running.";
  return processes.length
    ? "This session runs outside this window."
    : "This session is running, but its agent does not record where.";
}

async function chooseFolder({ recorded, choices }: Resume): Promise<string | undefined> {
  if (!choices.length) throw new Error(`the session's folder, ${recorded}, cannot be opened on this machine`);
  const items = choices.map((folder) => ({ label: inert(folder), folder }));
  const placeHolder = `The session was in ${recorded}. Choose the folder in which it goes on`;
  return (await vscode.window.showQuickPick(items, { title: "Resume in Terminal", placeHolder }))?.folder;
}
