// The one table of scenarios, which runs on both settings. A row is `{ name, run(stack) }`.
const { guarded, unguarded } = require("./support/outage");

/** Each has the outage as it was reported, and then any variants. */
const reports = [
  require("./fargate-role-wiped").outages,
  require("./managed-role-wiped").outages,
  require("./replace-strands-nodes").outages,
  require("./null-after-revert").outages,
  require("./already-exists").outages,
];
const outages = reports.flat();

const others = [
  ...require("./refresh").scenarios,
  ...require("./self-managed-nodes").scenarios,
  ...require("./hand-written-map").scenarios,
  ...require("./healthy").scenarios,
  ...require("./unreadable-state").scenarios,
];

module.exports = {
  harms: outages.map(unguarded),
  repairs: outages.map(guarded),
  variantRepairs: reports.flatMap((all) => all.slice(1)).map(guarded),
  others,
};
