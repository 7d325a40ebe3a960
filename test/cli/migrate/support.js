// Plans a migration as `aws-auth-guard migrate` does, from the usual stack.
const { migrationsFor } = require("../../../dist/cli/migrate/command");
const { recognise } = require("../../../dist/cli/input/recognise");
const { MIGRATION_FORMATS } = require("../../../dist/cli/migrate/text");
const { notesOn } = require("../../../dist/cli/migrate/notes");
const { parseSettings } = require("../../../dist/cli/input/config/settings");
const { everythingAbout } = require("../../../dist/policies/model/queries/needs");
const { exportOf } = require("../support");
const r = require("../../support/resources");

const { accessEntry, arnOf, dataOf } = r;
const UNREADABLE = { state: "unreadable", failure: { cause: "it timed out", cure: "Try again." } };
const NODES_ENTRY = accessEntry("nodes", "EC2_LINUX");
/** The access entry that an eks.Cluster gives its default role, or its instanceRole. */
const LIBRARY_ENTRY = accessEntry("nodes", "EC2_LINUX", {
  urn: "urn:pulumi:prod::infra::eks:index:Cluster$aws:eks/accessEntry:AccessEntry::main-defaultNodeGroupInstanceRole",
});
const mixed = (settings) => ({ mode: "API_AND_CONFIG_MAP", ...settings });
/** The nodes have moved, and their mapping is gone. */
const late = (resources, settings) =>
  mixed({ roles: [], late: [NODES_ENTRY, resources].flat(), ...settings });
const live = (keys) => ({ state: "present", data: dataOf(keys) });

function account(entries, more) {
  const accessEntries = Object.entries(entries).map(([name, type]) => ({
    principalArn: arnOf(name),
    type,
    groups: [],
    policies: [],
  }));
  const arn = "arn:aws:eks:us-west-2:111122223333:cluster/shop";
  return {
    state: "read",
    arn,
    mode: "API_AND_CONFIG_MAP",
    nodes: [],
    accessEntries,
    kubeconfig: r.kubeconfig("shop"),
    ...more,
  };
}

const silencing = (...silence) => ({ "aws-auth-hazards": { silence } });
/** Most cases bring only the evidence that they are about. */
const ACCEPTING = silencing("cluster-unreadable", "account-unreadable");

/** The one cluster's JSON, with the text beside it. */
async function plan(settings, { language, columns, config = ACCEPTING, ...outside } = {}) {
  const sources = { needs: everythingAbout };
  for (const [name, answer] of Object.entries(outside)) sources[name] = async () => answer;
  const evidence = recognise(JSON.stringify(exportOf(r.stack(settings))));
  const all = await migrationsFor({ ...evidence, language, sources }, parseSettings(JSON.stringify(config)));
  const [json, text] = ["json", "text"].map((format) => MIGRATION_FORMATS.get(format)(all, { columns }));
  return { ...JSON.parse(json).clusters[0], notes: notesOn(all[0]).map(String), text };
}

module.exports = { account, late, LIBRARY_ENTRY, live, mixed, plan, silencing, UNREADABLE };
