export interface Account {
  readonly partition: string;
  readonly id: string;
}

const ROLE = /^(arn:[^:]+:iam::\d+:role\/)(?:.*\/)?([^/]+)$/i;

export function accountOf(arn: string | undefined): Account | undefined {
  const [, partition, id] = arn?.match(/^arn:([^:]+):[^:]+:[^:]*:(\d+):/) ?? [];
  return partition && id ? { partition, id } : undefined;
}

export function regionOf(arn: string | undefined): string | undefined {
  return arn?.match(/^arn:[^:]+:[^:]+:([^:]+):/)?.[1];
}

export function roleNameOf(arn: string): string | undefined {
  return ROLE.exec(arn)?.[2];
}

/** STS drops a role's path, so this is the only spelling that aws-auth can match. Users keep theirs. */
export function withoutPath(arn: string): string {
  const hasPath = arn.indexOf("/") !== arn.lastIndexOf("/");
  return hasPath ? arn.replace(ROLE, "$1$2") : arn;
}

export function samePrincipal(a: string, b: string): boolean {
  return principalKey(a) === principalKey(b);
}

export function principalKey(arn: string): string {
  return withoutPath(arn).toLowerCase();
}

/** By the type of resource in an ARN. */
const TAKEN_FOR_A_CALLER = new Map([
  ["assumed-role", "a session, not its role"],
  ["instance-profile", "an instance profile, not its role"],
  ["instance", "an instance, not its role"],
  ["nodegroup", "a node group, not its node role"],
  ["autoscalinggroup", "an auto-scaling group, not its nodes' role"],
  ["fargateprofile", "a Fargate profile, not its pod execution role"],
  ["group", "an IAM group, not one of its users"],
]);

/** Why no caller can ever have this ARN, if that is so. */
export function whyNeverMatches(arn: string): string | undefined {
  if (/\s/.test(arn)) return "holds white space";
  if (arn.includes("*")) return "holds a wildcard, and aws-auth has none";
  const [, kind = ""] = /^arn:[^:]*:[^:]*:[^:]*:[^:]*:([\w-]+)[/:]/.exec(arn) ?? [];
  const taken = TAKEN_FOR_A_CALLER.get(kind.toLowerCase());
  if (taken) return `names ${taken}`;
  if (withoutPath(arn) !== arn) return "holds the role's path, which callers never present";
  const isCaller = /^arn:aws[\w-]*:(iam::\d+:(root$|role\/.|user\/.)|sts::\d+:federated-user\/.)/i;
  return isCaller.test(arn) ? undefined : "is not the ARN of an IAM role or user";
}
