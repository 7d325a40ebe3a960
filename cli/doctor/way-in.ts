// How to reach a cluster, and how to get into one that lets no one in.
import { arnOfPrincipal, showableArn, shownClusterName } from "../../policies/findings/names";
import { shellWord } from "../../policies/findings/quote";
import { block, say, type Text } from "../../policies/findings/text";
import type { Principal } from "../../policies/model/access/access-entries";
import { ADMIN_POLICY } from "../../policies/model/access/access-entry";
import type { Change } from "../../policies/model/change/change";

/** A command is pasted into a shell, so only a plain word goes into one. */
const plain = (word: string | undefined) =>
  word !== undefined && /^\w[\w-]*$/.test(word) ? word : undefined;

function awsEks(change: Change, command: string, nameFlag: string): string {
  const { name, region } = change.cluster.identity;
  const shown = shownClusterName(change) === name ? plain(name) : undefined;
  return `aws eks ${command} ${nameFlag} ${shown ?? "CLUSTER"}${shown && plain(region) ? ` --region ${String(region)}` : ""}`;
}

export function selectCommand(change: Change): string {
  return awsEks(change, "update-kubeconfig", "--name");
}

export function deleteEntryCommand(change: Change, principal: Principal): Text {
  const arn = change.after.entries.of(principal)?.arn ?? arnOfPrincipal(change, principal);
  const shown = showableArn(change, arn);
  const command = awsEks(change, "delete-access-entry", "--cluster-name");
  return block([`${command} --principal-arn ${shown ? shellWord(shown) : "ARN"}`]);
}

/** Undefined unless the cluster has turned the caller away. Without a login, or a route, nothing says that it would. */
export function wayIn(change: Change): Text | undefined {
  const {
    after: { mode },
    evidence,
  } = change;
  const read = mode === "API" ? evidence.nodeClasses : evidence.live;
  if (read.state !== "unreadable" || read.failure.reason !== "refused") return undefined;
  // The login may be one of another account, which no change to the cluster would be the cure for.
  if (evidence.account.state !== "read") {
    return say`AWS cannot be read either, so first check the login with \`aws sts get-caller-identity\`. Once AWS
      can be read, doctor says how to get in.`;
  }
  const { account } = change.cluster.identity;
  const partition = plain(account?.partition) ?? "aws";
  const principal = "--principal-arn YOUR_ROLE_ARN";
  const grant = [
    `${awsEks(change, "create-access-entry", "--cluster-name")} ${principal}`,
    `${awsEks(change, "associate-access-policy", "--cluster-name")} ${principal} --access-scope type=cluster ` +
      `--policy-arn arn:${partition}:eks::aws:cluster-access-policy/${ADMIN_POLICY}`,
    selectCommand(change),
  ];
  const again =
    "Then run doctor as that role. It uses the kubeconfig of the stack's provider, which may name a role or a profile of its own.";
  if (mode !== "CONFIG_MAP") {
    return say`In ${mode} mode the cluster's creator is an administrator only while it has an access entry that says so. With
      IAM permissions on EKS, give yourself one:${block(grant)}\n${again}`;
  }
  const turnOn = [
    `${awsEks(change, "update-cluster-config", "--name")} --access-config authenticationMode=API_AND_CONFIG_MAP`,
    "# Wait until `aws eks describe-update` shows that update as Successful.",
  ];
  return say`The cluster is in CONFIG_MAP mode, so the IAM principal that
    created it, often the CI role, is an administrator whatever aws-auth says. Try that one first. Otherwise, with IAM permissions on EKS, turn
    access entries on, which cannot be undone, and give yourself one:${block([...turnOn, ...grant])}\n${again}`;
}
