import * as vscode from "vscode";
import type { Locate, Wait } from "./shared/protocol";
import type { Sidecar } from "./sidecar/sidecar";

/**
 * Where the user is. VS Code names the active terminal and the active tab, but not which of them has the keyboard,
 * so that is judged by which was used last.
 */
export class Focus implements vscode.Disposable {
  private terminalAt = 0;
  private editorAt = 0;
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly sidecar: Sidecar) {
    const { window, TextEditorSelectionChangeKind: Kind } = vscode;
    let tab = window.tabGroups.activeTabGroup.activeTab;
    const tabsChanged = () => {
      if (tab === window.tabGroups.activeTabGroup.activeTab) return;
      tab = window.tabGroups.activeTabGroup.activeTab;
      this.follow(activeTab());
    };
    this.listeners = [
      window.onDidChangeActiveTerminal(async () => {
        this.terminalAt = Date.now();
        this.follow(await activeTerminal());
      }),
      window.tabGroups.onDidChangeTabs(tabsChanged),
      window.tabGroups.onDidChangeTabGroups(tabsChanged),
      window.onDidChangeTextEditorSelection(({ kind }) => {
        if (kind === Kind.Keyboard || kind === Kind.Mouse) this.editorAt = Date.now();
      }),
    ];
  }

  async isLookingAt({ session, actedAt }: Wait): Promise<boolean> {
    if (!vscode.window.state.focused) return false;
    // Typing a prompt is using the terminal too, though VS Code tells nothing of it.
    const inTerminal = Math.max(this.terminalAt, actedAt) >= this.editorAt;
    for (const place of [activeTab(), inTerminal ? await activeTerminal() : undefined]) {
      if (place && (await this.sidecar.ask("locate", place)) === session.id) return true;
    }
    return false;
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private follow(place?: Locate): void {
    if (place) this.sidecar.tell("locate", { ...place, follow: true });
  }
}

function activeTab(): Locate | undefined {
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  if (tab?.input instanceof vscode.TabInputWebview) return { tab: { viewType: tab.input.viewType, label: tab.label } };
  return undefined;
}

async function activeTerminal(): Promise<Locate | undefined> {
  const terminal = await processOf(vscode.window.activeTerminal);
  return terminal ? { terminal } : undefined;
}

/** A terminal that has no process of its own never says so. */
export function processOf(terminal?: vscode.Terminal): Promise<number | undefined> {
  return Promise.race([terminal?.processId, new Promise<undefined>((resolve) => setTimeout(resolve, 1000))]);
}
