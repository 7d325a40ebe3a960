// Which tests to try on a mutant first. Hundreds of them reach most lines, and most of those in the same way.
import path from "node:path";
import { fileOf } from "./tests.mjs";

const MOST_UNLIKELY = 1e6;

/** For each test and source file, a number that is equal where two tests take the same route through it. */
export function routesOf(coverageByTest, sourceOfMutant) {
  const numbers = new Map();
  const numberOf = (route) => numbers.get(route) ?? numbers.set(route, numbers.size).get(route);
  const routesOfTest = (covered) => {
    const routes = new Map();
    for (const id of Object.keys(covered)) {
      const source = sourceOfMutant.get(id);
      routes.set(source, `${routes.get(source) ?? ""} ${id}`);
    }
    return Object.fromEntries([...routes].map(([source, route]) => [source, numberOf(route)]));
  };
  return Object.fromEntries(coverageByTest.map(([test, covered]) => [test, routesOfTest(covered)]));
}

/** The tests in `test/rules` reach all of the code, so their folder says nothing. */
function isNear(testFile, source) {
  const folder = path.dirname(source).replace(/^policies/, "test");
  const mirrors = folder !== "test/rules" && path.dirname(testFile) === folder;
  return mirrors || path.basename(testFile).includes(path.basename(source));
}

/** Tests written for the source come first, and a new route through it comes before one already taken. */
export function likeliestFirst(tests, source, routes) {
  const taken = new Map();
  const take = (key) => taken.set(key, (taken.get(key) ?? 0) + 1).get(key);
  const weigh = (test) => {
    const route = routes[test][source];
    // A test that runs nothing in the source may still read its constants.
    if (route === undefined) return test.includes(path.basename(source)) ? take("named") / 10 : MOST_UNLIKELY;
    const repeats = take(`${route} ${fileOf(test)}`);
    return (take(route) === 1 ? 0.5 : repeats) * (isNear(fileOf(test), source) ? 0.1 : 1);
  };
  return tests
    .map((test) => ({ test, weight: weigh(test) }))
    .sort((a, b) => a.weight - b.weight)
    .map(({ test }) => test);
}
