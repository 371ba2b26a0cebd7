import type { ComponentChildren, JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import type { TextPart } from "../extension/shared/messages";
import type { ChangeCount } from "../extension/shared/protocol";
import { counted } from "../extension/shared/words";
import { FoldsContext } from "./folds";
import { post } from "./host/shell";

export const COPIED_MS = 1200;

export function Icon({ name }: { name: string }): JSX.Element {
  return <i class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function Twisty({ open }: { open: boolean }): JSX.Element {
  return <Icon name={open ? "chevron-down twisty" : "chevron-right twisty"} />;
}

export function ChangeCounts({ files, added, removed }: ChangeCount): JSX.Element {
  return (
    <>
      {counted(files, "file")}
      {added > 0 && <span class="added"> +{added}</span>}
      {removed > 0 && <span class="removed"> −{removed}</span>}
    </>
  );
}

export function Link({ act, children }: { act: () => void; children: ComponentChildren }): JSX.Element {
  return (
    <button class="link" onClick={act}>
      {children}
    </button>
  );
}

export function Action({ icon, label, act }: { icon: string; label: string; act: () => void }): JSX.Element {
  return (
    <button class="action" title={label} aria-label={label} onClick={act}>
      <Icon name={icon} />
    </button>
  );
}

export function Copy({ icon, label, part }: { icon: string; label: string; part: TextPart }): JSX.Element {
  const [copied, setCopied] = useState(false);
  const copy = () => {
    post({ type: "copy", part });
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  };
  return <Action icon={copied ? "check" : icon} label={label} act={copy} />;
}

interface FoldProps {
  id: string;
  label: ComponentChildren;
  /** Whether it is open until the user says otherwise. */
  open?: boolean;
  title?: string;
  class?: string;
  children: ComponentChildren;
}

export function Fold({ id, label, open: otherwise, title, class: name = "", children }: FoldProps): JSX.Element {
  const folds = useContext(FoldsContext);
  const open = folds.isOpen(id, otherwise);
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === "ArrowLeft" || key === "ArrowRight") folds.set(id, key === "ArrowRight");
  };
  return (
    <div class="fold">
      <button
        class={`fold-label ${name}`}
        title={title}
        aria-expanded={open}
        onClick={() => folds.set(id, !open)}
        onKeyDown={onKeyDown}
      >
        <Twisty open={open} />
        {label}
      </button>
      {open && <div class="fold-inside">{children}</div>}
    </div>
  );
}

export function Failure({ error }: { error?: string }): JSX.Element | null {
  return error ? <p class="error">This cannot be shown: {error}.</p> : null;
}
