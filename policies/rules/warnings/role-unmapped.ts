import { mapNodes } from "../../findings/fixes";
import { clusterName, nodesName, roleName } from "../../findings/names";
import { capitalise, say } from "../../findings/text";
import { accessEntryOf } from "../../model/access/access";
import { retypeAccessEntry } from "../gap-wordings";
import type { Warning } from "../rule";
import { onGaps } from "./on-gaps";

const check = onGaps("unmapped", (change, { nodeRole, defect }) => ({
  harm: say`${capitalise(nodesName(change, nodeRole))} cannot authenticate to ${clusterName(change)}:
    ${roleName(change, nodeRole.role)} ${defect}.`,
  fixes: accessEntryOf(change.after, nodeRole)
    ? [retypeAccessEntry(change, nodeRole)]
    : mapNodes(change, nodeRole),
}));

export const roleUnmapped: Warning = { id: "role-unmapped", check };
