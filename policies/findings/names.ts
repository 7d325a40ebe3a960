// How messages name things. Whatever is secret, or is not what it claims to be, is named by its resource.
import type { Principal } from "../model/access/access-entries";
import type { NodeKind } from "../model/aws-auth/node-entry";
import type { Change } from "../model/change/change";
import { hasUnsettledName, roleResourceOf } from "../model/effects/new-roles";
import type { NodeRole, Nodes, NodeSource } from "../model/nodes/nodes";
import { arnOf, type Role } from "../model/nodes/role";
import { parseUrn, type Resource } from "../model/pulumi/resource";
import { visible } from "./quote";
import { list, literal, quoted, say, type Text } from "./text";

/** For the types whose last word says too little. */
const TYPE_NAMES = new Map([
  ["Group", "auto-scaling group"],
  ["Stack", "CloudFormation stack"],
  ["NodeGroup", "managed node group"],
  ["FargateProfile", "Fargate profile"],
  ["Release", "Helm Release"],
  ["Role", "the role"],
  ["aws", "the AWS provider"],
  ["aws-native", "the AWS provider"],
]);

export function resourceName({ type, urn }: Pick<Resource, "type" | "urn">): Text {
  const word = type.replace(/.*:/, "");
  const isForeign = word === "Group" && !type.startsWith("aws");
  return say`${(!isForeign && TYPE_NAMES.get(word)) || visible(word)} ${quoted(parseUrn(urn).name)}`;
}

export function isSecretValue({ plan }: Change, value: string): boolean {
  return plan.after.shared.secrets.hides(value);
}

/** Its name in EKS, unless that is secret; else its name in the program. */
export function shownClusterName(change: Change): string | undefined {
  const { identity, names, resource } = change.cluster;
  const { name } = identity;
  const isSecret =
    name !== undefined &&
    (isSecretValue(change, name) || (!resource && change.plan.after.shared.secrets.mentions(name)));
  return names[isSecret ? 1 : 0];
}

export function clusterName(change: Change): Text {
  const name = shownClusterName(change);
  if (name !== undefined) return say`cluster ${quoted(name)}`;
  const { map, roles, after } = change;
  const [source] = roles.flatMap(({ nodes }) =>
    nodes.flatMap(({ source }) => (source.from === "stack" ? source.resource : [])),
  );
  const holder =
    map.declaration?.resource ?? map.releases[0]?.resource ?? source ?? after.entries.all[0]?.resource;
  return holder ? say`the cluster of ${resourceName(holder)}` : say`the cluster`;
}

/** "aws-auth on cluster …" */
export function mapName(change: Change): Text {
  return say`aws-auth on ${clusterName(change)}`;
}

export function hides(change: Change, value: string): boolean {
  return change.map.isSecret || isSecretValue(change, value);
}

/** An ARN that may be shown: not secret, and not some other text in an ARN's place. */
export function showableArn(change: Change, arn: string | undefined): string | undefined {
  const isArn = arn !== undefined && /^arn:[\w+=,.@:/*-]{1,600}$/.test(arn) && visible(arn) === arn;
  return isArn && !hides(change, arn) ? arn : undefined;
}

export function arnOfPrincipal(change: Change, { arn, role }: Principal): string | undefined {
  return arn ?? (role && arnOf(role, change.after.account));
}

/** The resource that stands for a principal whose ARN cannot be shown. */
export function resourceOfPrincipal(
  { plan, before, after }: Change,
  principal: Principal,
): Resource | undefined {
  const { role } = principal;
  const entry = after.entries.of(principal) ?? before.entries.of(principal);
  return role?.resource ?? plan.after.inventory.named("role", role?.name)[0] ?? entry?.resource;
}

export function principalName(change: Change, principal: Principal): Text {
  const arn = arnOfPrincipal(change, principal);
  const shown = showableArn(change, arn);
  if (shown) return literal(shown);
  const resource = resourceOfPrincipal(change, principal);
  if (resource)
    return say`${resource.type.endsWith(":Role") ? "" : "the principal of "}${resourceName(resource)}`;
  return say`a principal${arn && hides(change, arn) ? " (the data is secret)" : ""}`;
}

export function roleName(change: Change, role: Role): Text {
  const own = roleResourceOf(change, role);
  if (own && !change.plan.run.isUpdate && hasUnsettledName(change, own)) return resourceName(own);
  const arn = showableArn(change, arnOfPrincipal(change, { role }));
  if (arn) return say`role ${literal(arn)}`;
  if (role.resource) return resourceName(role.resource);
  return role.name && !hides(change, role.name) ? say`role ${quoted(role.name)}` : say`a role`;
}

const KIND_NAMES: Record<NodeKind, string> = {
  linux: "nodes",
  windows: "Windows nodes",
  fargate: "pods",
  hybrid: "hybrid nodes",
  auto: "Auto Mode nodes",
  hyperpod: "HyperPod nodes",
};

const IN_ACCOUNT = {
  instance: "instance",
  "managed-group": "managed node group",
  "fargate-profile": "Fargate profile",
  "scaling-group": "auto-scaling group",
};

/** Undefined for nodes that only the configuration lists. */
export function sourceName(change: Change, source: NodeSource): Text | undefined {
  switch (source.from) {
    case "stack":
      return resourceName(source.resource);
    case "fleet":
      return say`${resourceName(source.resource)} in stack ${quoted(source.stack)}`;
    case "account": {
      // Names in AWS often hold the cluster's.
      const isSecret =
        shownClusterName(change) !== change.cluster.identity.name && source.what !== "instance";
      const what = IN_ACCOUNT[source.what];
      return isSecret ? say`a ${what} in AWS` : say`${what} ${quoted(source.name)} in AWS`;
    }
    case "cluster":
      return say`${source.type} ${quoted(source.name)} in the cluster`;
    case "configuration":
      return undefined;
  }
}

export function sourceNames(change: Change, all: readonly Nodes[]): Text {
  return list(all.map(({ source }) => sourceName(change, source) ?? "another stack"));
}

/** "the nodes of auto-scaling group …" */
export function nodesName(change: Change, { kind, nodes }: Pick<NodeRole, "kind" | "nodes">): Text {
  const isGuess = nodes.every(({ source }) => source.from === "stack" && source.isGuess);
  return say`${isGuess ? "any nodes" : `the ${KIND_NAMES[kind]}`} of ${sourceNames(change, nodes)}`;
}
