const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { readRunOptions } = require("../../../dist/policies/evidence/process/run-options");
const { useFakePrograms } = require("../../support/fake-program");

const URNS = ["urn:a::b(1)", "urn:a::web", "urn:a::x,y"];

describe("a run's options", () => {
  const fakes = useFakePrograms();
  const read = (line, variables = {}) => {
    const named = Object.entries(variables).map(([name, value]) => [`PULUMI_OPTION_${name}`, value]);
    return readRunOptions(line.split(" "), Object.fromEntries(named));
  };

  it("name the command, whatever the values of the flags", () => {
    const lines = ["destroy --run-program", "-C destroy up", "up --message refresh", "--refresh preview", ""];
    assert.deepEqual(
      lines.map((line) => read(line).onlyRunsProgram),
      [true, false, false, false, undefined],
    );
  });

  it("name the stack in each way that Pulumi takes", () => {
    for (const line of [
      "-s prod",
      "-sprod",
      "-s=prod",
      "-ys prod",
      "--stack dev --stack=prod",
      "-m -s -rsprod",
    ])
      assert.equal(read(line, { STACK: "other" }).stack, "prod", line);
    assert.equal(read("up -r=false", { STACK: "prod" }).stack, "prod");
    assert.equal(readRunOptions([], { PULUMI_STACK: "prod" }).stack, "prod");
  });

  for (const [line, REFRESH, isAlways, refreshes] of [
    ["up", undefined, false, false],
    ["up -yr", undefined, false, true],
    ["up --refresh false", undefined, false, true],
    ["up --refresh=1", "false", false, true],
    ["up -m --refresh", undefined, false, false],
    ["", "True", false, true],
    ["", "", true, true],
    ["up", "0", true, false],
    ["up --refresh=false", "true", true, false],
    ["up -r=false", undefined, true, false],
  ]) {
    it(`${refreshes ? "refresh" : "do not refresh"} with "${line}", the variable ${REFRESH} and always ${isAlways}`, () => {
      const options = isAlways ? "options:\r\n  refresh: always\r\n" : "";
      fs.writeFileSync(path.join(fakes.dir, "Pulumi.yaml"), `\uFEFFname: infra\r\n${options}`);
      assert.equal(read(line, { REFRESH, CWD: fakes.dir }).refreshes, refreshes);
    });
  }

  it("spare what neither a flag nor a variable targets", () => {
    assert.deepEqual(URNS.map(read("up -t urn:a::b(1) --target=**::web").spares), [false, false, true]);
    assert.deepEqual(URNS.map(read("-t *:a::web", { TARGET: 'c,"urn:a::x,y"' }).spares), [
      true,
      false,
      false,
    ]);
    assert.deepEqual(URNS.map(read("", { EXCLUDE: "c,**web" }).spares), [false, true, false]);
    assert.equal(read("up", { TARGET: "" }).isTargeted, false);
  });

  it("force the replacement of what --replace and --target-replace name", () => {
    const { forcesReplacement } = read("up --replace **web -t **y", { TARGET_REPLACE: URNS[0] });
    assert.deepEqual(URNS.map(forcesReplacement), [true, true, false]);
  });
});
