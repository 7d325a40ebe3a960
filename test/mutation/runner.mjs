// Runs the Mocha tests for Stryker. Its own Mocha runner keeps to the files' order, and starts a process for each
// mutant of a constant, which takes hours here. This one first tries the tests that caught the mutants nearby.
import { globSync } from "glob";
import Module, { createRequire } from "node:module";
import path from "node:path";
import { commonTokens, declareFactoryPlugin, PluginKind } from "@stryker-mutator/api/plugin";
import { TestStatus, toMutantRunResult } from "@stryker-mutator/api/test-runner";
import Mocha from "mocha";

const { cache } = createRequire(import.meta.url);
const MAX_TEST_MS = 5000;
let deadline = Infinity;

/** What the mutated code reads. Past the deadline a mutant throws, which ends an endless loop around it. */
const stryker = (globalThis.__stryker__ = {
  hitCount: 0,
  get hitLimit() {
    return performance.now() > deadline ? 0 : Infinity;
  },
});

let countsCoverage = false;
const compile = Module.prototype._compile;
// Only the first run needs coverage, and counting it takes most of a test's time.
Module.prototype._compile = function (source, ...rest) {
  const counter = /^function stryCov_\w+\(\) \{/m;
  return compile.call(this, countsCoverage ? source : source.replace(counter, "$& return;"), ...rest);
};

function load(patterns) {
  deadline = performance.now() + 4 * MAX_TEST_MS;
  for (const file of Object.keys(cache)) if (!file.includes("node_modules")) delete cache[file];
  const mocha = new Mocha();
  mocha.files = globSync(patterns, { absolute: true }).sort();
  mocha.loadFiles();
  const tests = new Map();
  mocha.suite.eachTest((test) => tests.set(`${path.relative(".", test.file)}: ${test.fullTitle()}`, test));
  return tests;
}

const suitesAround = ({ parent }) => (parent ? [...suitesAround(parent), parent] : []);

/** Each test stands alone, with its own run of the hooks, so that any order will do. */
async function run(id, test) {
  const suites = suitesAround(test);
  const setUp = suites.flatMap((suite) => [...suite._beforeAll, ...suite._beforeEach]);
  const result = { id, name: id, fileName: test.file, status: TestStatus.Success };
  const started = performance.now();
  deadline = started + MAX_TEST_MS;
  stryker.currentTestId = id;
  try {
    for (const step of [...setUp, test]) await step.fn.call(step.ctx);
  } catch (error) {
    Object.assign(result, {
      status: TestStatus.Failed,
      failureMessage: String(error?.message).slice(0, 200),
    });
  }
  for (const step of suites.flatMap((suite) => suite._afterEach)) await step.fn.call(step.ctx);
  return { ...result, timeSpentMs: performance.now() - started };
}

class Runner {
  /** For each source file, the tests that have caught its mutants, latest first. */
  catchers = new Map();

  constructor({ specs }) {
    this.specs = specs;
  }

  capabilities = () => ({ reloadEnvironment: true });

  async dryRun() {
    const tests = [];
    countsCoverage = true;
    for (const [id, test] of load(this.specs)) tests.push(await run(id, test));
    countsCoverage = false;
    return { status: "complete", tests, mutantCoverage: stryker.mutantCoverage };
  }

  async mutantRun({ activeMutant: { id, fileName }, testFilter, mutantActivation, reloadEnvironment }) {
    stryker.activeMutant = mutantActivation === "static" ? id : undefined;
    try {
      if (reloadEnvironment || !this.tests) this.tests = load(this.specs);
    } catch (error) {
      this.tests = undefined;
      return { status: "killed", killedBy: [], nrOfTests: 0, failureMessage: `Loading failed: ${error}` };
    }
    stryker.activeMutant = id;
    const covering = new Set(testFilter ?? this.tests.keys());
    const catchers = this.catchers.get(fileName) ?? [];
    const tests = [];
    for (const name of new Set([...catchers.filter((one) => covering.has(one)), ...spread([...covering])])) {
      tests.push(await run(name, this.tests.get(name)));
      if (tests.at(-1).status !== TestStatus.Failed) continue;
      this.catchers.set(fileName, [...new Set([name, ...catchers])]);
      break;
    }
    return toMutantRunResult({ status: "complete", tests });
  }
}

/** Neighbours in a table are alike, so the next test to try is one far away. */
function spread(names) {
  const placeOf = (i) => (i * Math.SQRT2) % 1;
  return [...names.keys()].sort((a, b) => placeOf(a) - placeOf(b)).map((i) => names[i]);
}

const create = Object.assign((options) => new Runner(options), { inject: [commonTokens.options] });

export const strykerPlugins = [declareFactoryPlugin(PluginKind.TestRunner, "nearest-first", create)];
export const strykerValidationSchema = { properties: { specs: { type: "array" } } };
