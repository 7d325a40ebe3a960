// Seeded pairs: { name, before, after, args, editedByHand }.
const { seeded } = require("../authenticator/random");
const { randomBaseline } = require("./baselines");
const { CHANGES } = require("./changes");

const NAMES = Object.keys(CHANGES);

/** Applies the named changes to one cluster of `before`. Gives undefined if one does not apply. */
function applyChanges(random, before, names) {
  const pair = { before, after: structuredClone(before), args: [] };
  const cluster = random.pick(pair.after.clusters);
  const applies = (name) =>
    Array.isArray(cluster.map?.roles) &&
    CHANGES[name]({ random, pair, world: pair.after, cluster, map: cluster.map }) !== false;
  return names.every(applies) ? pair : undefined;
}

function pairWith(random, change) {
  for (;;) {
    const names = [...new Set(random.chance(0.3) ? [random.pick(NAMES), change] : [change])];
    const pair = applyChanges(random, randomBaseline(random), names);
    if (pair) return { name: names.join("; "), ...pair };
  }
}

/** Every change leads in turn, so a long run misses none. A shorter run is the start of a longer. */
function generatePairs(seed, count) {
  const random = seeded(seed);
  const waiting = [];
  return Array.from({ length: count }, (_, index) => {
    if (waiting.length === 0) waiting.push(...NAMES);
    const [change] = waiting.splice(random.int(0, waiting.length - 1), 1);
    const pair = pairWith(seeded(random.int(0, 2 ** 31)), change);
    return { ...pair, name: `pair ${seed}.${index + 1}: ${pair.name}` };
  });
}

module.exports = { generatePairs };
