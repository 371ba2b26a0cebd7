// How the groups and rows of the Sessions view look.
import * as vscode from "vscode";
import type { BoardGroup, BoardRow, Preview } from "../shared/protocol";
import { counted, cut, dateAndClock, inert, joined, status } from "../shared/words";

/** A tree cuts a row from its end. At the usual width, a longer title would leave nothing of what follows it. */
const TITLE = { running: 22, other: 28 };

export function groupItem({ id, label, description }: BoardGroup, isClosed: boolean, unread: number): vscode.TreeItem {
  const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(label, isClosed ? Collapsed : Expanded);
  return Object.assign(item, { id, description: joined(description, unread > 0 && `${String(unread)} unread`) });
}

export function moreItem({ id, more }: BoardGroup): vscode.TreeItem {
  return Object.assign(new vscode.TreeItem("Show More"), {
    id: `more ${id}`,
    description: counted(more, "session"),
    iconPath: new vscode.ThemeIcon("ellipsis"),
    command: { title: "Show More", command: "sessionOutline.showMore", arguments: [id] },
  });
}

export function rowItem(row: BoardRow, isUnread: boolean): vscode.TreeItem {
  const { session, description, resumable } = row;
  const isAtWork = row.asks || session.status === "working";
  const label = inert(cut(session.title, isAtWork ? TITLE.running : TITLE.other));
  return Object.assign(new vscode.TreeItem(label), {
    id: `session ${session.id}`,
    description: inert(description),
    iconPath: iconOf(row, isUnread),
    contextValue: joined("session", resumable && "resumable", session.status),
    accessibilityInformation: { label: joined(session.title, isUnread && "unread", session.status, description) },
    command: { title: "Show Session", command: "sessionOutline.showSession", arguments: [session.id] },
  });
}

function iconOf({ session, asks, expiring }: BoardRow, isUnread: boolean): vscode.ThemeIcon {
  const icon = (name: string, colour: string) => new vscode.ThemeIcon(name, new vscode.ThemeColor(colour));
  if (asks) return icon("bell-dot", "list.warningForeground");
  if (session.status === "working") return new vscode.ThemeIcon("pulse");
  if (isUnread) return icon("circle-filled", "notificationsInfoIcon.foreground");
  if (expiring) return icon("warning", "list.warningForeground");
  return new vscode.ThemeIcon(session.status === "idle" || session.status === "waiting" ? "circle-outline" : "history");
}

/** As plain text, in which nothing can be a link or an image. */
export function tooltipOf({ session, description }: BoardRow, preview?: Preview): string {
  const lines = [
    session.title,
    description,
    preview?.first && `First prompt: ${preview.first}`,
    preview && preview.last !== preview.first && `Last prompt: ${preview.last}`,
    preview?.answer && `Answer: ${preview.answer}`,
    joined(session.agent, session.branch, session.place, session.scripted && "scripted", status(session)),
    joined(preview && counted(preview.prompts, "prompt"), `last active ${dateAndClock(session.lastActive)}`),
  ];
  return inert(lines.filter(Boolean).join("\n"));
}
