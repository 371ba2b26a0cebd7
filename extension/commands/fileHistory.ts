import * as vscode from "vscode";
import { reportFailure } from "../notices";
import { inert } from "../shared/words";
import type { Documents } from "../views/documents";
import type { Hit } from "../views/hits";
import type { Shell } from "../views/page";
import type { Sidebar } from "../views/sidebar";
import { showHit } from "./hitActions";
import { HitPick } from "./hitPick";

/** Long enough for the list to settle, and for a held arrow key to move on. */
const STEP_MS = 120;

/** Prompts That Changed This File. The list stays open, and the diff behind it follows the highlight. */
export async function showFileHistory({ sidecar, documents }: Shell, sidebar: Sidebar, given: unknown): Promise<void> {
  const path = await fileMeant(documents, given);
  const showDiff = ({ session, turn, file = 0 }: Hit) =>
    documents.openDiff({ session, turn, file }, { preserveFocus: true });
  const title = () => `Prompts That Changed ${inert(vscode.workspace.asRelativePath(path))}`;
  const choose = async (hit: Hit) => {
    await showDiff(hit);
    await showHit(sidebar, hit, { inBackground: true });
  };
  const hits = new HitPick(sidecar, { title, choose, staysOpen: true });
  const { pick } = hits;
  pick.placeholder = "Step through the changes. Enter also shows the turn, and Escape closes the list";

  let shown: Hit | undefined;
  let stepping: NodeJS.Timeout | undefined;
  pick.onDidChangeActive(([item]) => {
    clearTimeout(stepping);
    const hit = item?.hit;
    if (hit && hit !== shown) stepping = setTimeout(() => void reportFailure(() => showDiff((shown = hit))), STEP_MS);
  });
  pick.onDidHide(() => clearTimeout(stepping));
  pick.onDidChangeValue((query) => hits.search({ query, file: path }));
  hits.search({ query: "", file: path });
  pick.show();
}

/** The file on disk, also for one side of a diff: ours, or git's. */
async function fileMeant(documents: Documents, given: unknown): Promise<string> {
  const uri = given instanceof vscode.Uri ? given : vscode.window.activeTextEditor?.document.uri;
  if (uri?.scheme === "file" || uri?.scheme === "git") return uri.fsPath;
  const path = uri && (await documents.fileOf(uri));
  if (!path) throw new Error("open a file first");
  return path;
}
