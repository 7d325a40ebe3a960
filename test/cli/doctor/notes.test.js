const r = require("../../support/resources");
const {
  ACCEPTING,
  MIXED,
  NO_AWS,
  aws,
  entry,
  instance,
  live,
  ownedBy,
  reports,
  requiring,
  roles,
  running,
} = require("./support");

const { ADMIN, EC2, USER, VIEWER } = r;

const NODES = [EC2("nodes")];
const SEEN = running();
const STRAY = running(instance("stray"));
const UNSURE = "- rolearn: .inf";
const NAMELESS = { cluster: false, nodes: [], provider: { kubeconfig: undefined } };
const at = (server) => ({ ...roles(...NODES), server });

describe("the notes of a diagnosis", () => {
  reports("notes", /^Notes/, {
    "are none where everything was read": [[{}, roles(...NODES), SEEN], "healthy"],
    "say what was not read at an accepted risk": [
      [{}, roles(...NODES), NO_AWS, ACCEPTING],
      "healthy",
      /AWS.*cannot be read.*accepts that/,
    ],
    "say which server kubectl read, where the stack names no cluster": [
      [NAMELESS, at("https://eks.example.com"), NO_AWS, ACCEPTING],
      "healthy",
      /kubectl read https:..eks\.example\.com/,
    ],
    "leave the server out where the stack shows it": [[{}, at(r.endpointOf("shop")), SEEN], "healthy"],
    "name the nodes whose role cannot be traced": [
      [
        { late: r.group("far", { launchTemplate: { name: "far" }, tags: [r.clusterTag()] }) },
        roles(...NODES),
        SEEN,
      ],
      "healthy",
      /"far" cannot be traced/,
    ],
    "warn that only a tag makes nodes of some instances": [
      [{}, roles(...NODES), STRAY],
      "faulty",
      /Only the cluster's tag/,
    ],
    "do not doubt instances that the program maps": [
      [{ roles: [...NODES, EC2("stray")] }, roles(...NODES), STRAY],
      "faulty",
    ],
    "do not doubt instances that the live map admits": [
      [{}, roles(...NODES, EC2("stray")), STRAY],
      "healthy",
    ],
    "do not doubt instances on a role that the stack's nodes use": [
      [{ roles: [] }, roles(), running(instance("nodes"))],
      "faulty",
    ],
    "do not doubt instances on the role of a managed group": [
      [
        {},
        roles(...NODES),
        running(instance("stray"), instance("stray", { what: "managed-group", name: "batch" })),
      ],
      "faulty",
    ],
    "do not take a required principal for instances": [
      [{}, roles(...NODES), SEEN, requiring("ops")],
      "faulty",
    ],
    "warn that a refresh has overwritten the declared map": [
      [
        { users: [USER("ci")], map: { stored: ownedBy("kubectl-edit") } },
        live({ mapRoles: NODES, mapUsers: [USER("ci")] }),
        SEEN,
      ],
      "healthy",
      /A refresh has replaced/,
    ],
    "list the text that earlier repairs set aside": [
      [
        {},
        live({
          mapRoles: NODES,
          "mapRoles.before-repair": "a",
          "mapUsers.before-repair-12": "b",
          "old.mapRoles.before-repair": "c",
          "mapRoles.before-repair.bak": "d",
        }),
        SEEN,
      ],
      "healthy",
      /under "mapRoles.before-repair", "mapUsers.before-repair-12"\./,
    ],
    "name the one key that an earlier repair set aside": [
      [{}, live({ mapRoles: NODES, "mapRoles.before-repair": "a" }), SEEN],
      "healthy",
      /delete that key/,
    ],
    "do not repeat that a key cannot be parsed": [
      [{}, live({ mapRoles: NODES, mapUsers: "a: [" }), SEEN],
      "faulty",
    ],
    "say nothing of the map in API mode": [
      [{}, roles({ username: "lost" }), aws("API", [entry("nodes", "EC2_LINUX")])],
      "healthy",
    ],
  });
});

describe("a live map with items that the cluster drops or misreads", () => {
  reports("items", /^(Broken|What to change)/, {
    "is a fault that names each": [
      [{}, roles(...NODES, { username: "lost" }, { ...VIEWER("dev"), groups: "viewers" }), SEEN],
      "faulty",
      /item 2[^]*item 3/,
    ],
  });
});

describe("a diagnosis with missing evidence", () => {
  const SEALED = {
    "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270",
    ciphertext: "AAAA",
  };
  reports("doubts", /./, {
    "is not healthy while AWS is unread": [
      [{}, roles(...NODES), NO_AWS],
      "unknown",
      /throttling.*account-unreadable[^]*Could not judge/,
    ],
    "is not healthy while the node classes are unread": [
      [{}, { ...roles(...NODES), nodeClasses: NO_AWS }],
      "unknown",
      /node classes cannot be read/,
    ],
    "writes no repair while AWS may show another role": [
      [{}, roles(), NO_AWS],
      "faulty",
      /No manifest can be trusted/,
    ],
    "calls no one cut off whom an unread access entry may admit": [
      [{ mode: MIXED, roles: [...NODES, ADMIN("ops")] }, roles(...NODES), NO_AWS],
      "unknown",
      /unknown +\S+role.ops/,
    ],
    "says how far a verdict goes whose risk is accepted": [
      [{}, roles(...NODES), NO_AWS, ACCEPTING],
      "healthy",
      /as far as could be read/,
    ],
    "writes no repair of a map that the authenticator might read in another way": [
      [{}, live({ mapRoles: UNSURE }), SEEN],
      "faulty",
      /no telling how the cluster reads the live mapRoles/,
    ],
    "gives no verdict where a declared key is a sealed secret": [
      [{ users: SEALED }, roles(...NODES), SEEN],
      "unknown",
      /mapUsers that the program declares cannot be read/,
    ],
    "reports a fault, but no repair": [
      [{}, live({ mapRoles: [ADMIN("guest")], mapUsers: "- userarn: .inf" }), SEEN],
      "faulty",
      /No manifest can be trusted/,
    ],
  });
});
