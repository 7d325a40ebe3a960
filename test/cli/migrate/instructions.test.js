const assert = require("node:assert/strict");
const r = require("../../support/resources");
const { transcriptIn } = require("../../support/transcript");
const { account, late, LIBRARY_ENTRY, live, mixed, plan } = require("./support");

const { accessEntry, ADMIN, dataOf, EC2, fargate, FG, managed, USER, VIEWER, WIN } = r;
const [python, yaml] = [{ language: "python" }, { language: "other" }];
const ignoring = (path, settings) => ({ ...settings, cluster: { ignoreChanges: [path] } });
const NATIVE = {
  type: "aws-native:eks:Cluster",
  urn: "urn:pulumi:prod::infra::aws-native:eks:Cluster::shop-eks",
};
const inAws = (mode, entries = {}) => ({ account: account(entries, { mode }) });
const MOVED = { roles: [EC2("nodes")] };
const UNFORCED = { metadata: { annotations: {} } };
const secretly = (mapRoles) => ({ data: r.secret(dataOf({ mapRoles })) });
const viewer = (name, inputs) =>
  accessEntry(name, "STANDARD", { inputs: { kubernetesGroups: ["viewers"], ...inputs } });
const EVE = viewer("eve", { principalArn: USER("eve").userarn, userName: "eve" });

/** A case is `[name, settings, outside]`, under the step that it must come to. */
const CASES = {
  "enable-access-entries": [
    ["ignore the creator's flag where accessConfig is new", {}, python],
    ["touch only the mode of an accessConfig", { mode: "CONFIG_MAP" }],
    [
      "do not ignore the creator's flag twice",
      ignoring("accessConfig.bootstrapClusterCreatorAdminPermissions"),
    ],
    [
      "narrow an ignoreChanges that would hide the mode",
      ignoring("accessConfig", { mode: "CONFIG_MAP" }),
      python,
    ],
    ["use aws-native's class for the mode", { cluster: NATIVE }, python],
    ["set an eks.Cluster's own argument, as YAML for Go", { library: true }, yaml],
    ["send the mode to the stack that holds the cluster, and go on with the entries", { cluster: false }],
    ["send only the mode there where AWS will show it", { cluster: false }, inAws("CONFIG_MAP")],
    ["send only the mode there where EKS makes every entry", { cluster: false, nodes: [managed("nodes")] }],
  ],
  "add-access-entries": [
    ["add an entry for each mapping", mixed({ roles: [EC2("nodes"), ADMIN("ops")] })],
    ["catch up with a mode that was set by hand", { mode: "CONFIG_MAP" }, inAws("API_AND_CONFIG_MAP")],
    ["leave the mode of another stack's cluster alone", { cluster: false }, inAws("API_AND_CONFIG_MAP")],
    [
      "mask a secret map, and refer to a role of the stack",
      mixed({
        ...secretly([EC2("nodes"), VIEWER("v"), EC2("spare"), { ...ADMIN("ops"), groups: [] }]),
        early: [r.role("nodes"), r.role("ops")],
      }),
    ],
    [
      "mask only the group that is secret elsewhere",
      late(viewer("v", { kubernetesGroups: [r.secret("night-shift")] })),
      { live: live({ mapUsers: [USER("eve", ["viewers", "night-shift"])] }) },
    ],
  ],
  "remove-mappings": [
    ["empty both keys", late(EVE, { ...MOVED, users: [USER("eve", ["viewers"])] })],
    [
      "make the map mutable in the same update",
      late([], { ...MOVED, provider: { enableConfigMapMutable: undefined } }),
    ],
    [
      "keep Fargate and an unverified Windows group in mapRoles alone",
      late([fargate("team/f"), managed("m")], { roles: [EC2("nodes"), FG("f"), WIN("m")], users: [] }),
    ],
    ["keep a Fargate mapping whose profile is elsewhere", late([], { roles: [EC2("nodes"), FG("f")] })],
    [
      "declare no mapping that the live map lacks",
      late(managed("m"), MOVED),
      { live: live({ mapRoles: [EC2("nodes")] }) },
    ],
    ["force the write where EKS writes mapRoles too", late(managed("m"), { ...MOVED, map: UNFORCED })],
    ["force nothing where only the program writes", late([], { ...MOVED, map: UNFORCED })],
    [
      "leave a gap for each secret ARN that stays",
      late([fargate("f"), r.role("f")], secretly([EC2("nodes"), FG("f"), FG("g")])),
    ],
    [
      "empty instanceRoles and declare what EKS wrote for Fargate",
      late([fargate("f"), r.role("f")], { library: true, ...MOVED }),
      python,
    ],
    [
      "leave an eks.Cluster's instanceRole to the library",
      mixed({
        library: true,
        roles: [EC2("nodes"), VIEWER("v")],
        late: [LIBRARY_ENTRY, viewer("v"), managed("nodes")],
      }),
    ],
    ["send an ignored key to kubectl", late([], { ...MOVED, map: { ignoreChanges: ["data"] } })],
    [
      "send a mapping that only the cluster has to kubectl, beside the program's edit",
      late(EVE, MOVED),
      { live: live({ mapRoles: [EC2("nodes")], mapUsers: [USER("eve", ["viewers"])] }) },
    ],
  ],
  "switch-to-api": [
    ["remove a hand-written map with the switch", late([])],
    ["remove the map only after another stack has switched", late([], { cluster: false })],
    ["empty an eks.Cluster's mappings with the switch", late([], { library: true })],
    [
      "have no map to remove where the cluster has none",
      late([], { map: false }),
      { live: { state: "absent" } },
    ],
    [
      "do not make a map mutable that needs no edit",
      late([], { provider: { enableConfigMapMutable: undefined } }),
    ],
  ],
  done: [
    ["are none without a map", { mode: "API", map: false }],
    ["retire a map that the cluster ignores", { mode: "API" }],
    [
      "catch up with a switch by hand, and never empty the instanceRoles beside a default role",
      { library: true, late: [r.role("main-instanceRole-role")] },
      inAws("API"),
    ],
  ],
};

describe("a migration's instructions", () => {
  const assertWording = transcriptIn(`${__dirname}/messages/instructions.txt`);
  for (const [step, cases] of Object.entries(CASES)) {
    for (const [name, settings, outside] of cases) {
      it(name, async () => {
        const { next, blockers, text } = await plan(settings, outside);
        assert.deepEqual([next, blockers], [step, []], text);
        assertWording(name, text.replace(/^ {2}Note: .*\n\n/gm, ""));
      });
    }
  }
});
