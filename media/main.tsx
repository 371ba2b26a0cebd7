import "@vscode/codicons/dist/codicon.css";
import "./frame.css";
import "./list/list.css";
import "./turn/turn.css";
import "./turn/markdown.css";
import { render } from "preact";
import type { TurnName } from "../extension/shared/messages";
import { App } from "./App";

const root = document.getElementById("root");
if (root) {
  const { mode, only } = root.dataset;
  render(
    <App reader={mode === "reader"} only={only ? (JSON.parse(decodeURIComponent(only)) as TurnName) : undefined} />,
    root,
  );
}
