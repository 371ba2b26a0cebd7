import * as vscode from "vscode";
import { reportFailure } from "../notices";
import type { HitInfo } from "../shared/protocol";
import { inert } from "../shared/words";
import type { Documents } from "../views/documents";
import type { Shell } from "../views/page";
import type { Sidebar } from "../views/sidebar";
import { hitPick } from "./searchPick";

/** Long enough for the list to settle, and for a held arrow key to move on. */
const STEP_MS = 120;

/** Prompts That Changed This File. The list stays open, and the diff behind it follows the highlight. */
export async function showFileHistory({ sidecar, documents }: Shell, sidebar: Sidebar, given: unknown): Promise<void> {
  const path = await fileMeant(documents, given);
  const showDiff = ({ session, turn, file = 0 }: HitInfo) =>
    documents.openDiff({ session, turn, file }, { preserveFocus: true });
  const name = () => `Prompts That Changed ${inert(vscode.workspace.asRelativePath(path))}`;
  const choose = async (hit: HitInfo, query: string) => {
    await showDiff(hit);
    await sidebar.reveal(hit.session, {
      session: hit.session,
      turn: hit.turn,
      query,
      inBackground: true,
    });
  };
  const { pick, search } = hitPick(sidecar, name, choose, { staysOpen: true });
  pick.placeholder = "Step through the changes. Enter also shows the turn, and Escape closes the list";

  let shown: HitInfo | undefined;
  let stepping: NodeJS.Timeout | undefined;
  pick.onDidChangeActive(([item]) => {
    clearTimeout(stepping);
    const hit = item?.hit;
    if (hit && hit !== shown) stepping = setTimeout(() => void reportFailure(() => showDiff((shown = hit))), STEP_MS);
  });
  pick.onDidHide(() => clearTimeout(stepping));
  pick.onDidChangeValue((query) => search({ query, file: path }));
  search({ query: "", file: path });
}

/** The file on disk, also for one side of a diff: ours, or git's. */
async function fileMeant(documents: Documents, given: unknown): Promise<string> {
  const uri = given instanceof vscode.Uri ? given : vscode.window.activeTextEditor?.document.uri;
  if (uri?.scheme === "file" || uri?.scheme === "git") return uri.fsPath;
  const path = uri && (await documents.fileOf(uri));
  if (!path) throw new Error("open a file first");
  return path;
}
