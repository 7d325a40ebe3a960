// One table of situations, through the pack, the gate, doctor, audit and migrate. They must agree on who has access.
const assert = require("node:assert/strict");
const path = require("node:path");
const { readSettings } = require("../../dist/cli/input/config");
const { readSavedFile } = require("../../dist/cli/input/recognise");
const { judge } = require("../../dist/cli/judge");
const { migrationsFor } = require("../../dist/cli/migrate/command");
const { everythingAbout } = require("../../dist/policies/model/queries/needs");
const r = require("../support/resources");
const { runPolicies } = require("../support/run-policies");
const { audited } = require("./audit/fleet");
const { aws, diagnosed, entry, live } = require("./doctor/support");
const { exportOf, folder, previewOf, save } = require("./support");

const { ADMIN, BY_ID, EC2, VIEWER, WIN } = r;
const MIXED = "API_AND_CONFIG_MAP";
const admin = { isAdministrator: true };
const OPS = ["ops", "STANDARD", admin];
const NODES = ["nodes", "EC2_LINUX"];

/** The program, and the cluster and account once it is deployed. `gone` names the roles that it no longer has. */
function worldOf({
  mode = "CONFIG_MAP",
  roles = [EC2("nodes"), ADMIN("ops")],
  entries = [],
  gone = [],
  more,
}) {
  const names = ["nodes", "ops", "dev"];
  const declared = entries.flatMap(([name, type, { groups, isAdministrator } = {}]) => [
    r.accessEntry(name, type, { inputs: { kubernetesGroups: groups } }),
    ...(isAdministrator ? [r.adminPolicy(name)] : []),
  ]);
  const real = entries.map(([name, type, { groups = [], isAdministrator } = {}]) =>
    entry(name, type, {
      groups,
      policies: isAdministrator ? [{ arn: r.ADMIN_POLICY, isClusterWide: true }] : [],
    }),
  );
  const early = [...names.filter((name) => !gone.includes(name)).map((name) => r.role(name)), ...declared];
  const inIam = names.map((name) => ({ name, arn: gone.includes(name) ? undefined : r.arnOf(name) }));
  return {
    resources: r.stack({ mode, roles, early, map: mode === "API" ? false : undefined, ...more }),
    live: live({ mapRoles: roles }),
    account: { ...aws(mode, real), roles: inIam },
  };
}

const WINDOWS = { nodes: r.managed("nodes", { inputs: { amiType: "WINDOWS_CORE_2022_x86_64" } }) };

/** A healthy start, what a run changes, and who then lacks the access that they need or are meant to have. */
const SITUATIONS = {
  "a viewer is added": [{}, { roles: [EC2("nodes"), ADMIN("ops"), VIEWER("dev")] }, []],
  "the nodes' mapping is dropped": [{}, { roles: [ADMIN("ops")] }, ["nodes"]],
  "the nodes' mapping gets a username that cannot work": [
    {},
    { roles: [{ ...EC2("nodes"), username: "node" }, ADMIN("ops")] },
    ["nodes"],
  ],
  "the nodes' mapping loses its groups": [
    {},
    { roles: [{ ...EC2("nodes"), groups: [] }, ADMIN("ops")] },
    ["nodes"],
  ],
  "the nodes' mapping gets the role's path": [{}, { roles: [EC2("eks/nodes"), ADMIN("ops")] }, ["nodes"]],
  "Windows nodes get the mapping of Linux ones": [
    { roles: [WIN("nodes"), ADMIN("ops")], more: WINDOWS },
    { roles: [EC2("nodes"), ADMIN("ops")] },
    ["nodes"],
  ],
  "nodes that are named by instance ID stay so": [
    { roles: [BY_ID("nodes"), ADMIN("ops")] },
    { roles: [ADMIN("ops"), BY_ID("nodes")] },
    [],
  ],
  "the nodes' role is deleted": [{}, { gone: ["nodes"] }, ["nodes"]],
  "the administrator's role is deleted": [{}, { gone: ["ops"] }, ["ops"]],
  "the mapping of nodes that have an access entry is dropped": [
    { mode: MIXED, entries: [NODES] },
    { roles: [ADMIN("ops")] },
    [],
  ],
  "mapped nodes get a STANDARD entry": [{ mode: MIXED }, { entries: [["nodes", "STANDARD"]] }, ["nodes"]],
  "mapped nodes get an entry that renames them": [
    { mode: MIXED },
    { entries: [["nodes", "EC2"]] },
    ["nodes"],
  ],
  "a mapped administrator gets an entry with the admin policy": [{ mode: MIXED }, { entries: [OPS] }, []],
  "a mapped administrator gets a bare entry": [{ mode: MIXED }, { entries: [["ops", "STANDARD"]] }, ["ops"]],
  "a mapped administrator gets an entry with only viewers": [
    { mode: MIXED },
    { entries: [["ops", "STANDARD", { groups: ["viewers"] }]] },
    ["ops"],
  ],
  "a mapped viewer gets an entry with its group": [
    { mode: MIXED, roles: [EC2("nodes"), ADMIN("ops"), VIEWER("dev")] },
    { entries: [["dev", "STANDARD", { groups: ["viewers"] }]] },
    [],
  ],
  "a mapped viewer gets a bare entry": [
    { mode: MIXED, roles: [EC2("nodes"), ADMIN("ops"), VIEWER("dev")] },
    { entries: [["dev", "STANDARD"]] },
    ["dev"],
  ],
  "in API mode, a viewer is added": [
    { mode: "API", entries: [NODES, OPS] },
    { entries: [NODES, OPS, ["dev", "STANDARD", { groups: ["viewers"] }]] },
    [],
  ],
  "in API mode, the nodes' entry is deleted": [
    { mode: "API", entries: [NODES, OPS] },
    { entries: [OPS] },
    ["nodes"],
  ],
  "in API mode, the administrator's role is deleted": [
    { mode: "API", entries: [NODES, OPS] },
    { gone: ["ops"] },
    ["ops"],
  ],
};

const namesIn = (arns) => [...new Set(arns.map((arn) => String(arn).replace(/.*\//, "")))].sort();
const kindsOf = (findings) => findings.map(({ policy, warningId }) => warningId ?? policy).sort();

async function inputOf(document, { live: map, account }, needs) {
  const input = await readSavedFile(path.join(folder, save("agreement.json", document)));
  return { ...input, sources: { live: async () => map, account: async () => account, needs } };
}

describe("the pack, the gate, doctor, audit and migrate", () => {
  for (const [name, [start, edit, harmed]] of Object.entries(SITUATIONS)) {
    it(`agree on who has access when ${name}`, async () => {
      const [before, after] = [worldOf(start), worldOf({ ...start, ...edit })];
      const settings = await readSettings(undefined);

      const { violations } = await runPolicies({
        ...before,
        before: before.resources,
        after: after.resources,
      });
      const ofPack = violations.map(({ finding }) => finding);
      const gate = await judge(
        await inputOf(previewOf(before.resources, after.resources), before),
        settings,
        false,
      );
      const doctor = await diagnosed(after.resources, after.live, after.account);
      const { report } = await audited({ infra: after.resources }, { live: { shop: after } });
      const [migration] = await migrationsFor(
        await inputOf(exportOf(after.resources), after, everythingAbout),
        settings,
      );

      const lacking = ({ principals }) =>
        principals
          .filter(({ outcome, defect }) => defect ?? ["loses", "none"].includes(outcome))
          .map((row) => row.name);
      const views = {
        pack: ofPack.flatMap(({ principalKeys }) => principalKeys),
        gate: lacking(gate.clusters[0]),
        doctor: doctor.cutOff,
        audit: report.stacks[0].findings
          .filter(({ level }) => level === "error")
          .flatMap(({ arn }) => arn ?? []),
        auditTable: lacking(report.stacks[0].clusters[0]),
      };
      for (const [view, arns] of Object.entries(views))
        assert.deepEqual({ [view]: namesIn(arns) }, { [view]: harmed });
      assert.deepEqual(kindsOf(gate.findings), kindsOf(ofPack));
      assert.deepEqual(
        [doctor.health, report.verdict],
        harmed.length > 0 ? ["faulty", "blocked"] : ["healthy", "passed"],
      );

      // Whoever has an access entry has moved, if and only if that entry is enough.
      const holders =
        migration.next === "done" ? [] : after.account.accessEntries.map(({ principalArn }) => principalArn);
      const moved = migration.moves
        .filter(({ is }) => is === "moved")
        .map(({ principal }) => principal.role.name);
      assert.deepEqual(
        namesIn(moved),
        namesIn(holders).filter((holder) => !harmed.includes(holder)),
      );
    });
  }
});
