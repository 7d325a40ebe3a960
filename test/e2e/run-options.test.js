// The pack reads a run's options wherever the engine does.
const assert = require("node:assert/strict");
const { useStack } = require("../cli/on-rig");
const { assertBlocked, assertPassed } = require("../rig/scenarios/support/assertions");
const { platform, runner } = require("./support/platform");

const PROVIDER = "urn:pulumi:prod::infra::pulumi:providers:kubernetes::shop";
const deletesMap = ({ steps }) =>
  steps.some(({ op, type }) => op === "delete" && type.endsWith(":ConfigMap"));

describe("options that are not flags, when the map leaves the program", function () {
  this.timeout(5 * 60_000);
  const stack = useStack("light", { pulumi: "3.277" });
  const deployed = { mode: "CONFIG_MAP", mapped: ["nodes"], roles: ["nodes"], nodes: { workers: "nodes" } };
  const preview = (options) => runner(stack, deployed)("preview", { mapped: undefined }, options);
  const args = ["--target", PROVIDER, "--target-dependents"];
  before(() => stack().deploy(platform, deployed));
  afterEach(() => stack().writeProject());

  it("blocks the deletion of a target's dependent under PULUMI_OPTION_REFRESH", async () => {
    const result = await preview({ args, env: { PULUMI_OPTION_REFRESH: "true" } });
    assert.ok(deletesMap(result));
    assertBlocked(result, { "aws-auth-no-delete": ["aws-auth"] });
  });

  it("blocks it in a project that always refreshes", async () => {
    stack().writeProject({ options: { refresh: "always" } });
    assertBlocked(await preview({ args }), { "aws-auth-no-delete": ["aws-auth"] });
  });

  it("passes when PULUMI_OPTION_TARGET spares the map", async () => {
    const result = await preview({ env: { PULUMI_OPTION_TARGET: "**::workers,**::nodes" } });
    assert.ok(!deletesMap(result));
    assertPassed(result);
  });
});
