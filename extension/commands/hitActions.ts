// What can be done with a hit: showing it, and using its prompt again.
import * as vscode from "vscode";
import type { Sidecar } from "../sidecar/sidecar";
import { openInput } from "../views/history";
import { type Hit, targetOf } from "../views/hits";
import type { Sidebar } from "../views/sidebar";

const PASTE = { start: "\x1b[200~", end: "\x1b[201~" };

export function showHit(sidebar: Sidebar, hit: Hit, { inBackground = false } = {}): Promise<void> {
  if (hit.input) return openInput(hit.input, { preserveFocus: inBackground });
  return sidebar.reveal(hit.session, { ...targetOf(hit), inBackground });
}

export async function copyPrompt(sidecar: Sidecar, hit: Hit): Promise<void> {
  await vscode.env.clipboard.writeText(await promptOf(sidecar, hit, { forTerminal: false }));
}

/** It is left for the user to submit. */
export async function insertPrompt(sidecar: Sidecar, hit: Hit): Promise<void> {
  const terminal = vscode.window.activeTerminal;
  if (!terminal) throw new Error("open a terminal first");
  const [prompt, process] = await Promise.all([promptOf(sidecar, hit, { forTerminal: true }), terminal.processId]);
  // An agent would cut a long run of keys into several pastes. Some shells would show the marks as text.
  const holdsAgent = process !== undefined && (await sidecar.ask("locate", { terminal: process })) !== null;
  terminal.sendText(holdsAgent ? `${PASTE.start}${prompt}${PASTE.end}` : prompt, false);
  terminal.show();
}

async function promptOf(
  sidecar: Sidecar,
  { session, turn, input }: Hit,
  form: { forTerminal: boolean },
): Promise<string> {
  const prompt = await sidecar.ask("foundPrompt", { session, turn, input, ...form });
  if (!prompt) throw new Error("that turn has no prompt");
  return prompt;
}
