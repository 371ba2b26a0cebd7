// What a turn changed: its files and its commits.
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import type { CommitInfo, FileInfo } from "../../extension/shared/protocol";
import { joined } from "../../extension/shared/words";
import { Action, ChangeCounts, Icon, Link } from "../controls";
import { command, post } from "../host/shell";
import { ScopeContext } from "./scope";

export function Files({ files }: { files: FileInfo[] }): JSX.Element | null {
  const { params, number } = useContext(ScopeContext);
  if (!files.length) return null;
  const total = (side: "added" | "removed") => files.reduce((sum, file) => sum + file[side], 0);
  return (
    <>
      <p class="review" title="Review this turn's changes">
        <Link act={() => command("reviewChanges", params.session, { key: params.turn, number })}>
          <ChangeCounts files={files.length} added={total("added")} removed={total("removed")} />
        </Link>
      </p>
      <ul class="files" aria-label="Changed files">
        {files.map((info) => (
          <ChangedFile key={info.file} {...info} />
        ))}
      </ul>
    </>
  );
}

function ChangedFile({ file, name, path, added, removed, notes, hasDiff }: FileInfo): JSX.Element {
  const { session, turn, reveal } = useContext(ScopeContext).params;
  const open = () => post({ type: "openFile", file: { session, turn, file } });
  const showDiff = () => post({ type: "openDiff", file: { session, turn, file, reveal } });
  return (
    <li>
      <button
        class="file"
        title={joined(hasDiff ? `Show this turn's change to ${path}` : `Open ${path}`, ...notes)}
        onClick={hasDiff ? showDiff : open}
      >
        <Icon name={hasDiff ? "diff" : "file"} />
        <bdi class="name">{name}</bdi>
        <bdi class="folder">{joined(...notes, path.slice(0, -name.length - 1))}</bdi>
        {added > 0 && <span class="added">+{added}</span>}
        {removed > 0 && <span class="removed">−{removed}</span>}
      </button>
      <Action icon="go-to-file" label={`Open ${name}`} act={open} />
    </li>
  );
}

export function Commit({ hash, subject }: CommitInfo): JSX.Element {
  return (
    <p class="sign commit">
      <Icon name="git-commit" />
      <bdi>
        <code>{hash}</code> {subject}
      </bdi>
    </p>
  );
}
