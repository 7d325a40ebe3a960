// The one failure of a preview whose obvious cure, force, is itself an outage.
import { FORCE, LOOK } from "../../../policies/findings/fixes";
import type { Failure } from "../../../policies/model/pulumi/run";
import type { Preview } from "./preview";

/** As the API server words it, for one field or for a list of them. */
const CONFLICT = /Apply failed with \d+ conflicts?:[^]*?\.data\.(mapRoles|mapUsers|mapAccounts)\b/;

/** `cause` is a clause. */
export function conflictIn({ diagnostics }: Preview): Failure | undefined {
  const [key] = diagnostics.flatMap(({ message, isError }) => (isError && CONFLICT.exec(message)?.[1]) || []);
  if (key === undefined) return undefined;
  return {
    cause: `another writer, such as EKS or a repair, has changed ${key} in aws-auth, and Kubernetes refuses to overwrite it`,
    cure:
      `Declare every entry that ${LOOK} shows, since a forced write drops the others. Then give the map ${FORCE}; ` +
      "for an eks.Cluster's own map, use @pulumi/eks 2.3 or later.",
  };
}
