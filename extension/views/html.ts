import type { TurnName } from "../shared/messages";

export interface PageSetup {
  /** The address of the folder that holds the page's script and styles. */
  base: string;
  /** The origin of that folder, as the CSP names it. */
  source: string;
  nonce: string;
  reader: boolean;
  /** The one turn to show. */
  only?: TurnName;
}

/** The CSP is the third defence against transcript text: only our script runs, and nothing remote loads. */
export function pageHtml({ base, source, nonce, reader, only }: PageSetup): string {
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${source}`,
    `font-src ${source}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<title>Session Outline</title>
<link rel="stylesheet" href="${base}/main.css">
</head>
<body>
<main id="root" data-mode="${reader ? "reader" : "sidebar"}" data-only="${only ? encodeURIComponent(JSON.stringify(only)) : ""}"></main>
<script nonce="${nonce}" src="${base}/main.js"></script>
</body>
</html>`;
}
