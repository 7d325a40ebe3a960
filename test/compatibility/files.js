// Inputs whose reports, taken together, have every field of the JSON report.
const { eventsOf, exportOf, manifestOf, previewOf, step } = require("../cli/support");
const r = require("../support/resources");

const roles = [r.EC2("nodes"), r.ADMIN("ops")];
const map = { sourcePosition: "project:///index.ts#12,5" };
const healthy = r.stack({ roles, map });
const blocked = previewOf(healthy, r.stack({ roles: [r.ADMIN("ops")], map }));
const mixed = (late) => r.stack({ roles, mode: "API_AND_CONFIG_MAP", late });
const entries = [r.accessEntry("ci", "STANDARD"), r.adminPolicy("ci"), r.managed("managed")];
const immutable = (settings) => r.stack({ provider: { enableConfigMapMutable: undefined }, ...settings });
const created = (provider, metadata) => {
  const settings = { provider, nodes: [], early: [r.managed("nodes")] };
  return previewOf(r.stack({ ...settings, map: false }), r.stack({ ...settings, map: { metadata } }));
};
const replacing = { auth: (old, next) => step("replace", old, next) };

module.exports = {
  "healthy.json": previewOf(healthy, healthy),
  "blocked.json": blocked,
  "-dash.json": blocked,
  "events.json": eventsOf(blocked),
  "entries.json": previewOf(mixed(entries), mixed(entries)),
  "grown.json": previewOf(healthy, r.stack({ roles: [...roles, r.VIEWER("dev")] })),
  "deleted.json": previewOf(healthy, r.stack({ map: false })),
  "replaced.json": previewOf(immutable(), immutable({ roles }), replacing),
  "incomplete.json": { ...previewOf([], []), changeSummary: { same: 9 } },
  "export.json": exportOf(healthy),
  "mixed.json": exportOf(mixed(entries)),
  "accounts.json": exportOf(
    r.stack({ data: { ...r.dataOf({ mapRoles: roles }), mapAccounts: '["111122223333"]' } }),
  ),
  "checkpoint.json": { version: 3, checkpoint: { latest: exportOf(healthy).deployment } },
  "manifest.json": manifestOf({ mapRoles: "null" }),
  "immutable.json": exportOf(immutable({ roles })),
  "created.json": created({}),
  "unforced.json": created({}, { annotations: {} }),
  "created-4.29.json": created({ version: "4.29.0" }, { annotations: {} }),
};
