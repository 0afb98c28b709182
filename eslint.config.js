import js from "@eslint/js";
import globals from "globals";

const webgpu = Object.entries(globals.browser).filter(([name]) => /^(GPU|WGSL)/.test(name));

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["bench/**", "tests/**"], languageOptions: { globals: Object.fromEntries(webgpu) } },
];
