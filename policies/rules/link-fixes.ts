// What mends each broken link of the chain, for nodes and for people.
import type { Fix } from "../findings/fix";
import { accessEntryType, advice, grantNodes, grantPolicy, mapNodes, rotate } from "../findings/fixes";
import { resourceName } from "../findings/names";
import { list, type Part, quoted, say } from "../findings/text";
import type { Loss } from "../model/access/access";
import type { Principal } from "../model/access/access-entries";
import { type AccessEntry, ADMIN_POLICY, grants } from "../model/access/access-entry";
import type { Defect } from "../model/access/assess";
import { MASTERS } from "../model/aws-auth/auth-map";
import type { Change } from "../model/change/change";
import type { Gap } from "../model/effects/gap";
import { type Undoing, undoingsOf } from "../model/effects/grants";
import { isNewRole } from "../model/effects/new-roles";
import type { NodeRole } from "../model/nodes/nodes";
import { sole } from "../model/pulumi/group-by";
import { kindOf } from "../model/pulumi/inventory";

function retypeAccessEntry(change: Change, nodeRole: NodeRole): Fix {
  const resource = change.after.entries.of(nodeRole)?.resource;
  const orElse = change.after.mode === "API" ? "" : ", or remove it";
  return advice(
    say`Set \`type: "${accessEntryType(nodeRole)}"\` on ${resource ? resourceName(resource) : "it"}, with no username or groups${orElse}.`,
  );
}

/** How to keep a role or a profile that the run deletes, or to replace it in safety. */
function keepLink(change: Change, { is, resource, successor }: Loss): Fix[] {
  if (!resource) return [advice("Create it again, and then replace any access entry that the old role had.")];
  const name = resourceName(resource);
  if (is === "renamed") return [advice(say`In mapUsers, take the ARN from ${name}, or write its new one.`)];
  if (successor)
    return [
      advice(
        say`Leave the name${kindOf(resource.type) === "instanceProfile" ? ", the path and the role" : " and the path"} of ${name} as they are, and force no replacement of it.`,
      ),
    ];
  const kind = kindOf(resource.type);
  const renamed =
    kind && sole(change.plan.after.inventory.ofKind(kind).filter((other) => isNewRole(change, other)));
  return [
    advice(say`Keep ${name} in the program while it is in use.`),
    ...(renamed
      ? [
          {
            kind: "set-option",
            lead: "If it was renamed,",
            resource: renamed,
            option: { name: "aliases", urn: resource.urn },
          } as const,
        ]
      : []),
  ];
}

export function replaceDeadEntry(change: Change, principal: Principal, lead?: string): Fix {
  const { resource } = change.after.entries.of(principal) ?? {};
  const policies =
    change.after.entries.of(principal)?.policies.flatMap((policy) => policy.resource ?? []) ?? [];
  if (!resource)
    return advice("Delete the access entry and create it again, with its policies, where it is declared.");
  const urns = [...new Set([resource, ...policies].map(({ urn }) => urn))];
  return advice(say`${lead ? `${lead} make` : "Make"} the entry anew with its role: take its principalArn from the role's resource, give ${resourceName(resource)} and its
    policies the option \`deleteBeforeReplace: true\`, and run once with \`--replace\` for ${list(urns.map(quoted))}.`);
}

/** What ends a defect of a node role, whether the run causes it or finds it. */
export function mend(
  change: Change,
  { nodeRole, defect }: Pick<Gap, "nodeRole" | "defect">,
  lead?: string,
): Fix[] {
  switch (defect.is) {
    case "role-gone":
    case "profile-gone": {
      const { loss = { is: "gone" } } = defect;
      const rotation =
        defect.is === "role-gone" ? rotate({ through: nodeRole.role.profile }) : [MOVE_PROFILE];
      return [...keepLink(change, loss), ...(loss.resource ? rotation : [])];
    }
    case "not-trusted":
      return [
        advice(`Keep ${defect.service}.amazonaws.com in the role's trust policy while these nodes run.`),
      ];
    case "role-remade":
    case "entry-refused":
      return keepGrant(change, nodeRole, defect);
    case "lacks-policy": {
      const kept = keepGrant(change, nodeRole, defect);
      const held = change.before.entries
        .of(nodeRole)
        ?.policies.find((one) => grants(one, defect.policy))?.resource;
      if (held && kept.length === 0)
        return [advice(say`Keep ${resourceName(held)} as it was while these nodes run.`)];
      return kept.length > 0 ? kept : [grantPolicy(change, nodeRole, defect.policy, lead)];
    }
    case "wrong-type":
      return [retypeAccessEntry(change, nodeRole)];
    default:
      return nodeRole.kind === "auto"
        ? [grantNodes(change, nodeRole, lead)]
        : mapNodes(change, nodeRole, lead);
  }
}

const MOVE_PROFILE = advice(
  "To move nodes to another profile, add it as a resource of its own, switch them to it, and drop the old one once no node runs on it.",
);

export function correctEntry({ resource, groups }: AccessEntry): Fix {
  const masters = groups.includes(MASTERS)
    ? ` In place of system:masters, associate ${ADMIN_POLICY} for the whole cluster.`
    : "";
  return advice(say`Correct ${resource ? resourceName(resource) : "the access entry"}.${masters}`);
}

export function keepObject({ step, successor }: Undoing): Fix {
  const { resource } = successor;
  if (step === successor) return { kind: "set-option", resource, option: { name: "deleteBeforeReplace" } };
  // Both are deployed, so it is too late for an alias.
  if (successor.before)
    return { kind: "set-option", resource: step.resource, option: { name: "retainOnDelete" } };
  return { kind: "set-option", resource, option: { name: "aliases", urn: step.resource.urn } };
}

/** How to keep what the program declares for a principal, if it is a broken link that takes that away. */
export function keepGrant(change: Change, principal: Principal, defect: Defect): Fix[] {
  if (defect.is === "entry-refused") return [correctEntry(defect.entry)];
  if (defect.is === "role-remade")
    return [
      ...(defect.loss?.resource ? keepLink(change, defect.loss) : []),
      replaceDeadEntry(change, principal, defect.loss?.resource && "Or"),
    ];
  if (defect.is === "role-gone") return keepLink(change, defect.loss ?? { is: "gone" });
  const undoings = undoingsOf(change, principal);
  if (undoings.length > 0) return undoings.map(keepObject);
  const declared = change.entries.declared.of(principal);
  const gone = change.entries.steps.find(
    ({ before, action }) =>
      before?.resource && before.key === declared?.key && ["delete", "replace"].includes(action.action),
  );
  const names = (declared?.policies ?? []).flatMap(({ resource }) =>
    resource && resource !== declared?.resource ? resourceName(resource) : [],
  );
  if (!gone || names.length === 0) return [];
  const entry = resourceName(gone.resource);
  return [
    advice(
      declared?.resource
        ? say`Take the principalArn of ${list(names)} from ${entry}, and deploy that first, so that a policy is made again with its entry.`
        : say`Keep ${entry} as it was, or remove ${list(names)} too.`,
    ),
  ];
}

/** Why a policy that the program declares would be gone. */
export function undoingText(change: Change, principal: Principal): Part {
  const [first] = undoingsOf(change, principal);
  return first
    ? say` Pulumi deletes the old ${resourceName(first.step.resource)} last, and EKS then removes the new one too.`
    : "";
}
