import * as vscode from "vscode";
import type { TurnName } from "../shared/messages";
import type { ReviewedFile } from "../shared/protocol";
import { counted, cut, inert, joined, promptName } from "../shared/words";
import { offerToReveal } from "../views/documents";
import type { Shell } from "../views/page";

const TAB_TITLE = 30;

/** A session's net changes, or a turn's, in VS Code's multi-file diff. */
export async function reviewChanges(shell: Shell, session: string, turn?: TurnName, reveal = false): Promise<void> {
  const { sidecar, documents } = shell;
  const progress = { location: vscode.ProgressLocation.Window, title: "Working out the changes" };
  const { title, files, unrecordedCommands } = await vscode.window.withProgress(progress, () =>
    sidecar.ask("review", { session, turn: turn?.key }),
  );
  const commands = unrecordedCommands > 0 && counted(unrecordedCommands, "command");
  if (!files.length) {
    void vscode.window.showInformationMessage(
      commands
        ? `No change is recorded, but ${commands} may have changed files.`
        : `${turn ? "This turn" : "This session"} has changed no file.`,
    );
    return;
  }

  const resources = files.map((reviewed) => {
    const { info, created, deleted } = reviewed;
    // VS Code heads each diff with the file's name and then its folder, and offers no other place for a remark.
    const folder = joined(
      info.path.slice(0, -info.name.length - 1),
      ...remarksOn(reviewed).map((words) => words.replaceAll("/", "∕")),
    );
    const [before, after] = documents.sides(`${folder && `${folder}/`}${info.name}`, {
      session,
      turn: turn?.key,
      file: info.file,
      reveal,
    });
    return [after, created ? undefined : before, deleted ? undefined : after];
  });
  const since = files.filter((file) => file.changedSince).length;
  const name = joined(
    turn && promptName(turn.number),
    cut(title, TAB_TITLE),
    since > 0 && `${counted(since, "file")} changed since`,
    commands && `${commands} may have changed more`,
  );
  await vscode.commands.executeCommand("vscode.changes", inert(name), resources);

  const hidden = files.filter((file) => file.hidesChange).map(({ info }) => info.name);
  if (hidden.length && !reveal) offerToReveal(hidden, () => reviewChanges(shell, session, turn, true));
}

function remarksOn({ info, changedSince, alsoTouchedBy }: ReviewedFile): string[] {
  const remarks = alsoTouchedBy.map((title) => `also edited by “${cut(title, TAB_TITLE)}”`);
  return [...(changedSince ? ["changed on disk since"] : []), ...remarks, ...info.notes];
}
