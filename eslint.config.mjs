// This is .mjs because "type": "module" in package.json would also apply to the scripts that
// JupyterLab keeps in .venv, and break them.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["**/node/*.js"], languageOptions: { globals: globals.node } },
];
