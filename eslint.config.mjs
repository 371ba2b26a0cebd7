import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const node = ["process", "console", "Buffer", "URL", "btoa", "performance", "setTimeout", "clearTimeout"];
// Tests pass functions to the browser.
const browser = ["window", "document", "getSelection", "getComputedStyle", "requestAnimationFrame", "MutationObserver"];
const known = (names) => ({ globals: Object.fromEntries(names.map((name) => [name, "readonly"])) });

/** Forbids, in some files, the imports whose paths match. */
const forbid = (files, regex, message) => ({
  files,
  rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message, caseSensitive: true }] }] },
});
const OUTSIDE_THE_PAGE = "^(vscode|node:)|/extension/(?!shared/)";
const importDirections = [
  forbid(["extension/**"], "/media/", "The shell imports nothing of the page."),
  forbid(["extension/commands/**"], "/media/|^\\.\\./extension$", "Only the entry point stands above the commands."),
  forbid(
    ["extension/views/**"],
    "^\\.\\./(?!shared/|sidecar/|notices$)",
    "Views import only the sidecar and what is shared.",
  ),
  forbid(
    ["extension/sidecar/**"],
    "^\\.\\./(?!shared/|notices$)",
    "The sidecar's client knows no view and no command.",
  ),
  forbid(["extension/shared/**"], "^(?!\\./)", "What the page shares imports nothing else."),
  forbid(["media/**"], OUTSIDE_THE_PAGE, "Of the shell, the page imports only extension/shared."),
  forbid(["media/list/**"], `${OUTSIDE_THE_PAGE}|^\\.\\./[A-Z]`, "The list knows nothing of the frame around it."),
  forbid(["media/turn/**"], `${OUTSIDE_THE_PAGE}|^\\.\\./([A-Z]|list/)`, "A turn knows nothing of the list."),
  forbid(["media/host/**"], `${OUTSIDE_THE_PAGE}|^\\.\\./(?!\\.\\./)`, "The host knows nothing of what is drawn."),
];

export default defineConfig(
  { ignores: ["out", "dist", "bundled", ".venv", ".cache"] },
  js.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: known(node) },
  { files: ["test/**/*.mjs"], languageOptions: known(browser) },
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/no-confusing-void-expression": "off" }, // It forbids `() => act()`.
  },
  importDirections,
);
