const assert = require("node:assert/strict");
const { REPOSITORY } = require("../support/repository");
const { surfaceOf } = require("./surface");

const RELEASES = ["0.1.0", "0.2.0"].map((version) => require(`./${version}.json`));

describe("compatibility with every release", function () {
  this.timeout(120_000);

  for (const [part, factsNow] of Object.entries(surfaceOf(REPOSITORY))) {
    it(`keeps the released ${part}`, () => {
      const released = new Set(RELEASES.flatMap((release) => release[part] ?? []));
      const present = new Set(factsNow());
      assert.notEqual(released.size, 0);
      assert.deepEqual(
        [...released].filter((fact) => !present.has(fact)),
        [],
      );
    });
  }
});
