// One outage, from the block to the repair, on each supported Node and Pulumi CLI.
const { outages } = require("../rig/scenarios/fargate-role-wiped");
const { guarded } = require("../rig/scenarios/support/outage");
const { describeScenarios } = require("../rig/scenarios/support/suite");

for (const node of ["20", "22"]) {
  for (const pulumi of ["3.125", "3.277"]) {
    describe(`Node ${node} and Pulumi ${pulumi}`, () => {
      describeScenarios("light", [guarded(outages[0])], { node, pulumi, isStock: true });
    });
  }
}
