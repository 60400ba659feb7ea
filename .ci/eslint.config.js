import js from "@eslint/js";

export default [
  {ignores: ["**/*.min.js"]},
  js.configs.recommended,
  {
    rules: {
      // tsc finds these, and knows the browser's names.
      "no-undef": "off",
      "eqeqeq": "error",
      "max-len": ["error", {code: 120, ignoreStrings: true, ignoreTemplateLiterals: true}],
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // A name that was meant to be local, and would pass as the window's.
      "no-restricted-globals": ["error", "event", "name", "status", "length", "top", "parent", "open", "close", "stop"],
    },
  },
];
