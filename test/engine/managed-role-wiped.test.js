const { outages } = require("../rig/scenarios/managed-role-wiped");
const { guarded } = require("../rig/scenarios/support/outage");
const { describeScenarios } = require("../rig/scenarios/support/suite");

describeScenarios("light", [guarded(outages[0])]);
