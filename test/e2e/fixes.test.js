// Each kind of fix, applied to a program on the light rig. A test goes on from where the one before it ended.
const assert = require("node:assert/strict");
const { renderFix } = require("../../dist/policies/findings/render/fix");
const { useStack } = require("../cli/on-rig");
const { ec2Entry, windowsEntry } = require("../rig/kit/entries");
const { assertBlocked, deployedFacts } = require("../rig/scenarios/support/assertions");
const { codeIn } = require("../rig/scenarios/support/pasting");
const { fixesFor, land } = require("./fixes/following");
const { handWritten, withLibrary } = require("./fixes/programs");

const ACCOUNT = "arn:aws:iam::111122223333";
const OPS = { arn: `${ACCOUNT}:role/ops`, username: "ops", groups: ["auditors", "system:masters"] };
const DEV = { arn: `${ACCOUNT}:role/dev`, username: "dev:{{SessionName}}", groups: ["viewers"] };

const nameOf = ({ urn }) => urn.replace(/.*::/, "");
const whoIn = ({ arn, resource, hasPath }) => (arn ? { arn } : { role: nameOf(resource), hasPath });
const mappingIn = ({ mapping: { principal, username, groups } }) => ({
  ...whoIn(principal),
  username,
  groups,
});
const accessEntryIn = ({ principal, entry }) => ({ ...whoIn(principal), ...entry });
const nodeMapping = (role) => ({ ...ec2Entry(), role });
const without = (all, name) => Object.fromEntries(Object.entries(all).filter(([key]) => key !== name));

describe("following the fixes of a hand-written map", function () {
  this.timeout(10 * 60_000);
  const stack = useStack("light");
  let now = { roles: { old: {} }, nodes: { web: "old" }, mappings: [nodeMapping("old"), OPS] };
  const fixes = (changes) => fixesFor(stack(), handWritten, { ...now, ...changes });
  const run = (changes, options) => land(stack(), handWritten, (now = { ...now, ...changes }), options);
  const mapping = (...more) => ({ mappings: [...now.mappings, ...more] });
  const unmapping = (name) => ({ mappings: now.mappings.filter(({ role }) => role !== name) });
  const roleArn = async (name) => (await deployedFacts(stack())).role(name).replace(/role\/.*\//, "role/");
  before(() => stack().deploy(handWritten, now));

  it("makes the map mutable, and declares an entry that was added by hand", async () => {
    const byHand = { rolearn: `${ACCOUNT}:role/oncall`, username: "oncall", groups: ["viewers"] };
    await stack().editLiveMap({ mapRoles: JSON.stringify([...(await stack().liveRoles()), byHand]) });
    const found = await fixes(mapping(DEV));
    assert.equal(nameOf(found("make-mutable")[0].on), "k8s");
    await run({
      provider: { enableConfigMapMutable: true },
      ...mapping(DEV, ...found("add-mapping").map(mappingIn)),
    });
  });

  it("maps a new role that has a path and a made-up name, and gives a renamed map its alias", async () => {
    const wish = {
      roles: { ...now.roles, batch: { path: "/teams/" } },
      nodes: { ...now.nodes, batch: "batch" },
    };
    const found = await fixes({ ...wish, map: { name: "renamed" } });
    const map = { name: "renamed", aliases: [found("aliases")[0].option.urn] };
    const access = await run({ ...wish, map, ...mapping(mappingIn(found("add-mapping")[0])) });
    assert.equal(access.get(await roleArn("batch")).username, ec2Entry().username);
  });

  it("retires nodes in two runs", async () => {
    const nodes = without(now.nodes, "batch");
    (await fixes({ nodes, ...unmapping("batch") }))("two-runs");
    await run({ nodes });
    await run({ roles: without(now.roles, "batch"), ...unmapping("batch") }, { retired: "batch" });
  });

  it("rotates a node role by the steps that both the preview and the update give", async () => {
    const swapped = {
      roles: { fresh: {} },
      nodes: { web: "fresh" },
      mappings: [...unmapping("old").mappings, nodeMapping("fresh")],
    };
    const [{ through }] = (await fixes(swapped))("rotate-role");
    assert.equal(through.type, "aws:iam/instanceProfile:InstanceProfile");
    const update = await stack().up({ pack: true });
    assertBlocked(update, { "aws-auth-node-roles-mapped": ["take three runs"] });
    assert.doesNotMatch(update.output, /To retire these nodes/);

    await run({ roles: { ...now.roles, fresh: {} }, ...mapping(nodeMapping("fresh")) });
    await run({ nodes: { [nameOf(through)]: "fresh" } });
    await run(swapped, { retired: "old" });
  });

  it("keeps everyone's username, groups and administration on the way to API mode", async () => {
    const accessEntries = (await fixes({ mode: "API" }))("add-access-entry").map(accessEntryIn);
    const people = accessEntries.filter(({ type }) => type === "STANDARD");
    await run({ mode: "API_AND_CONFIG_MAP", accessEntries: people });

    const nodes = accessEntries.filter((entry) => !people.includes(entry));
    const wish = { accessEntries: [...people, ...nodes], ...unmapping("fresh") };
    const [{ option }] = (await fixes(wish))("dependsOn");
    await run({ ...wish, map: { ...now.map, dependsOn: [nameOf(option.on)] } });
    const access = await run({ mode: "API" });
    assert.deepEqual(access.get(OPS.arn), { username: OPS.username, groups: OPS.groups });
  });
});

describe("following the fixes of an eks.Cluster", function () {
  this.timeout(10 * 60_000);
  const stack = useStack("light");
  let now = { pasted: [] };
  const fixes = (changes) => fixesFor(stack(), withLibrary, { ...now, ...changes });
  const run = (changes) => land(stack(), withLibrary, (now = { ...now, ...changes }));
  const pasting = (...all) => ({
    pasted: [...now.pasted, ...all.map((fix) => codeIn(renderFix(fix, "typescript")))],
  });
  before(() => stack().deploy(withLibrary, now));

  it("keeps a Windows entry for a role that a managed group holds in instanceRoles", async () => {
    const people = [{ roleArn: OPS.arn, username: OPS.username, groups: OPS.groups }];
    const found = await fixes({ people });
    assert.equal(found("make-mutable")[0].on, "library");
    const access = await run({ people, isMutable: true, ...pasting(found("add-mapping")[0]) });
    const windows = (await deployedFacts(stack())).role("windows");
    assert.deepEqual(access.get(windows).groups, windowsEntry().groups.toSorted());
  });

  it("lets go of the map through a transform", async () => {
    await stack().addCluster("other");
    const found = await fixes({ kubeconfig: stack().kubeconfig("other") });
    await stack().eks.deleteCluster("other");
    await run(pasting(...found("retainOnDelete")));
    const { resources } = (await stack().exportState()).deployment;
    assert.equal(resources.find((resource) => nameOf(resource) === "shop-nodeAccess").retainOnDelete, true);
  });
});
