// Faults in the text of the map that break nothing in this run.
import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { mapName, principalName, showableArn } from "../../findings/names";
import { literal, quoted, say } from "../../findings/text";
import { principalWithArn } from "../../model/access/access";
import { type Entry, MAP_KEYS, MASTERS } from "../../model/aws-auth/auth-map";
import { intendedKey } from "../../model/aws-auth/near-keys";
import { isNodeEntry } from "../../model/aws-auth/node-entry";
import { type Change, judgedText, keepsMap } from "../../model/change/change";
import { whyNeverMatches } from "../../model/cluster/arn";
import { hasEntryFor } from "../../model/effects/principals";
import { isFields, texts } from "../../model/pulumi/value";
import { fillMapRoles } from "../aws-auth-map-roles-not-null";
import { faultsIn } from "../aws-auth-valid";
import type { Warning } from "../rule";

/** Faults that a write would be blocked for. */
function untouchedFaults(change: Change): Problem[] {
  if (!keepsMap(change)) return [];
  const [{ declared }, { keys }] = [change.map, judgedText(change)];
  const untouched = MAP_KEYS.filter((key) => !keys.includes(key));
  const empty = {
    harm: say`The mapRoles of ${mapName(change)} is null or blank, so it maps no role.`,
    fixes: [fillMapRoles(change)],
  };
  const isBlank = declared.mapRoles.isPresent && declared.mapRoles.blank && untouched.includes("mapRoles");
  return [...(isBlank ? [empty] : []), ...faultsIn(change, declared, untouched)];
}

export const mapInvalid: Warning = { id: "map-invalid", check: untouchedFaults };

function ignoredKeys(change: Change): Problem[] {
  const resources = keepsMap(change) ? change.map.steps.flatMap(({ after }) => after?.resource ?? []) : [];
  return resources.flatMap(({ inputs }) => {
    const keys = isFields(inputs.data) ? Object.keys(inputs.data) : [];
    const misspelt = keys.filter((key) => (intendedKey(key) ?? key) !== key).map((key) => `data.${key}`);
    return [...misspelt, ...texts(inputs, "misplacedKeys")].map((path) => {
      const intended = intendedKey(path.replace(/.*\./, ""));
      return {
        harm: say`The authenticator ignores ${quoted(path)} in ${mapName(change)}, so it maps no one.`,
        fixes: [advice(`Write it as \`${intended ? `data.${intended}` : "data"}\`, in that letter case.`)],
      };
    });
  });
}

export const keyIgnored: Warning = { id: "key-ignored", check: ignoredKeys };

const ROLE_FORM = "arn:PARTITION:iam::ACCOUNT:role/NAME, with no path";

function whyUseless({ map, after: { account } }: Change, { arn }: Entry): string | undefined {
  // EKS itself writes a role both with and without its path.
  const twin = map.declared.entryFor(arn);
  if (twin && twin.arn !== arn) return undefined;
  const isElsewhere = account && !arn.toLowerCase().startsWith(`arn:${account.partition}:`);
  return whyNeverMatches(arn) ?? (isElsewhere ? "is in another partition than the cluster" : undefined);
}

function uselessEntries(change: Change): Problem[] {
  const { declared } = change.map;
  return (keepsMap(change) ? declared.entries : []).flatMap((entry) => {
    const reason = whyUseless(change, entry);
    if (!reason) return [];
    const position = () => declared[entry.key].items.findLastIndex(({ arn }) => arn === entry.arn) + 1;
    const shown = showableArn(change, entry.arn);
    const [effect, fix] = isNodeEntry(entry)
      ? ["lets no node join", `Write the IAM role that the nodes run as: ${ROLE_FORM}.`]
      : ["gives no one access", `Write a role as ${ROLE_FORM}, and a user by its full ARN.`];
    return {
      harm: say`In ${mapName(change)}, ${shown ? literal(shown) : `the ARN of entry ${position()} in ${entry.key}`} ${effect}: it ${reason}.`,
      fixes: [advice(fix)],
    };
  });
}

export const entryNeverMatches: Warning = { id: "entry-never-matches", check: uselessEntries, isEarly: true };

function namelessAdministrators(change: Change): Problem[] {
  return (keepsMap(change) ? change.map.declared.usable : [])
    .filter((entry) => entry.groups.includes(MASTERS) && !entry.username && !hasEntryFor(change.after, entry))
    .map(({ arn }) => ({
      harm: say`The administrator ${principalName(change, principalWithArn(arn))} has no username in ${mapName(change)},
        so the cluster may refuse it, and its audit log cannot name it.`,
      fixes: [advice("Give the entry a `username`.")],
    }));
}

export const usernameMissing: Warning = { id: "username-missing", check: namelessAdministrators };

/**
 * A manifest shows no nodes, and no mode. A null or faulty mapRoles is an error already, and a node entry
 * that never matches has a warning that says why.
 */
function withoutNodeEntry(change: Change): Problem[] {
  const { map } = change.after;
  const { mapRoles } = map;
  const hasNodeEntry = map.entries.some((entry) => isNodeEntry(map.entryFor(entry.arn) ?? entry));
  const isError = (mapRoles.isPresent && mapRoles.blank) || mapRoles.faults.length > 0;
  if (!change.plan.run.isManifest || isError || hasNodeEntry) return [];
  return [
    {
      harm: say`The manifest gives ${mapName(change)} no node entry. That is right only if access entries cover all its nodes.`,
      fixes: [advice("Give mapRoles an entry with the group system:nodes for each node and Fargate role.")],
    },
  ];
}

export const noNodeEntry: Warning = { id: "no-node-entry", check: withoutNodeEntry };
