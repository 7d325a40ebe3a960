import { gapText } from "../../findings/defects";
import { clusterName, nodesName } from "../../findings/names";
import { capitalise, say } from "../../findings/text";
import { mend } from "../gap-wordings";
import type { Warning } from "../rule";
import { onGaps } from "./on-gaps";

const check = onGaps("unmapped", (change, gap) => ({
  harm: say`${capitalise(nodesName(change, gap.nodeRole))} cannot authenticate to ${clusterName(change)}: ${gapText(change, gap)}.`,
  fixes: mend(change, gap),
}));

export const roleUnmapped: Warning = { id: "role-unmapped", check };
