// For the catalogue's page, and the scripts and tests that Node runs. `./dev lint` puts the packages of
// scripts/node_tools.sh on NODE_PATH.
const { configs } = require("@eslint/js");
const typescript = require("typescript-eslint");

module.exports = [
  configs.recommended,
  ...typescript.configs.strict.map((config) => ({ ...config, files: ["**/*.ts"] })),
  {
    languageOptions: { globals: { console: "readonly", process: "readonly", WebAssembly: "readonly" } },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["web/**/*.ts"],
    ignores: ["web/stage/**"],
    rules: {
      "@typescript-eslint/no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              group: ["three", "three/*", "**/stage/*"],
              allowTypeImports: true,
              message: "It would put three.js into the first page. Use import().",
            },
          ],
        },
      ],
    },
  },
];
