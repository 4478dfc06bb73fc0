// For the tests' JavaScript. `./dev lint` puts the packages of scripts/node_tools.sh on NODE_PATH.
const { configs } = require("@eslint/js");

module.exports = [
  configs.recommended,
  {
    languageOptions: { globals: { console: "readonly", process: "readonly" } },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
];
