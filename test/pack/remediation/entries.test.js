const assert = require("node:assert/strict");
const {
  afterRemediation,
  EDITED,
  library,
  liveWith,
  mapIn,
  OWN,
  providerIn,
  remediated,
  rolesIn,
} = require("../../support/remediation");
const r = require("../../support/resources");

const { EC2, fargate, FG, managed } = r;
const both = (settings) => ({ before: library(settings), after: library({ roles: EDITED, ...settings }) });
const IGNORING = { map: { ignoreChanges: ["data.mapRoles"] } };
const inAws = (...names) => ({
  nodes: names.map((name) => ({ what: "managed-group", name, owners: [], roleArn: r.arnOf(name) })),
});
const mixed = (...late) => both({ mode: "API_AND_CONFIG_MAP", late });

/** The roles under a comment of the guard's, with a star for those of nodes outside the stack. */
function keptIn({ sent }) {
  const marks = mapIn(sent).inputs.data.mapRoles.matchAll(/# Kept by aws-auth-guard(.*): \S+\/(\w+)/g);
  return [...marks].map(([, outside, name]) => (outside ? `${name}*` : name));
}

describe("the entries that remediation keeps", () => {
  for (const [name, run, ...expected] of [
    [
      "include a role whose running group gains a new one",
      {
        before: library({ late: [managed("m")] }),
        after: library({ roles: EDITED, late: [managed("m"), managed("m", { name: "new" })] }),
        live: liveWith(EC2("m")),
      },
      "m",
    ],
    [
      "leave out an entry whose username someone has changed",
      {
        ...both({ late: [managed("m")] }),
        live: liveWith({ ...EC2("m"), username: "system:node:{{EC2PrivateDNSName}}:x" }),
      },
    ],
    [
      "leave out an entry by session, which EKS never gives a group",
      { ...both({ late: [managed("m")] }), live: liveWith(r.BY_ID("m")) },
    ],
    [
      "leave out a Windows entry that someone has named by session",
      {
        ...both({ late: [managed("m", { inputs: { amiType: "WINDOWS_CORE_2022_x86_64" } })] }),
        live: liveWith({ ...r.WIN("m"), username: r.BY_ID("m").username }),
      },
    ],
    [
      "are none in a new ConfigMap that cannot be created over the live one",
      {
        before: library({ map: false }),
        after: library({
          library: false,
          map: { metadata: { annotations: {} } },
          provider: { enableServerSideApply: "false" },
        }),
      },
    ],
    ["leave out an entry that cannot serve the role's nodes", { live: liveWith(EC2("pods")) }],
    [
      "leave out an entry under mapUsers",
      {
        live: r.dataOf({
          mapRoles: OWN,
          mapUsers: [{ ...FG("pods"), rolearn: undefined, userarn: r.arnOf("pods") }],
        }),
      },
    ],
    ["leave out a look-alike on another role", { live: liveWith(FG("pods"), FG("other")) }, "pods"],
    [
      "leave out a group's role that has an access entry",
      { ...mixed(managed("m"), r.accessEntry("m", "EC2_LINUX")), live: liveWith(EC2("m")) },
    ],
    [
      "include Fargate's role beside its access entry",
      mixed(fargate("pods"), r.accessEntry("pods", "FARGATE_LINUX")),
      "pods",
    ],
    [
      "tell another stack's roles from those that this one uses too",
      {
        ...both({ late: [managed("m")] }),
        live: liveWith(EC2("m"), EC2("theirs")),
        account: inAws("m", "theirs"),
      },
      ...["m", "theirs*"],
    ],
    ["are none on a new cluster", { before: [] }],
    ["are none in API mode", both({ mode: "API" })],
    [
      "are none under ignoreChanges",
      { before: library(IGNORING), after: library({ ...IGNORING, users: [r.USER("eve")] }) },
    ],
    ["are none in a map that the run renames", { after: library({ roles: EDITED, map: { name: "other" } }) }],
    [
      "are none in a map that is made anew over a retained one",
      { ...both({ map: { retainOnDelete: true } }), remediating: ["aws-auth-node-roles-mapped"] },
    ],
    ["are none in a text that does not parse", { after: library({ roles: "- [" }) }],
    [
      "go into a map that the program declares for the first time",
      { before: library({ map: false }), after: library({ roles: OWN, map: { patch: true } }) },
      "pods",
    ],
  ]) {
    it(name, async () => assert.deepEqual(keptIn(await remediated(run)), expected));
  }

  it("are only other stacks' when an edit cannot read the cluster", async () => {
    const run = { live: liveWith(FG("pods"), EC2("theirs")), account: inAws("theirs") };
    const later = { ...(await afterRemediation(run)), after: library(), live: "unreadable" };
    assert.deepEqual(keptIn(await remediated(later)), ["theirs*"]);
  });

  it("gain no unexplained role while AWS does not answer", async () => {
    const run = { ...both({ late: [] }), live: liveWith(EC2("theirs")), account: inAws("theirs") };
    const { before } = await afterRemediation(run);
    const later = {
      before,
      after: library({ late: [] }),
      live: liveWith(EC2("theirs"), EC2("stray")),
      account: "unreadable",
    };
    assert.deepEqual(keptIn(await remediated(later)), ["theirs*"]);
  });

  it("lose one that the program has declared since, also while the cluster cannot be read", async () => {
    const { before } = await afterRemediation({
      ...both({ late: [] }),
      live: liveWith(EC2("theirs")),
      account: inAws("theirs"),
    });
    const roles = [...EDITED, EC2("theirs")];
    const { sent } = await remediated({ before, after: library({ late: [], roles }), live: "unreadable" });
    assert.deepEqual(rolesIn(sent), roles);
  });

  it("gain none in an unchanged program while the cluster has a hand-made entry", async () => {
    const { before } = await afterRemediation();
    const after = library({ roles: EDITED, late: [fargate("pods"), managed("m")] });
    const live = r.dataOf({ mapRoles: [...EDITED, FG("pods"), EC2("m"), r.VIEWER("by-hand")] });
    assert.deepEqual(keptIn(await remediated({ before: [...before, managed("m")], after, live })), ["pods"]);
  });

  it("make the text secret if only one of their ARNs is", async () => {
    const late = [
      fargate("pods", { inputs: { podExecutionRoleArn: r.secret(r.arnOf("pods")) } }),
      managed("m"),
    ];
    const { sent } = await remediated({ ...both({ late }), live: liveWith(FG("pods"), EC2("m")) });
    assert.match(mapIn(sent).inputs.data.mapRoles.plaintext, /role\/pods/);
  });

  it("go into the declaration of mapRoles, not a patch of mapUsers", async () => {
    const patched = (roles) => {
      const resources = library({ roles });
      const patch = r.awsAuth(r.dataOf({ mapUsers: [r.USER("eve")] }), {
        name: "users",
        patch: true,
        provider: providerIn(resources),
      });
      return resources.toSpliced(2, 0, patch);
    };
    const { sent } = await remediated({ before: patched(OWN), after: patched(EDITED) });
    assert.deepEqual(Object.keys(mapIn(sent).inputs.data), ["mapUsers"]);
    assert.deepEqual(keptIn({ sent: sent.slice(3) }), ["pods"]);
  });

  it("add no mapRoles to a map that has none", async () => {
    const { sent } = await remediated(both({ roles: undefined, users: [r.USER("eve")] }));
    assert.deepEqual(Object.keys(mapIn(sent).inputs.data), ["mapUsers"]);
  });
});

describe("what remediation reads", () => {
  it("is not AWS where the stack explains every entry", async () => {
    assert.deepEqual((await remediated()).queries, []);
  });

  it("is AWS only for the roles that the stack does not explain", async () => {
    const { queries } = await remediated({
      live: liveWith(FG("pods"), EC2("theirs")),
      account: inAws("theirs"),
    });
    assert.deepEqual(
      queries.map(({ roleNames }) => roleNames),
      [["theirs"]],
    );
  });

  it("is nothing where ignoreChanges covers mapRoles", async () => {
    const same = library(IGNORING);
    assert.equal((await remediated({ before: same, after: same })).reads.size, 0);
  });
});
