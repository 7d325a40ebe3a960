// An eks.Cluster appends a Linux entry for each of its instance roles, and the last entry wins.
import { mappingOf } from "../model/access/access";
import { kindOfEntry } from "../model/aws-auth/node-entry";
import type { Change } from "../model/change/change";
import { roleResourceOf } from "../model/effects/new-roles";
import { type NodeRole, remains, resourceOf } from "../model/nodes/nodes";
import { parseUrn, type Resource } from "../model/pulumi/resource";
import type { FixOf } from "./fix";

const isOfLibrary = (resource: Resource | undefined) =>
  parseUrn(resource?.urn ?? "").types.some((type) => type.startsWith("eks:index:"));

/** Until the cluster takes access entries, the library's managed groups throw if their role is no instance role. */
export function mustBeInstanceRole({ after, map, roles }: Change, { role }: NodeRole): boolean {
  return (
    map.declaration?.isFromEksLibrary === true &&
    after.mode === "CONFIG_MAP" &&
    roles
      .filter((other) => other.role.key === role.key && other.isMappedByEks && other.kind !== "fargate")
      .some(({ nodes }) => nodes.filter(remains).map(resourceOf).some(isOfLibrary))
  );
}

export function instanceRoleOf(change: Change, nodeRole: NodeRole): FixOf<"add-mapping">["instanceRole"] {
  if (!change.map.declaration?.isFromEksLibrary || nodeRole.kind === "linux") return undefined;
  if (mustBeInstanceRole(change, nodeRole)) return "stays";
  const present = mappingOf(change.map.declared, nodeRole, change.after.account);
  if (!present || kindOfEntry(present) !== "linux") return undefined;
  return isOfLibrary(roleResourceOf(change, nodeRole.role)) ? "stays" : "leaves";
}
