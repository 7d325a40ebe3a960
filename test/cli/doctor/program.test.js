const r = require("../../support/resources");
const {
  ABSENT,
  ACCEPTING,
  AUTO_MODE,
  MIXED,
  NO_AWS,
  OPS,
  REFUSED,
  aws,
  entry,
  live,
  reports,
  requiring,
  roles,
  writtenBy,
} = require("./support");

const { EC2, MANAGER, USER, VIEWER, accessEntry, dataOf, fargate, managed } = r;

const NODES = [EC2("nodes")];
const GUEST = [...NODES, VIEWER("guest")];
const PROGRAM = /^(What to change|Before the next update)/;
const FROZEN = { provider: { enableConfigMapMutable: undefined } };
const secretly = (entries) => ({ data: { mapRoles: r.secret(JSON.stringify(entries)) } });
/** The declared map, with keys that kubectl has added. */
function byKubectl(keys) {
  const fields = Object.fromEntries(Object.keys(keys).map((key) => [`f:${key}`, {}]));
  const managedFields = [{ manager: "kubectl-patch", operation: "Update", fieldsV1: { "f:data": fields } }];
  return live({ mapRoles: NODES, ...keys }, { metadata: { managedFields } });
}
const besideMap = (data) => r.awsAuth(dataOf(data), { name: "extra", patch: true, provider: r.provider() });

describe("what a diagnosis asks the program to declare", () => {
  reports("program", PROGRAM, {
    "is nothing where it declares every entry": [[{}, roles()], "faulty"],
    "is EKS's entries and those added by hand, on a mutable map": [
      [{ ...FROZEN, library: true, late: fargate("pods") }, roles(VIEWER("guest"))],
      "faulty",
      /enableConfigMapMutable[^]*roleMappings[^]*role\/pods[^]*role\/guest/,
    ],
    "is no entry where ignoreChanges keeps the live ones": [
      [{ map: { ignoreChanges: ["data.mapRoles"] } }, roles(VIEWER("guest"))],
      "faulty",
    ],
    "is a group that was added by hand": [
      [{ roles: GUEST }, roles(...NODES, { ...VIEWER("guest"), groups: ["viewers", "deployers"] })],
      "healthy",
      /deployers/,
    ],
    "is a live user, though the map declares no mapUsers": [
      [{}, byKubectl({ mapUsers: [USER("ci")] })],
      "healthy",
      /user\/ci/,
    ],
    "is no live user or other key, where a patch writes only mapRoles": [
      [
        { map: { patch: true } },
        live({ mapRoles: NODES, mapUsers: [USER("ci")], mapAccounts: ["444455556666"], note: "a" }),
      ],
      "healthy",
    ],
    "is a live role, where a patch writes mapRoles": [
      [{ map: { patch: true } }, roles(...GUEST)],
      "healthy",
      /role\/guest/,
    ],
    "is no mapping for someone who has an access entry": [
      [{ mode: MIXED }, roles(...GUEST), aws(MIXED, [entry("guest", "STANDARD", { groups: ["viewers"] })])],
      "healthy",
    ],
    "is the accounts that kubectl added": [
      [{}, byKubectl({ mapAccounts: ["444455556666"] })],
      "healthy",
      /into mapAccounts/,
    ],
    "is a live account beside those that it has": [
      [
        { accounts: ["444455556666"] },
        live({ mapRoles: NODES, mapAccounts: ["444455556666", "777788889999"] }),
      ],
      "healthy",
      /into mapAccounts/,
    ],
    "is no mapping for Auto Mode nodes, which cannot use one": [
      [{ mode: MIXED, cluster: AUTO_MODE }, roles(...NODES, EC2("auto")), aws(MIXED)],
      "faulty",
      /^(?![^]*mapRoles)[^]*"EC2"/,
    ],
    "is no account or other key that it has already": [
      [
        { accounts: ["444455556666"], late: besideMap({ note: "a" }) },
        live({ mapRoles: NODES, mapAccounts: ["444455556666"], note: "a" }),
      ],
      "healthy",
    ],
    "is a copy of a live entry that may be secret": [
      [secretly(NODES), roles(...GUEST)],
      "healthy",
      /Copy the entry/,
    ],
    "is the entry that nodes need, in a secret map": [
      [
        { ...secretly(NODES), late: managed("batch"), map: { metadata: { annotations: {} } } },
        roles(...NODES),
      ],
      "faulty",
      /system:nodes/,
    ],
    "is a working entry without its ARN, where a secret one is wrong": [
      [secretly([{ ...EC2("nodes"), groups: [] }]), roles()],
      "faulty",
      /rolearn: ROLE_ARN/,
    ],
    "is a list that the cluster can read": [
      [{ roles: [...NODES, { username: "lost" }] }, roles(...NODES)],
      "healthy",
      /Mend the program's mapRoles/,
    ],
    "is the restored entries, wherever another stack writes the map": [
      [{ map: false }, roles()],
      "faulty",
      /does not declare aws-auth/,
    ],
    "is nothing where another stack's map is healthy": [[{ map: false }, roles(...GUEST)], "healthy"],
    "is the mode that someone has turned on by hand": [
      [{}, roles(...NODES), aws(MIXED)],
      "healthy",
      /authenticationMode.*API_AND_CONFIG_MAP/,
    ],
    "is no mapping after a switch to API mode by hand": [
      [{}, roles(...GUEST, { username: "lost" }), aws("API", [entry("nodes", "EC2_LINUX")])],
      "healthy",
      /to API, which it is in\.$/,
    ],
    "is no mode for a cluster that it only looks up": [
      [{ cluster: { external: true } }, roles(...NODES), aws(MIXED)],
      "healthy",
    ],
    "is no mode for a cluster outside the stack": [
      [{ cluster: false }, roles(...NODES), aws(MIXED)],
      "healthy",
    ],
  });
});

describe("what a diagnosis asks so that the next update can write the map", () => {
  const unforced = (map, provider) => ({ map: { metadata: { annotations: {} }, ...map }, provider });
  const PATCH = unforced({ patch: true });
  const HALFWAY = { pendingReplacement: true };
  const NO_FORCE = /^(?![^]*patchForce)[^]*role\/guest/;
  const CLIENT_SIDE = { enableServerSideApply: "false" };
  reports("take-over", PROGRAM, {
    "is a mutable map after a repair": [[FROZEN, roles()], "faulty", /enableConfigMapMutable/],
    "is a mutable map before an edit": [[FROZEN, roles(...GUEST)], "healthy", /enableConfigMapMutable/],
    "is a mutable map wherever the pack warns of it": [
      [FROZEN, roles(...NODES)],
      "healthy",
      /enableConfigMapMutable/,
    ],
    "is force on a patch whose key kubectl repairs": [[PATCH, roles()], "faulty", /patchForce/],
    "is no force on a patch that has it": [[{ map: { patch: true } }, roles()], "faulty"],
    "is no force on a ConfigMap whose key kubectl repairs": [
      [unforced(), writtenBy(["vpcLambda"], [])],
      "faulty",
    ],
    "is force on a ConfigMap whose key EKS shares": [
      [unforced(), writtenBy([MANAGER, "vpcLambda"], GUEST)],
      "healthy",
      /patchForce/,
    ],
    "is no force where nothing is to be written": [[unforced(), writtenBy(["vpcLambda"], NODES)], "healthy"],
    "is force on a ConfigMap that kubectl wrote, with which a preview conflicts": [
      [unforced(), writtenBy(["kubectl-client-side-apply"], NODES)],
      "healthy",
      /patchForce/,
    ],
    "is force on a patch whose key kubectl edited": [
      [PATCH, writtenBy(["kubectl-edit"], GUEST)],
      "healthy",
      /patchForce/,
    ],
    "is no force on a patch that owns its key": [[PATCH, writtenBy([MANAGER], GUEST)], "healthy", NO_FORCE],
    "is no force on a patch of another key than the repaired one": [
      [{ ...PATCH, data: dataOf({ mapUsers: [] }) }, roles()],
      "faulty",
    ],
    "is no force with client-side apply": [
      [unforced({}, CLIENT_SIDE), writtenBy(["vpcLambda"], GUEST)],
      "healthy",
      NO_FORCE,
    ],
    "is only force where an older provider has yet to finish a replacement": [
      [unforced(HALFWAY), ABSENT],
      "faulty",
      /patchForce.*$/,
    ],
    "is an upsert where a newer provider has yet to finish a replacement": [
      [{ map: HALFWAY, provider: { version: "4.32.0" } }, ABSENT],
      "faulty",
      /`PULUMI_K8S_UPSERT_EXISTING_OBJECTS=true`/,
    ],
    "is server-side apply too where a client-side provider has yet to finish one": [
      [{ map: HALFWAY, provider: { ...CLIENT_SIDE, version: "4.29.0" } }, ABSENT],
      "faulty",
      /SERVER_SIDE_APPLY=true PULUMI_K8S_UPSERT/,
    ],
    "is no upsert for a patch whose replacement is unfinished": [
      [{ map: { ...HALFWAY, patch: true }, provider: { version: "4.32.0" } }, ABSENT],
      "faulty",
    ],
  });
});

describe("the cure for a fault that no map can end", () => {
  const STANDARD = aws(MIXED, [entry("nodes", "STANDARD")]);
  reports("cures", /^(Repair|What to change)/, {
    "is a role of its own for Fargate": [
      [{ late: fargate("nodes") }, roles(...NODES)],
      "faulty",
      /pod execution role of its own/,
    ],
    "is a role of its own for Fargate, beside the repair of their lost entry": [
      [{ late: fargate("nodes") }, roles()],
      "faulty",
      /does not end every fault[^]*pod execution role of its own/,
    ],
    "is a mapping in the program for nodes whose ARN nothing shows": [
      [{ cluster: false, roles: [] }, roles()],
      "faulty",
      /Add this to mapRoles/,
    ],
    "is to delete an access entry whose type is wrong only in AWS, and then to refresh": [
      [{ mode: MIXED, late: accessEntry("nodes", "EC2_LINUX") }, roles(...NODES), STANDARD],
      "faulty",
      /delete-access-entry[^]*Run `pulumi up --refresh`/,
    ],
    "is a refresh where AWS lacks a declared policy": [
      [
        { mode: MIXED, late: [accessEntry("ops"), r.adminPolicy("ops")] },
        roles(...NODES),
        aws(MIXED, [entry("ops", "STANDARD")]),
      ],
      "faulty",
      /pulumi up --refresh/,
    ],
    "is to delete an access entry of the wrong type, and declare the right one": [
      [{ mode: MIXED }, roles(...NODES), STANDARD],
      "faulty",
      /delete-access-entry[^]*EC2_LINUX/,
    ],
    "is the right type for a declared access entry": [
      [{ mode: MIXED, late: accessEntry("nodes", "STANDARD") }, roles(...NODES), STANDARD],
      "faulty",
      /EC2_LINUX.*nodes-access/,
    ],
    "is a refresh where AWS lacks a declared access entry": [
      [{ mode: MIXED, late: accessEntry("ops") }, roles(...NODES), aws(MIXED)],
      "faulty",
      /pulumi up --refresh/,
    ],
    "is no refresh where only the state shows a bare access entry": [
      [{ ...OPS, mode: MIXED, late: accessEntry("ops") }, roles(...OPS.roles), NO_AWS, ACCEPTING],
      "faulty",
      /AmazonEKSClusterAdminPolicy/,
    ],
    "is no refresh where the program itself declares a bare access entry": [
      [
        { ...OPS, mode: MIXED, late: accessEntry("ops") },
        roles(...OPS.roles),
        aws(MIXED, [entry("ops", "STANDARD")]),
      ],
      "faulty",
      /AmazonEKSClusterAdminPolicy/,
    ],
    "is an access entry for nodes in API mode": [
      [{ mode: "API" }, REFUSED, aws("API")],
      "faulty",
      /EC2_LINUX/,
    ],
    "is an access entry for Auto Mode nodes in mixed mode": [
      [{ mode: MIXED, cluster: AUTO_MODE }, roles(...NODES), aws(MIXED)],
      "faulty",
      /"EC2"/,
    ],
    "is more rights on an access entry that hides a mapping": [
      [{ ...OPS, mode: MIXED }, roles(...OPS.roles), aws(MIXED, [entry("ops", "STANDARD")])],
      "faulty",
      /AmazonEKSClusterAdminPolicy/,
    ],
    "is a mapping for a required principal": [
      [{}, roles(...NODES), NO_AWS, requiring("ops")],
      "faulty",
      /Declare a mapping/,
    ],
    "is an access entry for a required principal in mixed mode": [
      [{ mode: MIXED }, roles(...NODES), aws(MIXED), requiring("ops")],
      "faulty",
      /Declare an access entry/,
    ],
  });
});
