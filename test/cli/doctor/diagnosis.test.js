const r = require("../../support/resources");
const { NO_AWS, OPS, diagnoses, instance, requiring, roles, running, withPath } = require("./support");

const { ADMIN, BY_ID, EC2, FG, VIEWER, WIN, arnOf, fargate, dataOf, managed } = r;
const EXEMPT = { stack: "prod", reason: "a bastion", expires: "2999-01-01" };
const exempting = (exemption) => ({
  "aws-auth-node-roles-mapped": { exemptions: [{ ...EXEMPT, ...exemption }] },
});
const STRAY = running(instance("stray"));
const DEV = { ...VIEWER("dev"), groups: ["viewers", "deployers"] };
const UNNAMED = { ...EC2("stray"), username: "node" };

describe("a diagnosis in CONFIG_MAP mode", () => {
  diagnoses("diagnosis", {
    "passes a map with an extra entry": [[{}, roles(EC2("nodes"), ADMIN("guest"))], []],
    "restores a declared administrator beside a guest": [
      [OPS, roles(EC2("nodes"), VIEWER("guest"))],
      ["ops"],
      [EC2("nodes"), VIEWER("guest"), ADMIN("ops")],
    ],
    "gives a declared group back, and keeps the live one": [
      [OPS, roles(EC2("nodes"), VIEWER("ops"))],
      ["ops"],
      [EC2("nodes"), { ...ADMIN("ops"), groups: ["system:masters", "viewers"] }],
    ],
    "replaces a node entry with a wrong username": [
      [{}, roles({ ...EC2("nodes"), username: "node" })],
      ["nodes"],
      [EC2("nodes")],
    ],
    "replaces a node entry that renames running nodes": [
      [{}, roles(BY_ID("nodes"))],
      ["nodes"],
      [EC2("nodes")],
    ],
    "replaces a good node entry and the bad repeat that hides it": [
      [{}, roles(EC2("nodes"), { ...EC2("nodes"), groups: [] })],
      ["nodes"],
      [EC2("nodes")],
    ],
    "mends a node entry that the program has wrong too": [
      [{ roles: [{ ...EC2("nodes"), groups: [] }] }, roles()],
      ["nodes"],
      [EC2("nodes")],
    ],
    "adds the Windows group to a role that Linux nodes share": [
      [{ late: managed("nodes", { inputs: { amiType: "WINDOWS_CORE_2022_x86_64" } }) }, roles(EC2("nodes"))],
      ["nodes"],
      [WIN("nodes")],
    ],
    "drops the path of a declared role": [
      [{ roles: [EC2("nodes"), withPath(ADMIN("sso"))] }, roles(EC2("nodes"), withPath(ADMIN("sso")))],
      ["sso"],
      [EC2("nodes"), withPath(ADMIN("sso")), ADMIN("sso")],
    ],
    "re-admits no one from the state's outputs": [
      [{ map: { outputs: { data: dataOf({ mapRoles: [EC2("nodes"), ADMIN("left")] }) } } }, roles()],
      ["nodes"],
      [EC2("nodes")],
    ],
    "has no repair for a role that Fargate shares with EC2 nodes": [
      [{ late: fargate("nodes") }, roles(FG("nodes"))],
      ["nodes"],
    ],
    "restores the role of instances that only AWS shows": [
      [{}, roles(EC2("nodes")), STRAY],
      ["stray"],
      [EC2("nodes"), EC2("stray")],
    ],
    "takes an instance that is mapped as a person for no node": [
      [{}, roles(EC2("nodes"), VIEWER("stray")), STRAY],
      [],
    ],
    "leaves out a role that an exemption names": [
      [{}, roles(EC2("nodes")), STRAY, exempting({ arn: arnOf("stray") })],
      [],
    ],
    "ignores an exemption for the whole stack": [
      [{}, roles(EC2("nodes")), STRAY, exempting()],
      ["stray"],
      [EC2("nodes"), EC2("stray")],
    ],
    "names a required principal, and invents no rights for it": [
      [{}, roles(EC2("nodes")), NO_AWS, requiring("ops")],
      ["ops"],
    ],

    "leaves out an exempt role that the stack knows by name alone": [
      [{ late: r.selfManaged("batch") }, roles(EC2("nodes")), running(), exempting({ arn: arnOf("batch") })],
      [],
    ],
    "ignores an exemption that has expired": [
      [{}, roles(EC2("nodes")), STRAY, exempting({ arn: arnOf("stray"), expires: "2020-01-01" })],
      ["stray"],
      [EC2("nodes"), EC2("stray")],
    ],
    "gives back the one of two groups that is missing": [
      [{ roles: [EC2("nodes"), DEV] }, roles(EC2("nodes"), VIEWER("dev"))],
      ["dev"],
      [EC2("nodes"), DEV],
    ],
    "restores an entry that has no username and no groups": [
      [{ roles: [EC2("nodes"), { rolearn: arnOf("ci") }] }, roles(EC2("nodes"))],
      ["ci"],
      [EC2("nodes"), { rolearn: arnOf("ci") }],
    ],
    "restores nodes whose only entry has a path": [
      [{}, roles(withPath(EC2("nodes")))],
      ["nodes"],
      [withPath(EC2("nodes")), EC2("nodes")],
    ],
    "writes a node role's ARN without its path": [
      [{ late: managed("eks/batch", { name: "batch" }) }, roles(EC2("nodes"))],
      ["batch"],
      [EC2("nodes"), EC2("batch")],
    ],
    "names both kinds of node that a lost role cuts off": [
      [{ late: managed("nodes") }, roles()],
      ["nodes"],
      [EC2("nodes")],
    ],
    "mends a Fargate entry that lacks a group": [
      [{ late: fargate("pods") }, roles(EC2("nodes"), BY_ID("pods"))],
      ["pods"],
      [EC2("nodes"), FG("pods")],
    ],
    "passes EC2 nodes that the program names by instance ID": [
      [{ roles: [BY_ID("nodes")] }, roles(BY_ID("nodes"))],
      [],
    ],
    "passes Fargate pods on the entry that EKS wrote over the program's": [
      [{ roles: [EC2("nodes"), EC2("pods")], late: fargate("pods") }, roles(EC2("nodes"), FG("pods"))],
      [],
    ],
    "mends the declared entry of nodes that run elsewhere": [
      [{ roles: [EC2("nodes"), EC2("far")] }, roles(EC2("nodes"), { ...EC2("far"), username: "node" })],
      ["far"],
      [EC2("nodes"), EC2("far")],
    ],
    "mends the declared entry of Windows nodes that run elsewhere": [
      [{ roles: [EC2("nodes"), WIN("far")] }, roles(EC2("nodes"), EC2("far"))],
      ["far"],
      [EC2("nodes"), WIN("far")],
    ],
    "passes either node username on an entry whose nodes are not seen": [
      [{ roles: [EC2("nodes"), BY_ID("far")] }, roles(EC2("nodes"), EC2("far"))],
      [],
    ],
    "mends the entry of hybrid nodes that the configuration lists": [
      [
        {},
        roles(EC2("nodes"), EC2("rack")),
        running(),
        { "aws-auth-node-roles-mapped": { externalNodeRoles: [{ arn: arnOf("rack"), kind: "hybrid" }] } },
      ],
      ["rack"],
      [EC2("nodes"), BY_ID("rack")],
    ],
    "restores no declared entry that could never match": [
      [{ roles: [EC2("nodes"), { ...ADMIN("ops"), rolearn: "ops" }] }, roles(EC2("nodes"))],
      [],
    ],
    "lists once the instances of a role that the stack shows too": [
      [{}, roles(), running(instance("nodes"))],
      ["nodes"],
      [EC2("nodes")],
    ],
    "mends the entry of outside instances that has only a node's groups": [
      [{}, roles(EC2("nodes"), UNNAMED), STRAY],
      ["stray"],
      [EC2("nodes"), EC2("stray")],
    ],
    "mends the entry of outside instances that has only a node's username": [
      [{}, roles(EC2("nodes"), { ...EC2("stray"), groups: [] }), STRAY],
      ["stray"],
      [EC2("nodes"), EC2("stray")],
    ],
    "restores outside instances whose declared entry is broken too": [
      [{ roles: [EC2("nodes"), UNNAMED] }, roles(EC2("nodes")), STRAY],
      ["stray"],
      [EC2("nodes"), EC2("stray")],
    ],
    "restores a bastion's role as the person that the program declares": [
      [{ roles: [EC2("nodes"), VIEWER("stray")] }, roles(EC2("nodes")), STRAY],
      ["stray"],
      [EC2("nodes"), VIEWER("stray")],
    ],
    "restores nodes on a cluster that the stack does not hold": [
      [{ cluster: false }, roles()],
      ["nodes"],
      [EC2("nodes")],
    ],
    "takes the mode of a cluster outside the stack from AWS": [
      [{ cluster: false }, roles(EC2("nodes")), running()],
      [],
    ],
  });
});
