const assert = require("node:assert/strict");
const r = require("../../support/resources");
const { transcriptIn } = require("../../support/transcript");
const { account, late, live, mixed, plan, UNREADABLE } = require("./support");

const { accessEntry, ADMIN, adminPolicy, arnOf, EC2, fargate, FG, managed, VIEWER } = r;

/** Words that only one note has. */
const NOTES = {
  creator: "gives the cluster's creator",
  "eks-makes": "EKS makes the access entries",
  library: "eks.Cluster itself",
  "clear-first": "First clear the blocker",
  import: "import it",
  unverified: "EKS should have made",
  fargate: "Fargate has been seen",
  renamed: "another username",
  "no-admin": "anyone an administrator",
  dead: "no caller can match",
  gone: "no longer exists",
  mode: "further on than shown",
};
const labelOf = (note) => Object.keys(NOTES).find((label) => note.includes(NOTES[label]));

const ADMIN_ENTRY = [accessEntry("boss"), adminPolicy("boss", { accessScope: { type: "cluster" } })];
const viewer = (name, userName) =>
  accessEntry(name, "STANDARD", { inputs: { userName, kubernetesGroups: ["viewers"] } });
const OLD_MODE = account({}, { mode: "CONFIG_MAP" });

/** The cluster answers, with what the stack declares. */
const seen = (settings, more) => [
  settings,
  { live: live({ mapRoles: settings.roles ?? [EC2("nodes")], mapUsers: settings.users }), ...more },
];
const withAdmin = (resources, settings) => late([ADMIN_ENTRY, resources].flat(), settings);
const extraGroup = (name) => ({ ...EC2(name), groups: [...EC2(name).groups, "extra"] });

describe("a migration's notes", () => {
  const assertWording = transcriptIn(`${__dirname}/messages/notes.txt`);
  for (const [name, [settings, outside], ...expected] of [
    ["doubt the mode of another stack's cluster", seen({ cluster: false }), "creator", "mode"],
    [
      "trust the mode that AWS gives for another stack's cluster",
      seen({ cluster: false }, { account: OLD_MODE }),
      "creator",
    ],
    [
      "list the access entries that EKS and eks.Cluster make in the first step",
      seen({ library: true, late: [managed("m"), fargate("f")] }),
      ...["creator", "eks-makes", "library"],
    ],
    [
      "warn that the first step overrides a managed group's further group",
      seen({ roles: [extraGroup("nodes"), extraGroup("m")], late: [managed("m")] }),
      ...["creator", "clear-first"],
    ],
    ["warn of entries that exist unseen", seen(mixed()), "import"],
    [
      "are none where AWS shows the entries",
      seen(mixed({ nodes: [managed("nodes")] }), { account: account({}) }),
    ],
    [
      "give no advice on adding while only a blocker is left",
      seen(late([], { roles: [EC2("nodes"), ADMIN("AWSServiceRoleForX")] })),
    ],
    [
      "count the mappings that never matched",
      seen(withAdmin([], { roles: [ADMIN("team/a"), ADMIN("team/b"), EC2("nodes")] })),
      "dead",
    ],
    [
      "say which mappings outlast the third step",
      seen(withAdmin([managed("m"), fargate("f")], { roles: [EC2("nodes"), EC2("m"), FG("f")] })),
      ...["unverified", "fargate"],
    ],
    [
      "let Fargate's mapping go with the switch",
      seen(withAdmin(fargate("f"), { roles: [FG("f")] })),
      "unverified",
    ],
    [
      "name only the principal whose username changes",
      seen(
        withAdmin(
          [
            viewer("same", "same"),
            viewer("other", "new"),
            viewer("nameless"),
            viewer("filled", "a-111122223333"),
          ],
          {
            roles: [
              EC2("nodes"),
              VIEWER("same"),
              VIEWER("other"),
              { rolearn: arnOf("nameless"), groups: ["viewers"] },
              { ...VIEWER("filled"), username: "a-{{AccountID}}" },
            ],
          },
        ),
      ),
      "renamed",
    ],
    [
      "name a role that is gone",
      seen(mixed({ roles: [EC2("nodes"), ADMIN("a")] }), {
        account: account({}, { roles: [{ name: "a" }] }),
      }),
      "gone",
    ],
    ["warn of a switch that may leave no administrator", seen(late([])), "no-admin"],
    ["are none once the move is done", [{ mode: "API" }, { live: UNREADABLE, account: UNREADABLE }]],
  ]) {
    it(name, async () => {
      const { notes: all, missing, text } = await plan(settings, outside);
      const notes = all.filter((note) => !missing.some(({ cause }) => note.startsWith(cause)));
      assert.deepEqual(notes.map(labelOf), expected, text);
      assertWording(name, notes.join("\n"));
    });
  }
});
