// Wording that the shell and the page share.
import type { SessionInfo } from "./protocol";

/** Text in which VS Code finds no icon and no link, for quick picks, notifications, tabs and the status bar. */
export function inert(text: string): string {
  return text.replace(/([$\]])\(/g, "$1\u200b(");
}

/** In a quick pick, a longer title would push its date out of sight. */
export const PICKED_TITLE = 44;

export function cut(text: string, limit: number): string {
  return text.length > limit
    ? `${Array.from(text)
        .slice(0, limit - 1)
        .join("")}…`
    : text;
}

const numbers = new Intl.NumberFormat();
const clocks = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${numbers.format(count)} ${count === 1 ? one : many}`;
}

/** Such as "Prompt 4". */
export function promptName(number?: number): string {
  return number === undefined ? "A Prompt" : `Prompt ${String(number)}`;
}

export function clock(time: number): string {
  return clocks.format(time);
}

export function dateAndClock(time: number): string {
  return dates.format(time);
}

export function elapsed(since: number, now = Date.now()): string {
  const seconds = Math.max(0, Math.floor((now - since) / 1000));
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours) return `${String(hours)}h ${String(minutes % 60)}m`;
  return minutes ? `${String(minutes)}m ${String(seconds % 60)}s` : `${String(seconds)}s`;
}

export function ago(time: number, now = Date.now()): string {
  const minutes = Math.floor((now - time) / 60_000);
  if (minutes < -1 || minutes >= 24 * 60) return dateAndClock(time);
  if (minutes < 1) return "just now";
  return `${minutes < 60 ? counted(minutes, "minute") : counted(Math.floor(minutes / 60), "hour")} ago`;
}

export function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power > 1 ? 1 : 0)} ${["bytes", "kB", "MB", "GB"][power] ?? ""}`;
}

export function status({ status, waitingFor, since }: SessionInfo): string {
  if (status !== "waiting") return status;
  return `waiting${since ? ` since ${clock(since)}` : ""}${waitingFor ? `: ${waitingFor}` : ""}`;
}

export function joined(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
