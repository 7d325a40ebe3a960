// Loads Mocha tests one file at a time, and runs any one of them alone. A test's id is "FILE: TITLE".
import { createRequire } from "node:module";
import { TestStatus } from "@stryker-mutator/api/test-runner";
import Mocha from "mocha";

const { cache } = createRequire(import.meta.url);
const MAX_TEST_MS = 5000;
const loaded = new Map();
let deadline = Infinity;

/** What the mutated code reads. Past the deadline a mutant throws, which ends an endless loop around it. */
export const stryker = (globalThis.__stryker__ = {
  hitCount: 0,
  get hitLimit() {
    return performance.now() > deadline ? 0 : Infinity;
  },
});

// Each fresh load of the tests' helpers adds its listeners again.
process.setMaxListeners(0);

export const fileOf = (id) => id.slice(0, id.indexOf(": "));

export function unload() {
  for (const file of Object.keys(cache)) if (!file.includes("node_modules")) delete cache[file];
  loaded.clear();
}

export function testsIn(file) {
  if (loaded.has(file)) return loaded.get(file);
  deadline = performance.now() + 4 * MAX_TEST_MS;
  const mocha = new Mocha();
  mocha.addFile(file).loadFiles();
  const tests = new Map();
  mocha.suite.eachTest((test) => tests.set(`${file}: ${test.fullTitle()}`, test));
  loaded.set(file, tests);
  return tests;
}

const suitesAround = ({ parent }) => (parent ? [...suitesAround(parent), parent] : []);

/** Each test has its own run of the hooks, so that any order will do. */
export async function run(id, test) {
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
