// What a run says while only remediation keeps it safe.
const { BOTH, EDITED, library, liveWith } = require("../support/remediation");
const r = require("../support/resources");
const { verdicts } = require("../support/verdicts");

const { EC2, FG, fargate, managed } = r;
const KEPT = "warn remediated";
const MUTABLE = { provider: { enableConfigMapMutable: "true" } };
const remediating = (settings, changes, rest) => ({
  before: library({ ...MUTABLE, ...settings }),
  after: library({ ...MUTABLE, ...settings, roles: EDITED, ...changes }),
  live: liveWith(FG("pods")),
  remediating: BOTH,
  ...rest,
});

verdicts("remediated", [
  [
    "an edit of a map that is not mutable",
    remediating({ provider: {}, late: [] }, {}, { live: liveWith() }),
    KEPT,
  ],
  ["an edit that would wipe a Fargate role", remediating(), KEPT],
  ["an edit that would wipe the role of a Fargate profile which goes", remediating({}, { late: [] }), KEPT],
  [
    "an edit that drops one of a role's two Fargate profiles",
    remediating(
      { late: [fargate("pods"), { ...fargate("pods"), urn: `${fargate("pods").urn}-old` }] },
      { late: [fargate("pods")] },
    ),
    KEPT,
  ],
  [
    "an edit that would wipe the role of another stack's managed group",
    remediating(
      { late: [managed("pool")] },
      {},
      {
        live: liveWith(EC2("pool"), EC2("far")),
        account: { nodes: [{ what: "managed-group", name: "far", owners: [], roleArn: r.arnOf("far") }] },
      },
    ),
    KEPT,
  ],
  ["an edit that needs no remediation", remediating({ late: [] }, {}, { live: liveWith() })],
]);
