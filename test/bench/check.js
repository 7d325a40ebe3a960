// `aws-auth-guard check` against the least that any Node program needs to read the same export.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { temporaryFolder } = require("../rig/cleanup");
const { alternate, header, row } = require("./measure");
const { STACKS } = require("./stacks");

const SIZE = 20_000;
const COMMAND = path.resolve(__dirname, "../../dist/cli/main.js");

async function benchCheck({ rounds = 15 }) {
  const { dir, remove } = temporaryFolder();
  const file = path.join(dir, "export.json");
  fs.writeFileSync(
    file,
    JSON.stringify({ version: 3, deployment: { resources: STACKS.resources(SIZE) } }, null, 4),
  );
  const node =
    (...args) =>
    () =>
      void execFileSync(process.execPath, args);
  const times = await alternate(rounds, {
    parse: node("-e", 'JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))', file),
    check: node(COMMAND, "check", file),
  });
  header("Resources", "Export", "Node and JSON.parse", "check", "Ratio");
  const seconds = ["parse", "check"].map((name) => `${times.of(name).toFixed(2)} s`);
  row(SIZE, `${Math.round(fs.statSync(file).size / 2 ** 20)} MiB`, ...seconds, times.ratio("check", "parse"));
  remove();
}

module.exports = { benchCheck };
