// `npm test` runs the rest on this rig: each reported outage, from its block to its repair.
const { harms, others, variantRepairs } = require("../rig/scenarios");
const { describeScenarios } = require("../rig/scenarios/support/suite");

describeScenarios("light", [...harms, ...variantRepairs, ...others]);
