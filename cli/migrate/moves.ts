// Where each principal of a deployed cluster stands on the way from aws-auth to access entries.
import { accessOf, type AccessRules, mappingOf, principalWithArn } from "../../policies/model/access/access";
import { AccessEntries, fromAccount, type Principal } from "../../policies/model/access/access-entries";
import type { AccessEntry } from "../../policies/model/access/access-entry";
import { type AccessEntrySpec, convert, type Obstacle } from "../../policies/model/access/conversion";
import { shortfall } from "../../policies/model/access/shortfall";
import type { Entry } from "../../policies/model/aws-auth/auth-map";
import { kindOfEntry, NEEDS } from "../../policies/model/aws-auth/node-entry";
import { principalKey, withoutPath } from "../../policies/model/cluster/arn";
import type { NodeRole } from "../../policies/model/nodes/nodes";
import { arnOf } from "../../policies/model/nodes/role";
import { groupBy } from "../../policies/model/pulumi/group-by";
import { text } from "../../policies/model/pulumi/value";
import type { Change } from "../../policies/model/change/change";
import { defectIn } from "../../policies/model/effects/gap";

export interface Holder {
  /** Its ARN has the role's path, where any evidence shows one. */
  readonly principal: Principal;
  readonly mapping?: Entry;
  readonly nodeRoles: readonly NodeRole[];
}

type Progress =
  | { readonly is: "to-move"; readonly spec: AccessEntrySpec }
  | { readonly is: "moved"; readonly entry: AccessEntry }
  /** EKS makes its access entry, and no evidence shows that it has. */
  | { readonly is: "left-to-eks" }
  | ({ readonly is: "stuck"; readonly cure: string } & Obstacle);

export type Move = Holder & Progress;
export type MoveThat<Is extends Move["is"]> = Extract<Move, { is: Is }>;

const stuck = (why: Obstacle, cure: string): Progress => ({ is: "stuck", ...why, cure });

/** The state says what was once made; AWS says what is there. */
function rulesInForce({ after, evidence: { account } }: Change): AccessRules {
  if (account.state !== "read") return after;
  return { ...after, entries: new AccessEntries(account.accessEntries.map(fromAccount)) };
}

function withPath({ plan, after }: Change, arn: string, nodeRoles: readonly NodeRole[]): Principal {
  const { role } = principalWithArn(arn);
  if (!role) return { arn };
  const spellings = [
    ...plan.after.inventory.named("role", role.name).map(({ outputs }) => text(outputs?.arn)),
    ...nodeRoles.map((nodeRole) => nodeRole.role.arn),
    // A map often holds both spellings, of which only one matches.
    ...after.map
      .spellingsOf(role.key)
      .flatMap((entry) => (withoutPath(entry.arn) === entry.arn ? [] : entry.arn)),
  ];
  return principalWithArn(
    spellings.find((other) => other && principalKey(other) === principalKey(arn)) ?? arn,
  );
}

function holdersIn(change: Change): Holder[] {
  const { map, account } = change.after;
  // Auto Mode has never used the map.
  const roles = change.roles.filter(({ kind }) => kind !== "auto");
  const byMapping = groupBy(roles, (nodeRole) => mappingOf(map, nodeRole, account)?.arn ?? nodeRole.role.key);
  const mapped = map.usable.map((mapping): Holder => {
    const nodeRoles = byMapping.get(mapping.arn) ?? [];
    byMapping.delete(mapping.arn);
    return { principal: withPath(change, mapping.arn, nodeRoles), mapping, nodeRoles };
  });
  const unmapped = [...byMapping.values()].map((nodeRoles): Holder => {
    const [{ role }] = nodeRoles;
    return { principal: { arn: arnOf(role, account), role }, nodeRoles };
  });
  return [...mapped, ...unmapped];
}

function progressOf(change: Change, rules: AccessRules, holder: Holder): Progress {
  const { principal, mapping, nodeRoles } = holder;
  const kinds = nodeRoles.map(({ kind }) => kind);
  const conversion = mapping && convert(mapping, { account: rules.account, kinds });
  const spec = conversion && "type" in conversion ? conversion : undefined;
  const access = accessOf(rules, principal);
  if (access.through === "access-entry" && !access.isAssumed) {
    const lack = shortfall(access.entry, mapping, kinds);
    const cure = "Correct the access entry or, if it is as you mean it, remove the mapping.";
    return lack ? stuck(lack, cure) : { is: "moved", entry: access.entry };
  }
  if (rules.mode !== "CONFIG_MAP" && change.after.entries.of(principal)) {
    return stuck(
      { obstacle: "AWS lacks the access entry that the stack holds" },
      "Run `pulumi up --refresh`.",
    );
  }
  if (conversion && "obstacle" in conversion) return stuck(conversion, "Change or remove its mapping.");

  const isSeen = change.evidence.account.state === "read";
  const isOfEks =
    nodeRoles.some(({ isMappedByEks }) => isMappedByEks) || (!isSeen && spec?.type === "FARGATE_LINUX");
  if (isOfEks && (!isSeen || rules.mode === "CONFIG_MAP")) return { is: "left-to-eks" };
  const isJudged = !isOfEks && access.through !== "unknown";
  const defect = nodeRoles.map((nodeRole) => isJudged && defectIn(rules.map, change, nodeRole)).find(Boolean);
  if (defect) {
    const obstacle = `its nodes do not work now, because the role ${defect}`;
    return stuck({ obstacle }, "Correct the mapping, give the role an access entry, or remove the nodes.");
  }
  const kind = kinds.includes("windows") ? "windows" : (kinds[0] ?? "linux");
  const fits = spec && nodeRoles.every((nodeRole) => !defectIn(rules.map, change, nodeRole));
  return { is: "to-move", spec: fits ? spec : { type: NEEDS[kind].accessEntryTypes[0] } };
}

/** One move for each mapping in force, and for each node role that has none. */
export function movesIn(change: Change): Move[] {
  const rules = rulesInForce(change);
  return holdersIn(change).map((holder) => ({ ...holder, ...progressOf(change, rules, holder) }));
}

/** Fargate has been seen to refuse pods that have only an access entry, for as long as the cluster reads the map. */
export function isFargate({ mapping, nodeRoles }: Holder): boolean {
  return (
    nodeRoles.some(({ kind }) => kind === "fargate") || (!!mapping && kindOfEntry(mapping) === "fargate")
  );
}
