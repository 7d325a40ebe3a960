const r = require("../support/resources");
const { edit } = require("../support/verdicts");
const { wordings } = require("./support");

const { EC2, managed, WIN } = r;
const MIXED = "API_AND_CONFIG_MAP";
const GROUP = { type: "eks:index:ManagedNodeGroup", name: "group" };
const inputs = { amiType: "WINDOWS_CORE_2022_x86_64" };
const [plain, ofLibrary] = [
  managed("win", { name: "plain", inputs }),
  managed("win", { inputs, within: GROUP }),
];
const [TRANSFORM, LEAVE, JOIN] = [/transforms: \[/, /out of instanceRoles/, /in instanceRoles too/];
const ANY = /transforms|instanceRoles/;

/** An eks.Cluster's Windows entry gives way to another. */
const spoil = (late, settings, entry = EC2("win")) =>
  edit(
    { library: true, roles: [EC2("nodes"), WIN("win")], late, ...settings },
    { roles: [EC2("nodes"), entry] },
  );

wordings("the fix for a Windows role on an eks.Cluster", [
  ["is a transform if one of its groups is the library's", spoil([plain, ofLibrary]), TRANSFORM, JOIN],
  [
    "needs no transform once the cluster takes access entries",
    { ...spoil([ofLibrary], { mode: MIXED }), account: { mode: MIXED } },
    LEAVE,
  ],
  [
    "needs no transform for the library's group on another role",
    spoil([plain, managed("nodes", { within: GROUP })]),
    LEAVE,
  ],
  [
    "needs no transform for the library's Fargate profile",
    spoil([plain, r.fargate("win", { within: r.LIBRARY })]),
    LEAVE,
    TRANSFORM,
  ],
  [
    "is a transform for the role that the library makes",
    spoil([
      plain,
      { ...r.role("win"), urn: "urn:pulumi:prod::infra::eks:index:Cluster$aws:iam/role:Role::win" },
    ]),
    TRANSFORM,
  ],
  [
    "leaves instanceRoles out where the library did not write the entry",
    spoil([plain], {}, r.VIEWER("win")),
    /in place of/,
    ANY,
  ],
  [
    "leaves instanceRoles out where the role has no entry",
    spoil([plain], {}, r.VIEWER("v")),
    /roleMappings:\n.*kube-proxy-windows/,
    TRANSFORM,
  ],
]);

wordings("the fix for a Linux role of an eks.ManagedNodeGroup", [
  [
    "is an entry of roleMappings, never a transform",
    edit({ library: true }, { late: [managed("m", { within: GROUP })] }),
    JOIN,
    TRANSFORM,
  ],
  [
    "leaves instanceRoles out for a hand-written map",
    edit({}, { late: [managed("m", { within: GROUP })] }),
    /rolearn: \S+role\/m/,
    ANY,
  ],
]);
