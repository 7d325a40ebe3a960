// What users of a built package can rely on, as lists of facts, seen only through its public entry points.
// To record a release: node test/compatibility/surface.js PACKAGE_FOLDER > test/compatibility/VERSION.json
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { temporaryFolder } = require("../rig/cleanup");
const { NO_REAL_AWS } = require("../support/no-real-aws");
const CONFIGURATIONS = require("./configurations");
const FILES = require("./files");

const INVOCATIONS = [
  ...["--help", "-h", "help", "help nothing", "check --nothing -h", "--version", "check --version"],
  ...["", "nothing", "check", "check absent.json", "check healthy.json --nothing", "preview prod"],
  ...[
    "check healthy.json",
    "check incomplete.json",
    "check -",
    "check -- -dash.json",
    "-- check blocked.json",
  ],
  ...["json", "sarif", "junit", "markdown", "text"].map((format) => `check blocked.json --format ${format}`),
  "--format=json --strict check blocked.json --output -",
  "check blocked.json --output A",
  "check blocked.json --output A --format json",
  "check blocked.json --format json --output A --format junit",
  "check blocked.json --format json --format sarif --output A --output B",
  "check blocked.json --output A --format json --output B --format sarif",
  "check immutable.json",
  "check immutable.json --strict",
  "preview --format json -- --stack prod",
  ...Object.keys(CONFIGURATIONS).map((name) => `check blocked.json --config ${name}`),
  ...["json", "sarif", "junit", "markdown", "text"].map((format) => `audit export.json --format ${format}`),
  ...["audit", "audit healthy.json", "audit immutable.json --strict", "audit checkpoint.json absent.json"],
  "audit --all --organization acme --project infra --config plain.json --output A",
  ...["migrate export.json", "migrate export.json --config plain.json", "migrate manifest.json"],
  "doctor --cluster shop --repair A --config plain.json -- --stack prod",
];
const COMMANDS = ["preview", "check", "doctor", "audit", "migrate"];

const FORMATS = { sarif: /"runs":/, json: /"verdict":/, junit: /^<\?xml/, markdown: /^## /, help: /Usage:/ };
const formatOf = (text) =>
  Object.keys(FORMATS).find((name) => FORMATS[name].test(text)) ??
  (/^[\d.]+\n$/.test(text) ? "version" : "text");

/** Each variable, with a run whose output it changes. */
const VARIABLES = [
  ["FORCE_COLOR", "1", "check blocked.json"],
  ["NO_COLOR", "1", "check blocked.json", { FORCE_COLOR: "1" }],
  ["AWS_AUTH_GUARD_STATE_TIMEOUT", "0.001", "preview -- --target x"],
  ["AWS_AUTH_GUARD_OVERRIDE", "INC-7", "check blocked.json --config override.json"],
  ["PULUMI_BACKEND_URL", "file:///absent", "preview -- --target x"],
  ["PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE", "true", "check immutable.json"],
  ["PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY", "false", "check created.json"],
  ["PULUMI_K8S_ENABLE_PATCH_FORCE", "true", "check unforced.json"],
  ["PULUMI_K8S_UPSERT_EXISTING_OBJECTS", "true", "check created-4.29.json"],
];

const PULUMI = `#!/bin/sh
[ "$1" = preview ] && exec /bin/cat healthy.json
[ "$2" = ls ] && exec echo '[{"name": "acme/infra/prod"}]'
[ -z "$AWS_AUTH_GUARD_STATE_TIMEOUT" ] || exec /bin/sleep 60
[ -z "$PULUMI_BACKEND_URL" ] && exec /bin/cat export.json
`;

function schemaFacts(name, { type, properties = {}, items, enum: values = [], required = [] }) {
  return [
    ...(type ? [`${name}: ${type}`] : []),
    ...values.map((value) => `${name} = ${value}`),
    ...(items ? schemaFacts(`${name}[]`, items) : []),
    ...Object.entries(properties).flatMap(([key, item]) => [
      ...schemaFacts(`${name}.${key}`, item),
      ...(required.includes(key) ? [] : [`${name}.${key} is optional`]),
    ]),
  ];
}

function fieldsIn(name, value) {
  if (Array.isArray(value))
    return [`${name}: array`, ...value.flatMap((item) => fieldsIn(`${name}[]`, item))];
  if (value === null || typeof value !== "object") {
    const isFixed = /^report\.(version|verdict|input\.kind|findings\[\]\.level|tool\.name)$/.test(name);
    return [
      isFixed ? `${name} = ${JSON.stringify(value)}` : `${name}: ${value === null ? "null" : typeof value}`,
    ];
  }
  return Object.entries(value).flatMap(([key, item]) => fieldsIn(`${name}.${key}`, item));
}

/** A function for each part of the surface. */
function surfaceOf(root) {
  const manifest = require(path.join(root, "package.json"));
  const library = (part = "") => createRequire(path.join(root, "package.json"))(manifest.name + part);
  const { dir } = temporaryFolder();
  const at = (name) => path.join(dir, name);
  for (const [name, content] of Object.entries({ ...FILES, ...CONFIGURATIONS, pulumi: PULUMI }))
    fs.writeFileSync(at(name), typeof content === "string" ? content : JSON.stringify(content), {
      mode: 0o755,
    });

  const run = (line, env) =>
    spawnSync(
      process.execPath,
      [path.join(root, manifest.bin["aws-auth-guard"]), ...line.split(" ").filter(Boolean)],
      {
        cwd: dir,
        env: { PATH: dir, ...NO_REAL_AWS, ...env },
        input: JSON.stringify(FILES["blocked.json"]),
        encoding: "utf8",
      },
    );
  const outcomeOf = (line) => {
    const { status, stdout } = run(line);
    const files = ["A", "B"].filter((name) => fs.existsSync(at(name)));
    const written = files.map((name) => `${formatOf(fs.readFileSync(at(name), "utf8"))} in ${name}`);
    for (const name of files) fs.rmSync(at(name));
    return `aws-auth-guard ${line} -> ${[`exit ${status}`, ...(stdout ? [formatOf(stdout)] : []), ...written].join(", ")}`;
  };
  const reports = [
    ...Object.keys(FILES).map((name) => `-- ${name}`),
    ...Object.keys(CONFIGURATIONS).map((name) => `blocked.json --config ${name}`),
  ];

  return {
    exports: () => [
      ...Object.keys(manifest.exports).map((name) => `package exports ${name}`),
      ...Object.keys(manifest.bin).map((name) => `command ${name}`),
      ...[manifest.main, manifest.types, "PulumiPolicy.yaml", ...Object.values(manifest.exports["."])]
        .filter((file) => fs.existsSync(path.join(root, file)))
        .map((file) => `file ${path.normalize(file)}`),
      ...Object.entries(library()).map(
        ([name, value]) => `library exports ${name}: ${value.constructor.name}`,
      ),
      ...Object.keys(library("/automation")).map((name) => `automation exports ${name}`),
    ],
    policies: () => library().policies.map(({ name, enforcementLevel }) => `${name} is ${enforcementLevel}`),
    "options and warning ids": () =>
      library().policies.flatMap(({ name, configSchema }) => schemaFacts(name, configSchema)),
    "flags, exit codes and configurations": () => INVOCATIONS.map(outcomeOf),
    "documented flags": () =>
      COMMANDS.flatMap((name) =>
        run(`${name} --help`)
          .stdout.match(/(?<=^ +)--[\w-]+/gm)
          .map((flag) => `${name} ${flag}`),
      ),
    "environment variables": () =>
      VARIABLES.filter(([name, value, line, env]) => {
        const [without, withIt] = [run(line, env), run(line, { ...env, [name]: value })];
        return without.stdout && withIt.stdout && without.stdout !== withIt.stdout;
      }).map(([name]) => name),
    "JSON fields": () =>
      reports
        .flatMap((line) => fieldsIn("report", JSON.parse(run(`check --format json ${line}`).stdout)))
        .sort(),
    "JSON fields of audit and migrate": () =>
      [
        "audit export.json absent.json",
        ...Object.keys(FILES)
          .filter((name) => FILES[name].deployment)
          .map((name) => `migrate ${name}`),
      ]
        .flatMap((line) => fieldsIn(line.split(" ")[0], JSON.parse(run(`${line} --format json`).stdout)))
        .sort(),
  };
}

if (require.main === module) {
  const parts = Object.entries(surfaceOf(path.resolve(process.argv[2])));
  console.log(
    JSON.stringify(Object.fromEntries(parts.map(([part, facts]) => [part, [...new Set(facts())]])), null, 2),
  );
}

module.exports = { surfaceOf };
