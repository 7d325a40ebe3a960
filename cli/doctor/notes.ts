// What a diagnosis could not see, and what it rests on.
import { principalName, sourceNames } from "../../policies/findings/names";
import { list, literal, quoted, say, type Text } from "../../policies/findings/text";
import type { AccessRules } from "../../policies/model/access/access";
import { MAP_KEYS } from "../../policies/model/aws-auth/auth-map";
import type { Change } from "../../policies/model/change/change";
import { isFromRefresh } from "../../policies/model/effects/drift";
import { NO_EVIDENCE } from "../../policies/model/change/evidence";
import type { Failure } from "../../policies/model/pulumi/run";
import type { Standing } from "./ailments";
import { isSetAside } from "./mend";

const NO_NAME = {
  cause: "the stack does not show which cluster to ask AWS about",
  cure: "Look the cluster up in the program with `aws.eks.Cluster.get`, or give its provider a kubeconfig.",
};

function accountFailure({ evidence: { account } }: Change): Failure | undefined {
  if (account.state === "read") return undefined;
  return account.state === "unreadable" ? account.failure : NO_NAME;
}

/** Why there is no telling who gets in. In API mode only AWS knows. */
export function whyUnread(change: Change, now: AccessRules): Failure | undefined {
  const { live } = change.evidence;
  const failure = accountFailure(change);
  if (now.mode === "API")
    return failure && { ...failure, cause: `only AWS shows its access entries, and ${failure.cause}` };
  if (live.state === "unreadable") return live.failure;
  if (live.state !== "unread") return undefined;
  const { cause, cure } = failure ?? NO_NAME;
  return { cause: `the stack has no Kubernetes provider for it, and ${cause}`, cure };
}

/** What may hide a fault, so that neither "healthy" nor a repair could be trusted. */
export function doubtsOf({ map }: Change, now: AccessRules): Text[] {
  return (now.mode === "API" ? [] : MAP_KEYS).flatMap((key) => {
    const problem = now.map[key].faults.at(-1)?.problem ?? "it is not text";
    if (!now.map[key].isKnown)
      return say`There is no telling how the cluster reads the live ${key}: ${problem}.`;
    return map.declared[key].isKnown ? [] : say`The ${key} that the program declares cannot be read.`;
  });
}

export function notesOn(change: Change, now: AccessRules, standings: readonly Standing[]): Text[] {
  const {
    untraced,
    map,
    evidence: { live },
  } = change;
  const failure = accountFailure(change);
  const unseen = now.mode === "CONFIG_MAP" && change.cluster.resource ? "nodes" : "nodes and access entries";
  const tagged = standings.filter(
    ({ ailment, declared, nodeRoles }) =>
      ailment === "no-entry" &&
      !declared &&
      nodeRoles.length > 0 &&
      nodeRoles.every(
        ({ nodes, isMappedByEks }) =>
          !isMappedByEks && nodes.every(({ source }) => source.from === "account"),
      ),
  );
  // The live managers change with every edit, so only the stored ones show a refresh.
  const isRefreshed = map.declared.entries.some((entry) =>
    isFromRefresh({ ...change, evidence: NO_EVIDENCE }, entry),
  );
  const aside = live.state === "present" ? Object.keys(live.data).filter(isSetAside) : [];
  const server = "server" in live ? live.server : undefined;
  return [
    failure &&
      say`AWS was not read, so ${unseen} outside this stack are not seen: ${failure.cause}. ${failure.cure}`,
    server !== undefined &&
      !change.cluster.identity.endpoint &&
      say`The stack does not say where its cluster is. kubectl read ${literal(server)}: check that this is the one.`,
    untraced.length > 0 &&
      say`The role of ${sourceNames(change, untraced)} cannot be traced. List it in externalNodeRoles, in --config.`,
    tagged.length > 0 &&
      say`Only the cluster's tag shows that the instances on ${list(tagged.map(({ principal }) => principalName(change, principal)))}
        are nodes. If they are not, give that ARN an exemption from aws-auth-node-roles-mapped in --config before you repair.`,
    isRefreshed &&
      say`A refresh has replaced the state's copy of the declared map with the cluster's, so it may list entries that the program lacks, and lack some that it has. Compare the table, and any repair, with the program itself.`,
    aside.length > 0 &&
      say`The live map keeps older text under ${list(aside.map(quoted))}. Copy back what is still needed, then delete ${aside.length > 1 ? "those keys" : "that key"}.`,
    ...(now.mode === "API" ? [] : MAP_KEYS).flatMap((key) =>
      now.map[key].faults
        .filter(({ kind }) => kind === "dropped" || kind === "type")
        .map(({ problem }) => say`In the live ${key}, ${problem}.`),
    ),
  ].filter((note) => note !== false && note !== undefined);
}
