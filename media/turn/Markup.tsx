// The only place where HTML enters the page. All of it has been hardened by the sidecar.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TextPart } from "../../extension/shared/messages";
import { COPIED_MS } from "../controls";
import { post } from "../host/shell";

export function Inline({ html, class: name }: { html: string; class?: string }): JSX.Element {
  return <span class={name} dir="auto" dangerouslySetInnerHTML={{ __html: html }} />;
}

/** Code and tables scroll sideways on their own. The list sees to the rest. */
function showSideways(mark?: Element | null): void {
  const wide = mark?.closest("pre > code, table");
  if (!mark || !wide) return;
  const [{ left, right }, frame] = [mark.getBoundingClientRect(), wide.getBoundingClientRect()];
  if (left < frame.left || right > frame.right) wide.scrollLeft += left - frame.left - frame.width / 8;
}

/** `part` says which text this is, so that a code block can be copied as it was written. */
export function Markup({
  html,
  part,
  class: name = "",
}: {
  html: string;
  part: TextPart;
  class?: string;
}): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    element.current?.querySelectorAll("pre").forEach((code, block) => {
      const button = Object.assign(document.createElement("button"), { title: "Copy Code", ariaLabel: "Copy Code" });
      button.className = "action copy-code codicon codicon-copy";
      button.dataset.block = String(block);
      code.prepend(button);
    });
    for (const wide of element.current?.querySelectorAll<HTMLElement>("pre > code, table") ?? []) wide.tabIndex = 0;
    for (const box of element.current?.querySelectorAll("input") ?? []) box.ariaLabel = box.checked ? "Done" : "To do";
    showSideways(element.current?.querySelector("mark.current"));
  }, [html]);

  const act = (event: MouseEvent | KeyboardEvent) => {
    const control = (event.target as Element).closest<HTMLElement>("[data-block], [data-path]");
    const { block, path } = control?.dataset ?? {};
    if (path && (!("key" in event) || event.key === "Enter")) {
      post({ type: "openFile", file: { session: part.session, mention: path } });
    } else if (control && block && !("key" in event)) {
      post({ type: "copy", part: { ...part, block: Number(block) } });
      control.classList.replace("codicon-copy", "codicon-check");
      setTimeout(() => control.classList.replace("codicon-check", "codicon-copy"), COPIED_MS);
    }
  };
  return (
    <div
      ref={element}
      class={`markup ${name}`}
      onClick={act}
      onKeyDown={act}
      dangerouslySetInnerHTML={{ __html: html }}
    />
  );
}
