// What a turn changed: its files and its commits.
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import type { FileInfo } from "../../extension/shared/protocol";
import { Action, Icon } from "../controls";
import { post } from "../host/shell";
import { ScopeContext } from "./scope";

export function Files({ files }: { files: FileInfo[] }): JSX.Element | null {
  const { session, turn, reveal } = useContext(ScopeContext).params;
  if (!files.length) return null;
  return (
    <ul class="files" aria-label="Changed files">
      {files.map(({ name, path, added, removed }, file) => (
        <li key={path}>
          <button
            class="file"
            title={`Show this turn's change to ${path}`}
            onClick={() => post({ type: "openDiff", file: { session, turn, file, reveal } })}
          >
            <Icon name="diff" />
            <bdi class="name">{name}</bdi>
            <bdi class="folder">{path.slice(0, -name.length - 1)}</bdi>
            {added > 0 && <span class="added">+{added}</span>}
            {removed > 0 && <span class="removed">−{removed}</span>}
          </button>
          <Action
            icon="go-to-file"
            label={`Open ${name}`}
            act={() => post({ type: "openFile", file: { session, turn, file } })}
          />
        </li>
      ))}
    </ul>
  );
}
