import type { PartParams } from "../shared/protocol";
import type { Sidecar } from "./sidecar";

let streams = 0;

/** A long text comes in parts, so that the view's updates can pass between them. */
export async function textOf(sidecar: Sidecar, part: PartParams): Promise<string> {
  const stream = ++streams;
  const parts: string[] = [];
  const listener = sidecar.on("textPart", (sent) => sent.stream === stream && parts.push(sent.text));
  try {
    const rest = await sidecar.ask("text", { ...part, stream });
    return parts.join("") + rest;
  } finally {
    listener.dispose();
  }
}
