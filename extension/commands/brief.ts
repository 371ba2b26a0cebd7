import * as vscode from "vscode";
import type { BriefParams } from "../shared/protocol";
import type { Sidecar } from "../sidecar/sidecar";

const PERIODS = [
  { label: "Since Yesterday", since: "yesterday" },
  { label: "Today", since: "today" },
  { label: "Last 7 Days", since: "7d" },
];

export async function copyBrief(sidecar: Sidecar, about: BriefParams): Promise<void> {
  const progress = { location: vscode.ProgressLocation.Window, title: "Writing a brief" };
  const brief = await vscode.window.withProgress(progress, () => sidecar.ask("brief", about));
  await vscode.env.clipboard.writeText(brief);
  void vscode.window.showInformationMessage(`Copied a brief of ${brief.length.toLocaleString("en")} characters.`);
}

export async function copyBriefOfPeriod(sidecar: Sidecar): Promise<void> {
  const chosen = await vscode.window.showQuickPick(PERIODS, { title: "Copy Brief of Recent Sessions" });
  if (chosen) await copyBrief(sidecar, { since: chosen.since });
}
