// `npm run test:sweep`. See docs/rig.md.
const path = require("node:path");
const { Option, program } = require("commander");
const { REPOSITORY } = require("../support/repository");
const { newFaults } = require("./known-limits");
const { Results, countsOf, lineOf, mostTellingFirst, storyOf } = require("./results");
const { STACKS } = require("./stacks");
const { SEED, startSweep } = require("./sweep");

const options = program
  .option("--edit <name>", "run one edit again, and show all that the guard said")
  .option("--only <pattern>", "take the edits whose names match", (text) => new RegExp(text), /./)
  .addOption(
    new Option("--engine <name>", "what takes the steps").choices(["stand-in", "real"]).default("stand-in"),
  )
  .option("--faults", "run again the edits that showed a fault")
  .option("--unguarded", "run only the oracle's side")
  .option("--counts", "run nothing: only report")
  .option("--keep", "keep the results of older code")
  .option("--results <folder>", "where results are kept", path.join(REPOSITORY, "reports/sweep"))
  .parse()
  .opts();

const isRepeating = Boolean(options.edit || options.faults);
const results = new Results(path.join(options.results, options.engine), options.keep || options.faults);
const textOf = (edit) => (options.edit ? storyOf : lineOf)(edit, results.outcome(edit));

const hasFault = (edit) => results.outcome(edit)?.faults.length > 0;
const isPicked = (edit) =>
  edit.name === (options.edit ?? edit.name) &&
  options.only.test(edit.name) &&
  (!options.faults || hasFault(edit));

async function run(stack, edit) {
  if (options.edit || !results.get("unguarded", edit))
    results.set("unguarded", edit, await stack.unguarded(edit, options.engine));
  const { kind, plain, guarded } = results.outcome(edit);
  if (options.unguarded || kind === "invalid" || (guarded && !isRepeating)) return;
  results.set("guarded", edit, await stack.guarded(edit, plain, options.engine));
  if (!options.edit) console.log(textOf(edit));
}

async function sweep() {
  const names = options.edit && Object.keys(STACKS).filter((name) => options.edit.startsWith(`${name}:`));
  const { edits, stackOf, stop } = await startSweep(SEED, names);
  if (!names) results.edits = edits;
  const picked = edits.filter(isPicked);
  for (const edit of mostTellingFirst(picked, results)) await run(stackOf(edit), edit);
  await stop();
  return picked;
}

async function main() {
  const edits = options.counts ? results.edits.filter(isPicked) : await sweep();
  if (edits.length === 0 && !options.faults) program.error("No edit has such a name.");
  const faulty = edits.filter(hasFault);
  if (options.edit) console.log(results.outcome(edits[0]) ? textOf(edits[0]) : "It has not run.");
  else console.log(["", ...faulty.map(textOf), countsOf(edits, results)].join("\n"));
  process.exitCode = faulty.some((edit) => newFaults(edit, results.outcome(edit).faults).length > 0) ? 1 : 0;
}

void main();
