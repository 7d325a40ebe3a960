// What a fix adds to an entry, so that the entry takes effect.
const r = require("../support/resources");
const { edit } = require("../support/verdicts");
const { wordings } = require("./support");

const { BY_ID, EC2, managed } = r;
const MIXED = "API_AND_CONFIG_MAP";
const activation = r.resource("aws:ssm/activation:Activation", "rack", { iamRole: "rack" });
const config = {
  "aws-auth-node-roles-mapped": { externalNodeRoles: [{ arn: r.arnOf("rack"), kind: "hybrid" }] },
};
const dropHybrid = (settings) =>
  edit(
    { roles: [EC2("nodes"), BY_ID("rack")], late: [activation], ...settings },
    { roles: [EC2("nodes")] },
    { config },
  );

wordings("the fix for an unmapped role", [
  [
    "goes into the live map too where ignoreChanges names mapRoles",
    edit({ map: { ignoreChanges: ["data.mapRoles"] } }, { late: r.selfManaged("batch") }),
    /add the entry to the live map too/,
  ],
  [
    "needs a library that forces its write, where EKS writes mapRoles too",
    edit({ library: true, map: { metadata: { annotations: {} } } }, { late: [managed("m")] }),
    /the write also needs @pulumi\/eks 2\.3 or later/,
  ],
  [
    "sets the mode on the eks.Cluster for hybrid nodes",
    dropHybrid({ library: true }),
    /Set this on eks\.Cluster "main".*\s+authenticationMode: "API_AND_CONFIG_MAP"/,
  ],
  [
    "doubts the mode of another stack's cluster for hybrid nodes",
    dropHybrid({ cluster: false }),
    /unless it does already[^]*The cluster is not this stack's/,
  ],
  [
    "keeps the creator's flag of a cluster that has no accessConfig, which would else be replaced",
    dropHybrid({}),
    /accessConfig: \{ authenticationMode[^]*ignoreChanges: \["accessConfig\.bootstrap/,
  ],
  [
    "leaves a mode alone that takes hybrid nodes",
    dropHybrid({ mode: MIXED }),
    /role\/rack/,
    /authenticationMode/,
  ],
]);

wordings("the fix for an entry that only the cluster has", [
  [
    "is to copy it, where one of its groups is secret",
    edit(
      {
        late: [r.accessEntry("v", "STANDARD", { inputs: { kubernetesGroups: [r.secret("night-shift")] } })],
        mode: MIXED,
      },
      { roles: [EC2("nodes"), r.ADMIN("ops")] },
      {
        live: r.dataOf({
          mapRoles: [EC2("nodes"), { ...r.VIEWER("eve"), groups: ["viewers", "night-shift"] }],
        }),
      },
    ),
    /Copy the entry from `kubectl .*` into mapRoles in ConfigMap "auth"\./,
    /night-shift/,
  ],
]);
