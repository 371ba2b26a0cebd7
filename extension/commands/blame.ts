// From a line to the prompt that wrote it: a command, and a hover at the end of the line.
import * as vscode from "vscode";
import type { Target } from "../shared/messages";
import type { AuthorInfo, Blamed } from "../shared/protocol";
import { cut, dateAndClock, inert, joined, PICKED_TITLE } from "../shared/words";
import type { Sidecar } from "../sidecar/sidecar";
import type { Sidebar } from "../views/sidebar";

const [SHOW_TURN, SHOW_DIFF] = ["sessionOutline.showTurn", "sessionOutline.showDiff"];

export async function whichPromptWrote(sidecar: Sidecar, sidebar: Sidebar): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") throw new Error("put the cursor on a line of a file first");
  const { author, troubles } = await blame(sidecar, editor.document, editor.selection.active.line);
  if (author) return sidebar.reveal(author.session, targetOf(author));
  const unread = troubles.length ? ` Not everything could be read: ${troubles.join("; ")}` : "";
  void vscode.window.showInformationMessage(inert(`No turn is known to have written this line.${unread}`));
}

export function registerBlameHover(sidecar: Sidecar): vscode.Disposable {
  const provideHover = async (document: vscode.TextDocument, at: vscode.Position, token: vscode.CancellationToken) => {
    const line = document.lineAt(at);
    if (!wantsHover(document) || line.isEmptyOrWhitespace || sidecar.health.state !== "running") return undefined;
    // Anywhere before the line's last character, the pointer is asking about the code.
    const end = new vscode.Range(line.range.end.translate(0, -1), line.range.end);
    if (!end.contains(at)) return undefined;
    const { author } = await blame(sidecar, document, at.line, token);
    return author ? new vscode.Hover(hoverText(author), end) : undefined;
  };
  return vscode.Disposable.from(
    vscode.languages.registerHoverProvider({ scheme: "file" }, { provideHover }),
    widenEndOfCursorLine(),
  );
}

function wantsHover(document: vscode.TextDocument): boolean {
  const setting = vscode.workspace.getConfiguration("sessionOutline", document).get("lineHover");
  return document.uri.scheme === "file" && setting !== false;
}

/** VS Code asks for no hover in the empty space after a line. A blank there gives the pointer a target. */
function widenEndOfCursorLine(): vscode.Disposable {
  const blank = vscode.window.createTextEditorDecorationType({
    after: { contentText: "\u00a0", width: "5ch" },
  });
  const moves = vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
    if (textEditor.document.uri.scheme !== "file") return;
    const { range, isEmptyOrWhitespace } = textEditor.document.lineAt(textEditor.selection.active);
    const wanted = wantsHover(textEditor.document) && !isEmptyOrWhitespace;
    textEditor.setDecorations(blank, wanted ? [new vscode.Range(range.end, range.end)] : []);
  });
  return vscode.Disposable.from(blank, moves);
}

function blame(
  sidecar: Sidecar,
  document: vscode.TextDocument,
  line: number,
  token?: vscode.CancellationToken,
): Promise<Blamed> {
  return sidecar.ask("blame", { path: document.uri.fsPath, text: document.getText(), line }, token);
}

function targetOf({ session, turn, call }: AuthorInfo): Target {
  return { session, turn, call, query: "" };
}

function hoverText(author: AuthorInfo): vscode.MarkdownString {
  const { session, turn, number, title, agent, time, prompt, said, file, notes } = author;
  const text = new vscode.MarkdownString();
  text.isTrusted = { enabledCommands: [SHOW_TURN, SHOW_DIFF] };
  text.appendMarkdown(`**${asText(prompt)}**\n\n`);
  text.appendMarkdown(
    asText(
      joined(
        `Prompt ${String(number)} of “${cut(title, PICKED_TITLE)}”`,
        agent,
        time !== null && dateAndClock(time),
        ...notes,
      ),
    ),
  );
  if (said) text.appendMarkdown(`\n\n> ${asText(said)}`);
  const links = [
    link("Show Turn", SHOW_TURN, targetOf(author)),
    file !== null && link("Show Diff", SHOW_DIFF, { session, turn, file }),
  ];
  return text.appendMarkdown(`\n\n${joined(...links)}`);
}

/** `appendText` would make its spaces unbreakable, and leave its addresses as links. */
function asText(line: string): string {
  return line.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

function link(label: string, command: string, argument: object): string {
  const query = encodeURIComponent(JSON.stringify([argument]))
    .replaceAll("(", "%28")
    .replaceAll(")", "%29");
  return `[${label}](command:${command}?${query})`;
}
