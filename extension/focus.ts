import * as vscode from "vscode";
import type { Act, Locate } from "./shared/protocol";
import type { Sidecar } from "./sidecar/sidecar";
import type { Terminals } from "./terminals";

/** VS Code does not say whether the panel shows, or which of its tabs. So a terminal there is only ever `probably` seen. */
export type Sight = "surely" | "probably" | "not";

/**
 * Where the user is. VS Code names the active terminal and the active tab, but not which of them has the keyboard,
 * so that is judged by which was used last.
 */
export class Focus implements vscode.Disposable {
  private readonly looked = new vscode.EventEmitter<string>();
  /** The user has turned to the terminal or the tab of a session. */
  readonly onDidLookAt = this.looked.event;
  private terminalAt = 0;
  private editorAt = 0;
  private promptedAt = 0;
  /** The editor area when the terminal was last used. Hiding the panel changes its size. */
  private layout: string | undefined;
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly sidecar: Sidecar,
    private readonly terminals: Terminals,
  ) {
    const { window, TextEditorSelectionChangeKind: Kind } = vscode;
    let tab = window.tabGroups.activeTabGroup.activeTab;
    let wasFocused = window.state.focused;
    const tabsChanged = () => {
      if (tab === window.tabGroups.activeTabGroup.activeTab) return;
      tab = window.tabGroups.activeTabGroup.activeTab;
      if (tab?.input instanceof vscode.TabInputTerminal) return quietly(this.enterTerminal());
      // An agent opens a diff by itself, to ask about an edit.
      if (!(tab?.input instanceof vscode.TabInputTextDiff)) this.editorAt = Date.now();
      quietly(this.follow(activeTab()));
    };
    this.listeners = [
      window.onDidChangeActiveTerminal(() => quietly(this.enterTerminal())),
      window.tabGroups.onDidChangeTabs(tabsChanged),
      window.tabGroups.onDidChangeTabGroups(tabsChanged),
      window.onDidChangeTextEditorSelection(({ kind }) => {
        if (kind === Kind.Keyboard || kind === Kind.Mouse) this.editorAt = Date.now();
      }),
      window.onDidChangeWindowState(({ focused }) => {
        if (focused && !wasFocused) quietly(this.cameBack());
        wasFocused = focused;
      }),
      sidecar.on("attention", ({ acted }) => quietly(this.notePrompt(acted))),
    ];
  }

  async sightOf({ session, actedAt }: { session: { id: string }; actedAt: number }): Promise<Sight> {
    if (!vscode.window.state.focused) return "not";
    if (await this.holds(activeTab(), session.id)) return "surely";
    if (!(await this.holds(await this.terminals.active(), session.id))) return "not";
    const tab = tabOfActiveTerminal();
    if (tab?.isActive && tab.group.isActive) return "surely";
    // Typing a prompt is using the terminal too, though VS Code tells nothing of it.
    if (tab?.isActive === false || Math.max(this.terminalAt, actedAt) < this.editorAt) return "not";
    return this.layout === (await editorLayout()) ? "probably" : "not";
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private async holds(place: Locate | undefined, session: string): Promise<boolean> {
    return place !== undefined && (await this.sidecar.ask("locate", place)) === session;
  }

  private async enterTerminal(): Promise<void> {
    this.terminalAt = Date.now();
    const terminal = await this.terminals.active();
    this.layout = await editorLayout();
    await this.follow(terminal);
  }

  private async cameBack(): Promise<void> {
    for (const place of [activeTab(), await this.terminals.active()]) {
      const id = place && (await this.sidecar.ask("locate", place));
      if (id && (await this.sightOf({ session: { id }, actedAt: this.promptedAt })) !== "not") this.looked.fire(id);
    }
  }

  private async notePrompt(acted?: Act): Promise<void> {
    if (!acted || acted.at <= this.promptedAt) return;
    this.promptedAt = acted.at;
    const layout = await editorLayout();
    if (await this.holds(await this.terminals.active(), acted.session)) this.layout = layout;
  }

  private async follow(place?: Locate): Promise<void> {
    if (!place || this.sidecar.health.state !== "running") return;
    const session = await this.sidecar.ask("locate", { ...place, follow: true });
    if (session) this.looked.fire(session);
  }
}

/** The user has asked for nothing here, and a sidecar that is down has a message of its own. */
function quietly(work: Promise<void>): void {
  work.catch(() => undefined);
}

function activeTab(): Locate | undefined {
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  if (tab?.input instanceof vscode.TabInputWebview) return { tab: { viewType: tab.input.viewType, label: tab.label } };
  return undefined;
}

/** Where it is in the editor area. A tab tells no more of its terminal than the name. */
function tabOfActiveTerminal(): vscode.Tab | undefined {
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(
      ({ input, label }) => input instanceof vscode.TabInputTerminal && label === vscode.window.activeTerminal?.name,
    );
  return tabs.find((tab) => tab.isActive) ?? tabs[0];
}

async function editorLayout(): Promise<string> {
  return JSON.stringify(await vscode.commands.executeCommand("vscode.getEditorLayout"));
}
