import { defectText } from "../../findings/defects";
import { mapNodes } from "../../findings/fixes";
import { mapName, nodesName, roleName } from "../../findings/names";
import { say } from "../../findings/text";
import type { Warning } from "../rule";
import { onGaps } from "./on-gaps";

const check = onGaps("undeclared", (change, { nodeRole, defect }) => ({
  harm: say`The next write to ${mapName(change)}, even a \`--refresh\` or a new label, would cut off
    ${nodesName(change, nodeRole)}: in the program, ${roleName(change, nodeRole.role)} ${defectText(change, defect)}.`,
  fixes: mapNodes(change, nodeRole),
}));

export const roleUndeclared: Warning = { id: "role-undeclared", check };
