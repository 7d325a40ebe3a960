import type { Exemption } from "../config/exemptions";
import { quoted, say, type Text } from "../findings/text";

/** What is said in place of a block, while an exemption is in force. */
export function excuseFor(
  harm: Text,
  policy: string,
  exemption: Exemption | undefined,
  today: string,
): Text | undefined {
  if (!exemption || exemption.expires < today) return undefined;
  return say`${harm} An exemption from ${policy} allows that until ${exemption.expires} (${quoted(exemption.reason)}).`;
}
