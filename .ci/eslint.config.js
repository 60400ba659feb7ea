import js from "@eslint/js";
import compat from "eslint-plugin-compat";

export default [
  {ignores: ["**/*.min.js"]},
  js.configs.recommended,
  // These are the oldest browsers that docs/browser.md names.
  {...compat.configs["flat/recommended"], settings: {browsers: ["safari 15.4", "ios_saf 15.4", "chrome 111", "firefox 121"]}},
  {
    rules: {
      // tsc finds these, and knows the browser's names.
      "no-undef": "off",
      "eqeqeq": "error",
      "max-len": ["error", {code: 120, ignoreStrings: true, ignoreTemplateLiterals: true}],
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      // Safari 15 lacks it, and the check of browsers does not know.
      "no-restricted-properties": ["error", {object: "AbortSignal", property: "timeout"}],
      "prefer-const": "error",
      // A name that was meant to be local, and would pass as the window's.
      "no-restricted-globals": ["error", "event", "name", "status", "length", "top", "parent", "open", "close", "stop"],
    },
  },
];
