// Runs the Mocha tests for Stryker. Its own Mocha runner tries every test in the files' order, and starts a process
// for each mutant of a constant, which takes hours here. This one tries the likeliest tests, up to a limit. A mutant
// that only a later test would catch counts as survived, so the score is a lower bound.
import { globSync } from "glob";
import fs from "node:fs";
import Module from "node:module";
import path from "node:path";
import { commonTokens, declareFactoryPlugin, PluginKind } from "@stryker-mutator/api/plugin";
import { TestStatus, toMutantRunResult } from "@stryker-mutator/api/test-runner";
import { likeliestFirst, routesOf } from "./order.mjs";
import { fileOf, run, stryker, testsIn, unload } from "./tests.mjs";

/** A static mutant, one of a constant, has to load each test's file anew. */
const LIMITS = { static: { catchers: 12, tests: 45 }, runtime: { catchers: 40, tests: 200 } };
/** In the sandbox. One worker makes the first run, and the others read what it found. */
const ROUTES_FILE = "routes.json";

/** One name for a source file and its build. */
const sourceOf = (file) => path.relative(".", file).replace(/^.*?(policies\/.*)\.[jt]s$/, "$1");
const failed = (result) => result.status === TestStatus.Failed;

let sourceOfMutant;
const compile = Module.prototype._compile;
// Only the first run needs coverage, and counting it takes most of a test's time.
Module.prototype._compile = function (code, file, ...rest) {
  if (!sourceOfMutant) {
    return compile.call(this, code.replace(/^function stryCov_\w+\(\) \{/m, "$& return;"), file, ...rest);
  }
  for (const [, id] of code.matchAll(/stryMutAct_\w+\("(\d+)"/g)) sourceOfMutant.set(id, sourceOf(file));
  return compile.call(this, code, file, ...rest);
};

async function runOn(mutant, isStatic, id) {
  stryker.activeMutant = isStatic ? mutant : undefined;
  let test;
  try {
    test = testsIn(fileOf(id)).get(id);
  } catch (error) {
    if (!isStatic) throw error;
    return { id, name: id, status: TestStatus.Failed, failureMessage: `${error}`, timeSpentMs: 0 };
  }
  // A title made from a mutated constant is another title.
  if (!test) return { id, name: id, status: TestStatus.Skipped, timeSpentMs: 0 };
  stryker.activeMutant = mutant;
  return run(id, test);
}

/** An earlier mutant may have spoilt a cache, so a failure counts only if it is this mutant's doing. */
async function tryTest(mutant, isStatic, id) {
  const result = await runOn(mutant, isStatic, id);
  if (isStatic || !failed(result) || !failed(await runOn(undefined, false, id))) return result;
  unload();
  const fresh = await runOn(mutant, false, id);
  unload();
  return fresh;
}

class Runner {
  /** For each source file, the tests that have caught its mutants, latest first. */
  catchers = new Map();

  constructor({ specs }) {
    this.specs = specs;
  }

  capabilities = () => ({ reloadEnvironment: true });

  async dryRun() {
    sourceOfMutant = new Map();
    const all = globSync(this.specs)
      .sort()
      .flatMap((file) => [...testsIn(file)]);
    const tests = [];
    for (const [id, test] of all) tests.push(await run(id, test));
    const { mutantCoverage } = stryker;
    const coverage = all.map(([id]) => [id, mutantCoverage.perTest[id] ?? {}]);
    fs.writeFileSync(ROUTES_FILE, JSON.stringify(routesOf(coverage, sourceOfMutant)));
    sourceOfMutant = undefined;
    unload();
    return { status: "complete", tests, mutantCoverage };
  }

  async mutantRun({ activeMutant, testFilter, mutantActivation, reloadEnvironment }) {
    this.routes ??= JSON.parse(fs.readFileSync(ROUTES_FILE, "utf8"));
    if (reloadEnvironment) unload();
    const source = sourceOf(activeMutant.fileName);
    const limits = LIMITS[mutantActivation];
    const covering = new Set(testFilter ?? Object.keys(this.routes));
    const catchers = this.catchers.get(source) ?? [];
    const order = new Set([
      ...catchers.filter((id) => covering.has(id)).slice(0, limits.catchers),
      ...likeliestFirst([...covering], source, this.routes),
    ]);
    const tests = [];
    for (const id of [...order].slice(0, limits.tests)) {
      tests.push(await tryTest(activeMutant.id, mutantActivation === "static", id));
      if (!failed(tests.at(-1))) continue;
      this.catchers.set(source, [...new Set([id, ...catchers])]);
      break;
    }
    return toMutantRunResult({ status: "complete", tests });
  }
}

const create = Object.assign((options) => new Runner(options), { inject: [commonTokens.options] });

export const strykerPlugins = [declareFactoryPlugin(PluginKind.TestRunner, "nearest-first", create)];
export const strykerValidationSchema = { properties: { specs: { type: "array" } } };
