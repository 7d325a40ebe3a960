// What the sweep has seen so far, a file for each edit and side, and the reports on it.
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { REPOSITORY } = require("../support/repository");
const { FAULTS, KINDS, outcomeOf } = require("./outcome");

const RIG = ["test/rig/clusters", "test/rig/kit", "test/rig/providers"];
const OBSERVERS = [
  "stacks.js",
  "edits.js",
  "program.js",
  "order.js",
  "deployed.js",
  "real-engine.js",
  "stand-in",
  "oracle/access.js",
].map((name) => `test/sweep/${name}`);
const SOURCES = {
  unguarded: [...RIG, ...OBSERVERS],
  guarded: [...RIG, ...OBSERVERS, "test/rig/aws", "dist"],
};

const sha = (parts) =>
  parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 16);

function contentsOf(file) {
  if (!fs.statSync(file).isDirectory()) return [fs.readFileSync(file)];
  return fs
    .readdirSync(file)
    .sort()
    .flatMap((name) => contentsOf(path.join(file, name)));
}

class Results {
  #dir;
  #keepsOld;
  #versions = {};

  /** A result lapses when the code behind it changes, unless `keepsOld`. */
  constructor(dir, keepsOld) {
    [this.#dir, this.#keepsOld] = [dir, keepsOld];
    fs.mkdirSync(dir, { recursive: true });
    for (const [side, files] of Object.entries(SOURCES)) {
      this.#versions[side] = sha(files.flatMap((file) => contentsOf(path.join(REPOSITORY, file))));
    }
  }

  /** `side` is "unguarded" or "guarded". */
  get(side, edit) {
    const saved = this.#read(`${sha([edit.name])}.${side}`);
    const isOld = saved?.version !== this.#versions[side];
    return saved && (this.#keepsOld || !isOld) ? { ...saved.seen, isOld } : undefined;
  }

  set(side, edit, seen) {
    this.#write(`${sha([edit.name])}.${side}`, { name: edit.name, version: this.#versions[side], seen });
    return seen;
  }

  /** The edits of the last sweep that deployed every stack, for reports that deploy none. */
  get edits() {
    return this.#read("edits") ?? [];
  }

  set edits(edits) {
    this.#write(
      "edits",
      edits.map(({ changes, ...rest }) => ({
        ...rest,
        changes: changes.map(({ op }) => ({ op })),
      })),
    );
  }

  /** Undefined until the edit has run without the guard. */
  outcome(edit) {
    const [plain, guarded] = ["unguarded", "guarded"].map((side) => this.get(side, edit));
    return plain && { ...outcomeOf(edit, plain, guarded), plain, guarded };
  }

  #read(name) {
    const file = path.join(this.#dir, `${name}.json`);
    return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : undefined;
  }

  // Renamed into place, because a sweep may be stopped at any moment.
  #write(name, content) {
    const file = path.join(this.#dir, `${name}.json`);
    fs.writeFileSync(`${file}.${process.pid}`, JSON.stringify(content));
    fs.renameSync(`${file}.${process.pid}`, file);
  }
}

function lineOf(edit, { kind, faults }) {
  return `${kind.padEnd(9)}${edit.name}${faults.map((fault) => `  [${FAULTS[fault]}]`).join("")}`;
}

/** Everything that is known of one edit. */
function storyOf(edit, outcome) {
  const { truth, plain, guarded = {} } = outcome;
  const stepOf = ({ op, urn }) =>
    `${op} ${urn.split("::").at(-2).split(":").at(-1)} ${urn.split("::").at(-1)}`;
  const ofRun = (label, { code, steps, warnings = [], said, errors = [] }) => [
    `  ${label}: exit ${code}${warnings.length > 0 ? `, warns ${[...new Set(warnings)]}` : ""}`,
    ...(steps ? [`    steps: ${steps.map(stepOf).join(", ") || "none"}`] : []),
    ...[...said, ...errors].map((text) => text.trim().replace(/^/gm, "    ")),
  ];
  return [
    lineOf(edit, outcome),
    ...truth.harms.map((harm) => `  harm: ${harm}`),
    ...truth.doubts.map((doubt) => `  doubt: ${doubt}`),
    ...ofRun("without the guard", plain),
    ...["preview", "gate", "update", "retry"].flatMap((run) =>
      guarded[run] ? ofRun(run, guarded[run]) : [],
    ),
  ].join("\n");
}

/** Edits that take the same steps to the same effect test much the same. */
function effectOf({ stack, kind }, { plain, truth }) {
  const steps = plain.steps.map(({ op, urn }) => `${op} ${urn.split("::").at(-2).split(":").at(-1)}`);
  const effects = [...truth.harms, ...truth.doubts].map((text) => text.replace(/-[0-9a-f]{7,}/g, ""));
  const what = effects.length > 0 && steps.length > 1 ? kind.split(" ").slice(0, 2) : kind;
  return JSON.stringify([stack.split("-")[1], what, [...new Set(steps)].sort(), effects.sort()]);
}

/** Puts an edit behind all those whose effect has come less often. Those not yet known count as seconds. */
function mostTellingFirst(edits, results) {
  const seen = new Map();
  function turnOf(edit) {
    const outcome = results.outcome(edit);
    if (!outcome) return 2;
    const effect = effectOf(edit, outcome);
    return seen.set(effect, (seen.get(effect) ?? 0) + 1).get(effect);
  }
  return edits
    .map((edit) => [turnOf(edit), edit])
    .sort(([a], [b]) => a - b)
    .map(([, edit]) => edit);
}

function countsOf(edits, results) {
  const known = edits.flatMap((edit) => results.outcome(edit) ?? []);
  const done = known.filter(({ kind, guarded }) => guarded || kind === "invalid");
  const count = (among, holds) => among.filter(holds).length;
  const rows = [
    [edits.length, `edits, of which ${count(edits, ({ isOnChain }) => isOnChain)} touch the chain`],
    [known.length, "have run without the guard"],
    [done.length, `are done, ${count(done, ({ guarded }) => guarded?.isOld)} on older code. Of these:`],
    ...Object.entries(KINDS).map(([kind, text]) => [count(done, (each) => each.kind === kind), `  ${text}`]),
    ...Object.entries(FAULTS).map(([fault, text]) => [
      count(done, ({ faults }) => faults.includes(fault)),
      text,
    ]),
  ];
  return rows.map(([number, text]) => `${String(number).padStart(6)}  ${text}`).join("\n");
}

module.exports = { Results, countsOf, lineOf, mostTellingFirst, storyOf };
