import * as vscode from "vscode";
import type { Focus } from "./focus";
import { reportFailure } from "./notices";
import type { Attention, Wait } from "./shared/protocol";
import type { Sidebar } from "./views/sidebar";
import type { Sidecar } from "./sidecar/sidecar";
import { counted, cut, inert, status } from "./shared/words";

/** Says that a session waits for the user: a badge, a status-bar item and a notification. */
export function watchAttention(sidecar: Sidecar, sidebar: Sidebar, focus: Focus): vscode.Disposable {
  // A webview view can have a badge only once it has been opened. A tree view can at once, even one that never shows.
  const empty = { getChildren: () => [], getTreeItem: (item: vscode.TreeItem) => item };
  const badged = vscode.window.createTreeView("sessionOutline.badge", { treeDataProvider: empty });
  const item = vscode.window.createStatusBarItem("sessionOutline.waiting", vscode.StatusBarAlignment.Left);
  item.name = "Waiting Agent Sessions";
  item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");

  const draw = (waiting: Attention["waiting"]) => {
    const longest = waiting[0];
    const tooltip = `${counted(waiting.length, "session")} waiting for you`;
    badged.badge = waiting.length ? { value: waiting.length, tooltip } : undefined;
    if (!longest) return item.hide();
    item.text = `$(bell-dot) ${waiting.length > 1 ? tooltip : `Waiting: ${inert(cut(longest.title, 30))}`}`;
    item.tooltip = waiting.map((session) => inert(`${session.title}: ${status(session)}`)).join("\n");
    item.command = { title: "Go to Session", command: "sessionOutline.goToSession", arguments: [longest.id] };
    item.show();
  };

  const notify = async (wait: Wait) => {
    const { id, title, agent, waitingFor = "" } = wait.session;
    const wanted = vscode.workspace.getConfiguration("sessionOutline").get<boolean>("notifyWhenWaiting", true);
    if (!wanted || (await focus.isLookingAt(wait))) return;
    const message = inert(`${agent} is waiting in “${title}”: ${waitingFor}`);
    const choice = await vscode.window.showInformationMessage(message, "Go to Session", "Show Outline");
    if (choice === "Go to Session") await vscode.commands.executeCommand("sessionOutline.goToSession", id);
    else if (choice) await sidebar.reveal(id);
  };

  return vscode.Disposable.from(
    badged,
    item,
    sidecar.on("attention", ({ waiting }) => draw(waiting)),
    sidecar.on("wait", (wait) => void reportFailure(() => notify(wait))),
    sidecar.onHealth(({ state }) => state === "running" || draw([])),
  );
}
