// Items of mapRoles, as AWS documents them.
const NODE_GROUPS = ["system:bootstrappers", "system:nodes"];
const EC2_USERNAME = "system:node:{{EC2PrivateDNSName}}";

const ec2Entry = (rolearn) => ({ rolearn, username: EC2_USERNAME, groups: [...NODE_GROUPS] });

const windowsEntry = (rolearn) => ({
  ...ec2Entry(rolearn),
  groups: [...NODE_GROUPS, "eks:kube-proxy-windows"],
});

const fargateEntry = (rolearn) => ({
  rolearn,
  username: "system:node:{{SessionName}}",
  groups: [...NODE_GROUPS, "system:node-proxier"],
});

const adminEntry = (rolearn) => ({
  rolearn,
  username: rolearn.split("/").at(-1),
  groups: ["system:masters"],
});

module.exports = { adminEntry, ec2Entry, fargateEntry, windowsEntry };
