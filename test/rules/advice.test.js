const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const user = (name, groups) => ({
  userarn: `arn:aws:iam::111122223333:user/${name}`,
  username: name,
  groups,
});
const [root, dev] = [user("root", ["system:masters"]), user("dev", ["viewers"])];
const usersPatch = (...mapUsers) => ({
  late: [r.awsAuth(r.dataOf({ mapUsers }), { name: "people", patch: true, provider: r.provider() })],
});
const BY_SESSION = { ...r.EC2("batch"), username: "system:node:{{SessionName}}" };

verdicts("advice on the right resource", [
  [
    "a live user that a patch of mapUsers would drop is to be declared in that patch",
    edit(usersPatch(root), usersPatch(root, user("sre", ["viewers"])), {
      live: r.dataOf({ mapRoles: [r.EC2("nodes")], mapUsers: [root, dev] }),
    }),
    "live-entries",
  ],
  [
    "the last administrator that a patch of mapUsers drops is to be kept in that patch",
    edit(usersPatch(root, dev), usersPatch(dev)),
    "admin-access",
  ],
  [
    "an idle entry that starts to name nodes by session as its first nodes arrive is doubted",
    edit(
      { roles: [r.EC2("nodes"), r.EC2("batch")] },
      { roles: [r.EC2("nodes"), BY_SESSION], late: [r.role("batch"), ...r.selfManaged("batch")] },
    ),
    "warn node-entry-doubtful",
    "warn node-entry-removed",
  ],
]);
