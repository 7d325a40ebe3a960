function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

async function timed(work) {
  const start = performance.now();
  const extra = await work();
  return { seconds: (performance.now() - start) / 1000, ...extra };
}

function summaryOf(results) {
  return {
    of: (name, measure = "seconds") => median(results.map((result) => result[name][measure])),
    ratio(name, base) {
      const ratios = results.map((result) => result[name].seconds / result[base].seconds);
      return `${median(ratios).toFixed(2)} (${Math.min(...ratios).toFixed(2)}–${Math.max(...ratios).toFixed(2)})`;
    },
  };
}

const rotated = (names, round) => names.map((_, i) => names[(i + round) % names.length]);

/** Runs each variant once a round, starting from a different one each time, so that drift hits all alike. */
async function alternate(rounds, variants) {
  const results = [];
  for (let round = 0; round < rounds; round++) {
    const result = {};
    for (const name of rotated(Object.keys(variants), round)) result[name] = await timed(variants[name]);
    results.push(result);
  }
  return summaryOf(results);
}

/** Runs all variants at once. Each is told its place, which changes every round. */
async function together(rounds, variants) {
  const results = [];
  for (let round = 0; round < rounds; round++) {
    const runs = rotated(Object.keys(variants), round).map(async (name, place) => [
      name,
      await timed(() => variants[name](place)),
    ]);
    results.push(Object.fromEntries(await Promise.all(runs)));
  }
  return summaryOf(results);
}

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
function header(...cells) {
  row(...cells);
  row(...cells.map(() => "---"));
}

module.exports = { alternate, header, row, together };
