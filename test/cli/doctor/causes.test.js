const r = require("../../support/resources");
const {
  ABSENT,
  AUTO_MODE,
  MIXED,
  OPS,
  REFUSED,
  aws,
  entry,
  live,
  ownedBy,
  reports,
  roles,
  writtenBy,
} = require("./support");

const { EC2, FG, MANAGER, USER, accessEntry, fargate, managed } = r;

const NODES = [EC2("nodes")];
const EKS = "vpcLambda";
const remade = live({ mapRoles: [] }, { metadata: { uid: "uid-2" } });

describe("the likely cause of an outage", () => {
  reports("causes", /^Likely cause/, {
    "is not given for a healthy cluster": [[{}, roles(...NODES)], "healthy"],
    "is an edit, where nothing shows by whom": [[{}, roles()], "faulty", /edited outside Pulumi\./],
    "is an edit by the key's manager": [[{}, writtenBy(["kubectl-edit"], [])], "faulty", /by "kubectl-edit"/],
    "is a null that someone wrote": [[{}, writtenBy(["kubectl-patch"], "null")], "faulty", /set to null/],
    "is a key that is gone": [[{}, live({})], "faulty", /has no mapRoles/],
    "is Pulumi, where it is among the key's managers": [
      [{ roles: [] }, writtenBy([EKS, MANAGER], "[]\n")],
      "faulty",
      /Pulumi wrote/,
    ],
    "is Pulumi, where the live text is the program's": [[{ roles: [] }, roles()], "faulty", /Pulumi wrote/],
    "is an update that dropped the entries which EKS had added": [
      [{ roles: [], late: managed("nodes"), early: r.selfManaged("batch") }, roles()],
      "faulty",
      /entries which EKS adds/,
    ],
    "may be an edit that Pulumi took over, where the program ignores the key": [
      [{ map: { ignoreChanges: ["data.mapRoles"] } }, writtenBy([MANAGER], [])],
      "faulty",
      /edited it with kubectl/,
    ],
    "is Pulumi, where the program ignores only another key": [
      [{ map: { ignoreChanges: ["data.mapUsers"] } }, writtenBy([MANAGER], [])],
      "faulty",
      /Pulumi wrote mapRoles last/,
    ],
    "is another stack, where this one declares no map": [
      [{ map: false }, writtenBy([MANAGER], [])],
      "faulty",
      /Another Pulumi stack/,
    ],
    "is not Pulumi, where nothing declares the map or shows its writer": [
      [{ map: false }, roles()],
      "faulty",
      /outside Pulumi/,
    ],
    "is EKS, where it manages the key": [[{}, writtenBy([EKS], [])], "faulty", /EKS wrote mapRoles last\./],
    "is EKS, where the key was left null": [[{}, live({ mapRoles: "null\n" })], "faulty", /left it null/],
    "is given for each key on its own": [
      [
        { users: [USER("ci")], late: fargate("pods") },
        live({ mapRoles: NODES }, { metadata: ownedBy(MANAGER) }),
      ],
      "faulty",
      /EKS adds[^]*has no mapUsers/,
    ],
    "is a deletion, where there is no map": [[{}, ABSENT], "faulty", /has no aws-auth/],
    "is a deletion, where the stack declares no map either": [
      [{ map: false }, ABSENT],
      "faulty",
      /has no aws-auth/,
    ],
    "is a replacement that stopped halfway": [
      [{ map: { pendingReplacement: true } }, ABSENT],
      "faulty",
      /in order to replace it/,
    ],
    "is a map that was made anew, where its uid is not the state's": [[{}, remade], "faulty", /made anew/],
    "is no new map, where the cluster gives no uid": [
      [{}, { state: "present", data: { mapRoles: "[]" } }],
      "faulty",
      /^Likely cause\n.*edited/,
    ],
    "is a missing access entry in API mode": [
      [{ mode: "API" }, REFUSED, aws("API")],
      "faulty",
      /ignores aws-auth/,
    ],
    "is the map, where a declared mapping is gone along with an access entry": [
      [{ ...OPS, mode: MIXED, late: accessEntry("ops") }, roles(...NODES), aws(MIXED)],
      "faulty",
      /mapRoles was edited/,
    ],
    "is not the map, where an access entry hides it": [
      [{ ...OPS, mode: MIXED }, roles(...OPS.roles), aws(MIXED, [entry("ops", "STANDARD")])],
      "faulty",
    ],
    "is not the map, where Fargate shares a role": [
      [{ late: fargate("nodes") }, roles(FG("nodes"))],
      "faulty",
    ],
    "is not the map, where Auto Mode nodes lack their access entry": [
      [{ mode: MIXED, cluster: AUTO_MODE }, roles(...NODES), aws(MIXED)],
      "faulty",
      /^Likely cause\n.*never made\.$/,
    ],
    "is not the map, where a declared access entry is gone": [
      [{ mode: MIXED, late: accessEntry("ops") }, roles(...NODES), aws(MIXED)],
      "faulty",
      /^Likely cause\n.*never made\.$/,
    ],
    "is not the map, where the declared access entry of nodes is gone": [
      [{ mode: MIXED, roles: [], late: accessEntry("nodes", "EC2_LINUX") }, roles(), aws(MIXED)],
      "faulty",
      /^Likely cause\n.*never made\.$/,
    ],
  });
});
