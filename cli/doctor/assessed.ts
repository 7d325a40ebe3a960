// The assessment of everyone on a cluster as it is now, with what the configuration excuses taken out.
import type { Configuration } from "../../policies/config/configuration";
import { exemptionFor } from "../../policies/config/exemptions";
import { arnOfPrincipal } from "../../policies/findings/names";
import { type Access, accessEntryOf } from "../../policies/model/access/access";
import { AccessEntries } from "../../policies/model/access/access-entries";
import { type Defect, defectOfAssessment } from "../../policies/model/access/assess";
import {
  isEc2,
  isNodeEntry,
  kindOfAccessEntry,
  type NodeKind,
} from "../../policies/model/aws-auth/node-entry";
import type { Change } from "../../policies/model/change/change";
import { assessHolder, everyoneOn, type Holder } from "../../policies/model/effects/everyone";
import { adminAccess } from "../../policies/rules/aws-auth-admin-access";
import { nodeRolesMapped } from "../../policies/rules/aws-auth-node-roles-mapped";
import { type Unread, unreadOn } from "../input/unread";

export interface Assessed extends Holder {
  /** The policy under which its fault is reported, and can be exempted. */
  readonly policy: string;
  readonly access: Access;
  /** Whether the cluster or AWS shows how it stands. Otherwise only the rules speak, from the state. */
  readonly isSeen: boolean;
  readonly defect?: Defect;
}

export type Broken = Assessed & { readonly defect: Defect };

export const isBroken = (one: Assessed): one is Broken => one.defect !== undefined;

export const hasNodes = ({ nodeRoles }: Holder, wanted: NodeKind): boolean =>
  nodeRoles.some(({ kind }) => kind === wanted);

/** No mapping suits both Fargate and EC2 nodes, so another one would only cut off those that work. */
export const isSharedWithFargate = (holder: Holder): boolean =>
  hasNodes(holder, "fargate") && holder.nodeRoles.some(({ kind }) => isEc2(kind));

const OUTSIDE_MAP: readonly Defect["is"][] = [
  "role-gone",
  "profile-gone",
  "no-access-entry",
  "entry-refused",
];

/** Whether the mapping, or the lack of one, is what decides. */
export function restsOnMap({ access, defect }: Pick<Assessed, "access" | "defect">): boolean {
  return access.through !== "access-entry" && !(defect && OUTSIDE_MAP.includes(defect.is));
}

/** Where the program lets a principal in by an access entry that AWS lacks, the map is not to blame. */
function blamed({ after }: Change, holder: Holder, defect: Defect | undefined): Defect | undefined {
  const isLost =
    holder.declaredEntry && after.mode !== "CONFIG_MAP" && !accessEntryOf(after, holder.principal);
  const isMeantByEntry = !holder.declared || defect?.is === "lacks-policy";
  return defect && isLost && isMeantByEntry && !OUTSIDE_MAP.includes(defect.is)
    ? { is: "no-access-entry" }
    : defect;
}

/** Beside the map, an access entry that only AWS shows may override a mapping, or stand in for one. */
function sourcesOf({ after: { mode } }: Change, holder: Holder, isMapped: boolean): Unread["source"][] {
  if (mode === "API" || !isMapped) return ["AWS"];
  return mode === "CONFIG_MAP" || hasNodes(holder, "fargate") ? ["aws-auth"] : ["aws-auth", "AWS"];
}

function policyOf({ nodeRoles, declared, declaredEntry }: Holder): string {
  const isNodes = nodeRoles.length > 0 || (declared && isNodeEntry(declared));
  return (isNodes || kindOfAccessEntry(declaredEntry?.type) ? nodeRolesMapped : adminAccess).name;
}

function isExcused(change: Change, configuration: Configuration, holder: Holder, policy: string): boolean {
  const arns = [arnOfPrincipal(change, holder.principal)];
  const exemption = exemptionFor(configuration.exemptionsFrom(policy), change.cluster.names, arns);
  return !configuration.isEnabled(policy) || (!!exemption && exemption.expires >= configuration.today);
}

export function assessEveryone(change: Change, configuration: Configuration): Assessed[] {
  const { after, entries, evidence } = change;
  const elsewhere = evidence.fleet?.accessEntries ?? [];
  const declaredEntries = new AccessEntries([...entries.declared.all, ...elsewhere]);
  const others = [
    ...configuration.ruleOptions.requiredPrincipals,
    ...elsewhere.flatMap(({ arn }) => arn ?? []),
  ];
  const unread = unreadOn(change, configuration);
  return everyoneOn(change, others).map((own) => {
    const holder = { ...own, declaredEntry: declaredEntries.of(own.principal) };
    const [policy, assessment] = [policyOf(holder), assessHolder(after, holder)];
    const [{ access }, defect] = [assessment, blamed(change, holder, defectOfAssessment(assessment))];
    const sources = sourcesOf(change, holder, restsOnMap({ access, defect }));
    const lacking = unread.filter(({ source }) => sources.includes(source));
    const assessed = {
      ...holder,
      policy,
      access,
      isSeen: lacking.length === 0 && assessment.is !== "unknown",
    };
    // Where the risk is accepted the stack decides, but it cannot show that no other stack has an entry.
    const isShown = lacking.every(({ isAccepted }) => isAccepted && defect?.is !== "no-access-entry");
    if (!defect || !isShown) return assessed;
    return isExcused(change, configuration, holder, policy)
      ? { ...assessed, nodeRoles: [] }
      : { ...assessed, defect };
  });
}
