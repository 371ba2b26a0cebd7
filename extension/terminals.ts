import * as vscode from "vscode";
import type { Locate } from "./shared/protocol";
import type { Sidecar } from "./sidecar/sidecar";

const OPENED = "openedTerminals";
/** By then, each terminal that outlived a reload is back. */
const RESTORED_MS = 30_000;

/** The window's terminals, and the session for which we opened each. Some agents have no registry to tell that. */
export class Terminals implements vscode.Disposable {
  private readonly listeners: vscode.Disposable;
  private readonly pruning = setTimeout(() => void this.forgetClosed(), RESTORED_MS);

  constructor(
    private readonly sidecar: Sidecar,
    private readonly storage: vscode.Memento,
  ) {
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidOpenTerminal(() => this.tellSidecar()),
      vscode.window.onDidCloseTerminal((terminal) => this.closed(terminal)),
      sidecar.onHealth(() => this.tellSidecar()),
    );
  }

  /** The program is the terminal's own process, so that no shell ever reads its arguments or its directory. */
  async open(session: string, options: vscode.TerminalOptions): Promise<void> {
    const terminal = vscode.window.createTerminal(options);
    terminal.show();
    const process = await terminal.processId;
    if (process) await this.storage.update(OPENED, { ...this.opened, [process]: session });
  }

  /** The terminal whose process comes first among these. */
  async withProcess(processes: number[]): Promise<vscode.Terminal | undefined> {
    const byProcess = await this.byProcess();
    return processes.map((process) => byProcess.get(process)).find(Boolean);
  }

  /** The one that we opened for a session, unless its agent has moved on to another. */
  async openedFor(session: string): Promise<vscode.Terminal | undefined> {
    for (const [terminal, found] of await this.byProcess()) {
      if (this.opened[terminal] !== session || found.exitStatus) continue;
      if ((await this.sidecar.ask("locate", { terminal, opened: session })) === session) return found;
    }
    return undefined;
  }

  async active(): Promise<Locate | undefined> {
    const terminal = await processOf(vscode.window.activeTerminal);
    return terminal ? { terminal, opened: this.opened[terminal] } : undefined;
  }

  dispose(): void {
    clearTimeout(this.pruning);
    this.listeners.dispose();
  }

  /** Sessions by process id, which a terminal keeps when the window is reloaded. */
  private get opened(): Partial<Record<number, string>> {
    return this.storage.get(OPENED, {});
  }

  private async closed(terminal: vscode.Terminal): Promise<void> {
    const process = await processOf(terminal);
    if (process && this.opened[process] && terminal.exitStatus?.reason !== vscode.TerminalExitReason.Shutdown) {
      await this.storage.update(OPENED, { ...this.opened, [process]: undefined });
    }
    await this.tellSidecar();
  }

  /** The system gives the id of a process that has ended to another. */
  private async forgetClosed(): Promise<void> {
    const known = Object.keys(this.opened).map(Number);
    const open = await this.byProcess();
    const gone = known.filter((process) => !open.has(process)).map((process) => [process, undefined]);
    if (gone.length) await this.storage.update(OPENED, { ...this.opened, ...Object.fromEntries(gone) });
  }

  private async tellSidecar(): Promise<void> {
    const processes = [...(await this.byProcess()).keys()];
    this.sidecar.tell("terminals", { processes });
  }

  private async byProcess(): Promise<Map<number, vscode.Terminal>> {
    const found = new Map<number, vscode.Terminal>();
    await Promise.all(
      vscode.window.terminals.map(async (terminal) => {
        const process = await processOf(terminal);
        if (process) found.set(process, terminal);
      }),
    );
    return found;
  }
}

/** A terminal that has no process of its own never says so. */
function processOf(terminal?: vscode.Terminal): Promise<number | undefined> {
  return Promise.race([terminal?.processId, new Promise<undefined>((resolve) => setTimeout(resolve, 1000))]);
}
