const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { commandLinesByPs } = require("../../../dist/policies/evidence/process/engine");

describe("the engine's command line", () => {
  it("is read with ps, together with its parent's", async () => {
    const child = spawn("sleep", ["60"]);
    await once(child, "spawn");
    try {
      const [own, parent] = commandLinesByPs(child.pid);
      assert.deepEqual(own, ["sleep", "60"]);
      assert.match(parent.join(" "), /node|mocha/);
    } finally {
      child.kill();
    }
  });
});
