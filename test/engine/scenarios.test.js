const { describeScenarios } = require("../rig/scenarios/support/suite");

describeScenarios("light");
