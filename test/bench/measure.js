function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Runs each variant once a round, starting from a different one each time, so that drift hits all alike. */
async function alternate(rounds, variants) {
  const names = Object.keys(variants);
  const results = [];
  for (let round = 0; round < rounds; round++) {
    const result = {};
    for (const name of names.map((_, i) => names[(i + round) % names.length])) {
      const start = performance.now();
      const extra = await variants[name]();
      result[name] = { seconds: (performance.now() - start) / 1000, ...extra };
    }
    results.push(result);
  }
  return {
    of: (name, measure = "seconds") => median(results.map((result) => result[name][measure])),
    ratio(name, base) {
      const ratios = results.map((result) => result[name].seconds / result[base].seconds);
      return `${median(ratios).toFixed(2)} (${Math.min(...ratios).toFixed(2)}–${Math.max(...ratios).toFixed(2)})`;
    },
  };
}

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
function header(...cells) {
  row(...cells);
  row(...cells.map(() => "---"));
}

module.exports = { alternate, header, row };
