const js = require("@eslint/js");
const { defineConfig } = require("eslint/config");
const globals = require("globals");
const typescript = require("typescript-eslint");

const NODE_IO = ["child_process", "fs", "net", "http", "https", "os"];
const IO = [...NODE_IO, ...NODE_IO.map((name) => `node:${name}`), "@pulumi/*"];
const PROVIDER_SDKS = ["@pulumi/*", "!@pulumi/policy"];
const WIRING = ["**/cli/**", "../index", "../../index", "**/library", "**/pack/**"];
const ABOVE_RULES = [...WIRING, "**/pipeline/**", "**/evidence/**"];
const ABOVE_MODEL = [...ABOVE_RULES, "**/rules/**", "**/config/**", "**/findings/**"];
/** Each folder of the model may use those before it. */
const MODEL = [
  "pulumi",
  "cluster",
  "aws-auth",
  "nodes",
  "access",
  "steps",
  "stack",
  "change",
  "effects",
  "queries",
];

/** Imports point one way: pack and cli -> pipeline -> rules -> findings -> model <- evidence. */
function layer(files, forbidden) {
  const patterns = [{ group: forbidden, message: "See the layout in docs/contributing.md." }];
  return { files, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

module.exports = defineConfig(
  { ignores: ["**/node_modules/", "dist/", ".stryker-tmp/", "reports/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
  { files: ["test/**"], languageOptions: { globals: globals.mocha } },
  {
    files: ["policies/**/*.ts", "cli/**/*.ts", "automation/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: __dirname } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-require-imports": ["error", { allowAsImport: true }],
    },
  },
  layer(["policies/**/*.ts"], [...PROVIDER_SDKS, "**/cli/**"]),
  ...MODEL.map((folder, i) =>
    layer(
      [`policies/model/${folder}/**/*.ts`],
      [...IO, ...ABOVE_MODEL, ...MODEL.slice(i + 1).map((later) => `**/${later}/**`)],
    ),
  ),
  layer(["policies/findings/**/*.ts"], [...IO, ...ABOVE_RULES, "**/rules/**", "**/config/**"]),
  layer(["policies/{rules,config}/**/*.ts"], [...IO, ...ABOVE_RULES]),
  layer(["policies/pipeline/**/*.ts"], [...IO, ...WIRING, "**/evidence/**"]),
  layer(
    ["policies/evidence/**/*.ts"],
    [...PROVIDER_SDKS, ...WIRING, "**/pipeline/**", "**/rules/**", "**/findings/**"],
  ),
  layer(
    ["cli/**/*.ts"],
    [
      "@pulumi/*",
      "**/policies/index",
      "**/policies/library",
      "**/policies/pack/*",
      "!**/policies/pack/remediation",
    ],
  ),
  layer(["automation/**/*.ts"], ["**/cli/**", "**/policies/**"]),
);
