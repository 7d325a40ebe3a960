// Runs the built command, and makes the files that it reads.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { judge } = require("../../dist/cli/judge");
const { readSavedFile } = require("../../dist/cli/input/recognise");
const { readSettings } = require("../../dist/cli/input/config");
const { EXIT_CODES } = require("../../dist/cli/report/report");
const { temporaryFolder } = require("../rig/cleanup");
const { NO_REAL_AWS } = require("../support/no-real-aws");
const { ROOT } = require("../support/resources");

const MAIN = path.resolve(__dirname, "../../dist/cli/main.js");
const { dir: folder } = temporaryFolder();

/** With an empty PATH unless a test gives one, so that no real pulumi or kubectl can run. */
function gate(args, { input = "", env, cwd = folder, ...options } = {}) {
  const settings = {
    input,
    cwd,
    env: { PATH: "", ...NO_REAL_AWS, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 26,
    ...options,
  };
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...args], settings);
  return { code: status, stdout, stderr };
}

const contentOf = (given) =>
  typeof given === "string" || Buffer.isBuffer(given) ? given : JSON.stringify(given, null, 4);

/** Writes into the folder that the command runs in, and gives the name back. */
function save(name, content, mode) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), contentOf(content), { mode });
  return name;
}

const check = (document, args = [], options) =>
  gate(["check", "-", ...args], { input: contentOf(document), ...options });

function reportOn(document, args = [], options) {
  const { code, stdout, stderr } = check(document, ["--format", "json", ...args], options);
  if (!stdout) throw new Error(`No report: ${stderr}`);
  return { code, ...JSON.parse(stdout) };
}

/** What `check` would report, without the cost of a process. */
async function judged(document, { config, strict = false } = {}) {
  const settings = await readSettings(
    config === undefined ? undefined : path.join(folder, save("config.json", config)),
  );
  const report = await judge(
    await readSavedFile(path.join(folder, save("input", document))),
    settings,
    strict,
  );
  return { code: EXIT_CODES[report.verdict], ...report };
}

async function outcomeOf(document, options) {
  const report = await judged(document, options);
  return [report.code, ...labelsOf(report)];
}

/** "no-replace" for an error, and "warning role-undeclared" for anything else. */
function labelsOf({ findings }) {
  return findings.map(({ policy, level, warningId }) => {
    const name = warningId ?? policy.replace("aws-auth-", "");
    return level === "error" ? name : `${level} ${name}`;
  });
}

/** Exit code 2, no report, and the cause in the last of so many lines. */
function assertRefused({ code, stdout, stderr }, cause, lines = 1) {
  assert.deepEqual([code, stdout, stderr.split("\n").length - 1], [2, "", lines], stderr);
  assert.match(stderr.split("\n").at(-2), cause);
}

const STACK = { urn: ROOT, type: "pulumi:pulumi:Stack" };
const exportOf = (resources) => ({ version: 3, deployment: { resources: [STACK, ...resources] } });

function step(op, oldState, newState, more) {
  const custom = (state) => state && { custom: true, ...state };
  const planned = newState && { ...newState, id: undefined, outputs: undefined };
  return {
    op,
    urn: (newState ?? oldState).urn,
    oldState: custom(oldState),
    newState: custom(planned),
    ...more,
  };
}

/** The steps from one stack to another. `special` gives the steps of a resource, by its name. */
function stepsBetween(before, after, special = {}) {
  const find = (resources, urn) => resources.find((resource) => resource.urn === urn);
  return [...new Set([...after, ...before].map(({ urn }) => urn))].flatMap((urn) => {
    const [old, next] = [find(before, urn), find(after, urn)];
    const own = special[urn.replace(/.*::/s, "")];
    if (own) return own(old, next);
    if (!old || !next) return step(old ? "delete" : "create", old, next);
    return step(JSON.stringify(old.inputs) === JSON.stringify(next.inputs) ? "same" : "update", old, next);
  });
}

function previewOf(before, after, special) {
  const steps = [
    { op: "same", urn: ROOT, oldState: STACK, newState: STACK },
    ...stepsBetween(before, after, special),
  ];
  return { steps, changeSummary: { same: steps.filter(({ op }) => op === "same").length } };
}

function eventsOf({ steps, changeSummary, config = {} }) {
  const events = [
    { preludeEvent: { config } },
    ...steps.map(({ op, urn, oldState = null, newState = null, replaceReasons }) => ({
      resourcePreEvent: {
        metadata: { op, urn, old: oldState, new: newState, keys: replaceReasons },
        planning: true,
      },
    })),
    { summaryEvent: { resourceChanges: changeSummary } },
    { cancelEvent: {} },
  ];
  return events.map((event, sequence) => `${JSON.stringify({ sequence, ...event })}\n`).join("");
}

function manifestOf(data, metadata) {
  return {
    apiVersion: "v1",
    data,
    kind: "ConfigMap",
    metadata: { name: "aws-auth", namespace: "kube-system", ...metadata },
  };
}

module.exports = {
  MAIN,
  assertRefused,
  check,
  eventsOf,
  exportOf,
  folder,
  gate,
  judged,
  labelsOf,
  manifestOf,
  outcomeOf,
  previewOf,
  reportOn,
  save,
  step,
};
