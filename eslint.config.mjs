import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const node = ["process", "console", "Buffer", "URL", "btoa", "performance", "setTimeout", "clearTimeout"];
// Tests pass functions to the browser.
const browser = ["window", "document", "getSelection", "getComputedStyle", "requestAnimationFrame", "MutationObserver"];
const known = (names) => ({ globals: Object.fromEntries(names.map((name) => [name, "readonly"])) });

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
);
