// The access table as cells of plain text.
import { joined, list, type Part, quoted, say } from "../../policies/findings/text";
import { NODE_ENTRIES, type NodeKind, requiredEntry } from "../../policies/model/aws-auth/node-entry";
import type { AccessTable, Outcome, Row, ShownAccess, ShownPolicy } from "./access-table";
import { changedRows } from "./changes";
import { counted, word } from "./wording";

export interface Line {
  readonly outcome: Outcome;
  readonly cells: readonly [access: string, principal: Part, as: Part, nodes: Part];
}

export const HEADINGS = ["Access", "Principal", "As", "Nodes"] as const;

const NODE_NAMES: Partial<Record<NodeKind, string>> = {
  linux: "node",
  windows: "Windows node",
  fargate: "Fargate node",
};

function groupsText(groups: readonly string[]): Part {
  const isEntryOf = (kind: NodeKind) => {
    const required = requiredEntry(kind, "").groups;
    return required.length === groups.length && required.every((group) => groups.includes(group));
  };
  const kind = (Object.keys(NODE_ENTRIES) as NodeKind[]).find(isEntryOf);
  if (groups.length === 0) return "no group";
  return (
    (kind && NODE_NAMES[kind]) ??
    say`${groups.length === 1 ? "group" : "groups"} ${list(groups.map((group) => word(group)))}`
  );
}

function policyText({ arn, scope, namespaces }: ShownPolicy): Part {
  const name = arn ? word(arn.replace(/.*\//, "")) : "a policy";
  if (scope === "cluster") return say`${name} on the cluster`;
  if (!namespaces) return say`${name} in some namespaces`;
  const names = namespaces.map((namespace) => word(namespace));
  return say`${name} in ${names.length === 1 ? "namespace" : "namespaces"} ${joined(names, ", ")}`;
}

export function accessText(access: ShownAccess): Part {
  const { through, assumed, groups, type, policies = [], administrator } = access;
  const kind = say`${type ? say`${word(type)} ` : ""}access entry${administrator ? " (admin)" : ""}`;
  const rights = [...(groups ? [groupsText(groups)] : []), ...policies.map(policyText)];
  const entry = rights.length > 0 ? say`${kind}, ${joined(rights, " and ")}` : kind;
  const text = through === "access-entry" ? entry : groups ? groupsText(groups) : "mapped";
  return assumed ? say`${text} (by EKS, assumed)` : text;
}

/** A username can hold rights of its own, so a new one is news. */
function newUsername({ before, after }: Row): Part {
  const username = after?.username;
  if (username === before?.username) return "";
  if (!username) return before?.username && after?.through === before.through ? ", with no username" : "";
  return say`, with the new username ${quoted(username)}`;
}

function rightsText(principal: Row): Part {
  const { outcome, before, after } = principal;
  const [was = "", will = ""] = [before && accessText(before), after && accessText(after)];
  if (outcome === "unknown" && !after) return before ? say`was ${was}` : "";
  if (outcome !== "changes") return after ? will : was;
  const renamed = newUsername(principal);
  return String(was) === String(will)
    ? say`${will}${renamed || ", differently"}`
    : say`${was} -> ${will}${renamed}`;
}

function asText(principal: Row): Part {
  const { outcome, before, after, defect } = principal;
  if (outcome === "none") return defect?.text ?? "no entry";
  if (!before && !after) return defect?.text ?? "";
  return defect ? say`${rightsText(principal)}; ${defect.text}` : rightsText(principal);
}

function nodesText({ nodes }: Row): Part {
  return list(
    nodes.map(({ name = "another stack", fate }) => (fate === "kept" ? name : say`${name} (${fate})`)),
  );
}

/** An audit lists everyone. A run lists what it changes, and counts the rest, which the JSON report has. */
export function tableOf(cluster: AccessTable, isAudit: boolean): { rows: Line[]; footnote?: string } {
  const rows = (isAudit ? cluster.principals : changedRows(cluster)).map((principal): Line => {
    const { outcome, name, defect } = principal;
    const isReduced = outcome === "keeps" && defect !== undefined;
    const access = isReduced ? "reduced" : outcome === "keeps" ? "has" : outcome;
    return {
      outcome: isReduced ? "changes" : outcome,
      cells: [access, name, asText(principal), nodesText(principal)],
    };
  });
  const unchanged = cluster.principals.length - rows.length;
  return { rows, footnote: unchanged > 0 ? `Unchanged: ${counted(unchanged, "principal")}.` : undefined };
}
