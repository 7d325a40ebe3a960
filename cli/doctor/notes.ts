// What a diagnosis could not see, and what it rests on.
import { principalName, sourceNames } from "../../policies/findings/names";
import { list, literal, quoted, say, type Text } from "../../policies/findings/text";
import { MAP_KEYS } from "../../policies/model/aws-auth/auth-map";
import type { Change } from "../../policies/model/change/change";
import { isFromRefresh } from "../../policies/model/effects/drift";
import { NO_EVIDENCE } from "../../policies/model/change/evidence";
import type { Report } from "../report/report";
import type { Assessed } from "./assessed";
import { isSetAside } from "./mend";

/** What has been read, and may still hide a fault. */
export function doubtsOf({ map, after, evidence }: Change): Report["missing"] {
  return (after.mode === "API" ? [] : MAP_KEYS).flatMap((key) => {
    const problem = after.map[key].faults.at(-1)?.problem ?? "it is not text";
    if (evidence.live.state === "present" && !after.map[key].isKnown) {
      const cause = say`There is no telling how the cluster reads the live ${key}: ${problem}.`;
      return { cause, cure: "Make it a plain list with `kubectl edit`." };
    }
    const cause = say`The ${key} that the program declares cannot be read.`;
    return map.declared[key].isKnown ? [] : { cause, cure: "Make it a plain list, and deploy that." };
  });
}

export function notesOn(change: Change, everyone: readonly Assessed[]): Text[] {
  const {
    untraced,
    map,
    evidence: { live },
  } = change;
  const tagged = everyone.filter(
    ({ defect, declared, nodeRoles }) =>
      (defect?.is === "no-mapping" || defect?.is === "no-access-entry") &&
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
  ].filter((note) => note !== false);
}
