import * as vscode from "vscode";
import type { Documents } from "../views/documents";

const PERIODS = [
  { label: "Last 7 Days", since: "7d" },
  { label: "Today", since: "today" },
  { label: "Last 30 Days", since: "30d" },
  { label: "All Time", since: undefined },
];

export async function showUsage(documents: Documents): Promise<void> {
  const items = [false, true].flatMap((all) =>
    PERIODS.map((period) => ({ ...period, all, description: all ? "all projects" : "this workspace" })),
  );
  const chosen = await vscode.window.showQuickPick(items, { title: "Show Usage", matchOnDescription: true });
  if (chosen) await documents.openUsage(`Usage, ${chosen.label.toLowerCase()}, ${chosen.description}`, chosen);
}
