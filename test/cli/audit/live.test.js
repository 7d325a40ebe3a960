const assert = require("node:assert/strict");
const { AUDIT_FORMATS } = require("../../../dist/cli/audit/report");
const r = require("../../support/resources");
const {
  ABSENT,
  MIXED,
  NO_AWS,
  REFUSED,
  aws,
  entry,
  instance,
  live,
  roles,
  running,
  writtenBy,
} = require("../doctor/support");
const { audited, findingsOf, home, pool } = require("./fleet");

const { ADMIN, EC2, USER, VIEWER, accessEntry, adminPolicy, arnOf } = r;
const NODES = [EC2("nodes")];
const SOUND = { live: roles(...NODES), account: running() };
const API = { mode: "API", map: false };
const inIam = (account, ...known) => ({ ...account, roles: known });
const [UNMAPPED, SHUT_OUT] = ["platform node-roles-mapped", "platform admin-access"];
const WIPED = "platform warning live-entry-removed";
const people = home({ cluster: false, data: r.dataOf({ mapUsers: [USER("ci")] }), map: { patch: true } });

/** The stacks, what the cluster and AWS show beside a sound map and an empty account, the findings, and the fix. */
const CASES = {
  "nothing on a sound cluster": [{ platform: home(), pools: pool("nodes") }, {}, []],
  "nodes of another stack that the live map has lost": [
    { platform: home(), pools: pool("nodes") },
    { live: roles(VIEWER("dev")) },
    [UNMAPPED, WIPED],
    /doctor --repair/,
  ],
  "nodes that no stack holds": [
    { platform: home(), pools: pool("nodes") },
    { account: running(instance("stray")) },
    [UNMAPPED],
    /role\/stray/,
  ],
  "a node class that no stack holds": [
    { platform: home() },
    { nodeClasses: { state: "read", classes: [{ type: "EC2NodeClass", name: "gpu", role: "gpu" }] } },
    [UNMAPPED],
    /role\/gpu/,
  ],
  "a managed group that a write has unmapped": [
    { platform: home(), pools: [r.managed("batch")] },
    {},
    [UNMAPPED],
    /doctor --repair[^]*role\/batch/,
  ],
  "a declared administrator that the live map has lost": [
    { platform: home({ roles: [...NODES, ADMIN("ops")] }) },
    {},
    [SHUT_OUT],
    /doctor --repair/,
  ],
  "a user of a second stack's patch that the live map has lost": [
    { platform: home(), people },
    {},
    ["people admin-access"],
  ],
  "no hand edit in what a second stack's patch declares": [
    { platform: home(), people },
    { live: live({ mapRoles: NODES, mapUsers: [USER("ci")] }) },
    [],
  ],
  "a deleted map": [
    { platform: home({ nodes: pool("nodes") }) },
    { live: ABSENT },
    [UNMAPPED, "platform map-roles-not-null"],
  ],
  "a hand edit that the next write would wipe": [
    { platform: home({ map: { metadata: { annotations: {} } } }) },
    { live: writtenBy(["kubectl-edit"], [...NODES, VIEWER("guest")]) },
    [WIPED],
    /role\/guest[^]*patchForce/,
  ],
  "nodes with no access entry": [
    { platform: home(API), pools: pool("nodes") },
    { account: aws("API") },
    [UNMAPPED],
    /EC2_LINUX/,
  ],
  "another stack's access entry that AWS has lost": [
    { platform: home(API), pools: pool("nodes"), access: [accessEntry("nodes", "EC2_LINUX")] },
    { account: aws("API") },
    [UNMAPPED],
    /up --refresh` in the stack that declares it/,
  ],
  "another stack's policy that AWS has lost": [
    { platform: home(API), access: [accessEntry("ops"), adminPolicy("ops")] },
    { account: aws("API", [entry("ops", "STANDARD")]) },
    [SHUT_OUT],
    /up --refresh/,
  ],
  "an entry that is older than its role": [
    { platform: home(API), pools: pool("nodes") },
    {
      account: inIam(aws("API", [entry("nodes", "EC2_LINUX", { createdAt: 1000 })]), {
        name: "nodes",
        arn: arnOf("nodes"),
        createdAt: 9000,
      }),
    },
    [UNMAPPED],
    /create it again/,
  ],
  "an orphaned entry, once for all stacks": [
    { platform: home({ mode: MIXED }), people },
    {
      live: live({ mapRoles: NODES, mapUsers: [USER("ci")] }),
      account: inIam(aws(MIXED, [entry("left", "STANDARD")]), { name: "left" }),
    },
    [SHUT_OUT],
    /delete-access-entry --cluster-name shop --region us-west-2 --principal-arn \S+role\/left/,
  ],
};

describe("audit --live", () => {
  for (const [name, [fleet, shown, expected, fix]] of Object.entries(CASES)) {
    it(`finds ${name}`, async () => {
      const { report } = await audited(fleet, { live: { shop: { ...SOUND, ...shown } } });
      assert.deepEqual([findingsOf(report), report.unreadable], [expected, []]);
      if (fix) assert.match(String(report.stacks[0].findings[0].fix.text), fix);
    });
  }

  it("leaves out what an exemption or a disabled policy excuses", async () => {
    const exemptions = [{ stack: "platform/prod", reason: "left", expires: "2999-01-01" }];
    for (const options of [{ exemptions }, "disabled"]) {
      const config = { "aws-auth-admin-access": options };
      const platform = home({ roles: [...NODES, ADMIN("ops")] });
      assert.equal((await audited({ platform }, { config, live: { shop: SOUND } })).report.verdict, "passed");
    }
  });

  it("takes the mode from AWS, and confirms a step that the states only point to", async () => {
    const audit = await audited(
      { platform: home() },
      { live: { shop: { ...SOUND, account: aws(MIXED, [entry("nodes", "EC2_LINUX")]) } } },
    );
    const [{ mode, next, unconfirmed }] = JSON.parse(AUDIT_FORMATS.json(audit)).clusters;
    assert.deepEqual([mode, next, unconfirmed], [MIXED, "remove-mappings", undefined]);
    assert.doesNotMatch(AUDIT_FORMATS.text(audit, {}), /as far as/);
  });

  describe("with a cluster that cannot be read", () => {
    const fleet = { platform: home(), pools: pool("nodes"), blog: home({ name: "blog" }) };
    const outcomeOf = async (clusters, config) => {
      const {
        verdict,
        clusters: all,
        unreadable,
      } = JSON.parse(AUDIT_FORMATS.json(await audited(fleet, { live: clusters, config })));
      return { verdict, statuses: all.map(({ name, status }) => `${name} ${status}`), unreadable };
    };
    for (const [what, shown, warning] of [
      ["its map", { live: REFUSED }, "cluster-unreadable"],
      ["its node classes", { nodeClasses: REFUSED }, "cluster-unreadable"],
      ["its account", { account: NO_AWS }, "account-unreadable"],
    ]) {
      it(`calls it unknown for want of ${what}, and judges the others`, async () => {
        const shop = { ...SOUND, ...shown };
        const { verdict, statuses, unreadable } = await outcomeOf({ shop, blog: SOUND });
        assert.deepEqual([verdict, statuses], ["incomplete", ["shop unknown", "blog ok"]]);
        assert.match(unreadable[0].cause, new RegExp(`^Cluster "shop": .*${warning}`));
        const faulty = await outcomeOf({ shop, blog: { ...SOUND, account: running(instance("stray")) } });
        assert.deepEqual([faulty.verdict, faulty.statuses], ["blocked", ["blog fault", "shop unknown"]]);
        // Without AWS there is no kubeconfig either.
        const config = { "aws-auth-hazards": { silence: [...new Set([warning, "cluster-unreadable"])] } };
        assert.equal((await outcomeOf({ shop, blog: SOUND }, config)).verdict, "passed");
      });
    }
  });

  describe("signs in", () => {
    const provider = r.resource("pulumi:providers:aws", "default", { profile: "planted" });
    const endpoint = "https://shop111122223333.gr7.us-west-2.eks.amazonaws.com";
    const eks = home({ map: false, cluster: { provider, outputs: { endpoint } } });
    const fleet = { platform: home({ cluster: false }), eks: [provider, eks[0]], pools: pool("nodes") };
    const settingsOf = async (urn) => ({ urn });
    async function askedWith(shown, options) {
      const asked = [];
      const { report } = await audited(fleet, { live: { shop: { ...SOUND, ...shown } }, asked, ...options });
      return { verdict: report.verdict, asked };
    }
    const onlyOwn = ({ kubeconfig }) => (kubeconfig === "shop" ? REFUSED : SOUND.live);

    it("with nothing that a file names, and reads once for all the cluster's stacks", async () => {
      const { verdict, asked } = await askedWith({ live: onlyOwn });
      assert.deepEqual([verdict, asked.filter(({ what }) => what === "live").length], ["incomplete", 1]);
      assert.doesNotMatch(JSON.stringify(asked), /planted|get-token|pulumi:providers/);
    });

    it("with --all, as the provider of the stack that holds the cluster", async () => {
      const { asked } = await askedWith({}, { settingsOf });
      assert.deepEqual(asked[0].settings, { urn: provider.urn.replace("::infra::", "::eks::") });
    });

    it("with --all, by the stack's own kubeconfig where that identity is refused", async () => {
      assert.equal((await askedWith({ live: onlyOwn }, { settingsOf })).verdict, "passed");
    });
  });
});
