// How an access entry gives less than its holder's nodes need, or than the mapping that it overrides.
import { MASTERS } from "../aws-auth/auth-map";
import type { Mapping } from "../aws-auth/document";
import { defectOf, kindOfEntry, NODE_ENTRIES, type NodeKind, requiredEntry } from "../aws-auth/node-entry";
import { type Access, isAdministrator, nodeKindOf } from "./access";
import type { AccessEntry } from "./access-entry";
import { convert, type Obstacle } from "./conversion";

const OVERRIDES = "its access entry overrides its mapping, and";

/** Nodes do not always show that they run Windows, nor a mapping by session whether its nodes are in EC2. */
function servesAll(access: Access, mapped: NodeKind | undefined, kinds: readonly NodeKind[]): boolean {
  const isMappedServed =
    !mapped || serves(access, mapped) === true || (mapped === "hybrid" && serves(access, "linux") === true);
  return isMappedServed && kinds.every((kind) => serves(access, kind));
}

/** `kinds` are those of the nodes that run on the role. */
export function shortfall(
  entry: AccessEntry,
  mapping: Mapping | undefined,
  kinds: readonly NodeKind[],
): Obstacle | undefined {
  const access: Access = { through: "access-entry", entry };
  if (!servesAll(access, mapping && kindOfEntry(mapping), kinds)) {
    return { obstacle: "its access entry has a type that its nodes cannot use", value: entry.type };
  }
  if (!mapping || isAdministrator(access)) return undefined;
  if (mapping.groups.includes(MASTERS)) return { obstacle: `${OVERRIDES} does not make it an administrator` };
  const kind = nodeKindOf(access);
  const given = kind ? requiredEntry(kind, mapping.arn).groups : entry.groups;
  const conversion = convert(mapping);
  const needed = "type" in conversion ? (conversion.kubernetesGroups ?? []) : mapping.groups;
  const value = needed.find((group) => !given.includes(group));
  return value === undefined ? undefined : { obstacle: `${OVERRIDES} is not seen to have its group`, value };
}

export function serves(access: Access, kind: NodeKind): boolean | undefined {
  if (access.through === "aws-auth") return kind !== "auto" && !defectOf(access.mapping, kind);
  if (access.through !== "access-entry") return access.through === "nothing" ? false : undefined;
  const { type } = access.entry;
  return type === undefined ? undefined : NODE_ENTRIES[kind].accessEntryTypes.includes(type);
}
