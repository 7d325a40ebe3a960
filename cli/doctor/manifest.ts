// The repair as a file for kubectl, which only the cluster that it was made for will take.
import { dump } from "js-yaml";
import { clusterName } from "../../policies/findings/names";
import { REPAIRED_UID, storedUids } from "../../policies/model/queries/addresses";
import type { Change } from "../../policies/model/change/change";
import { at, type Fields, isFields, text } from "../../policies/model/pulumi/value";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
/** `kubectl apply` copies the manifest into an annotation, and all of those together may have this many bytes. */
const MAX_ANNOTATIONS = 256 * 1024;
const NO_UID = "00000000-0000-0000-0000-000000000000";
/** How every repair starts, by which a later one knows that it may take its place. */
export const HEADER = "# A repair of aws-auth on ";

export interface Manifest {
  readonly text: string;
  readonly verb: "apply" | "create" | "replace" | "replace --force";
  /** The command that makes it land, up to `-f`. */
  readonly command: string;
}

/**
 * A preview conflicts with whatever kubectl has written under its own name. What was written under the name of
 * Pulumi's client-side apply, the provider takes over in a preview too. It takes nothing over for a patch.
 */
function managerFlag({ map }: Change): string {
  const isNeeded = map.steps.some(
    ({ after }) => after && !after.isPatch && !after.isForced && after.provider.appliesServerSide,
  );
  return isNeeded ? " --field-manager pulumi-kubernetes" : "";
}

export function manifestOf(change: Change, data: Fields): Manifest {
  const { live } = change.evidence;
  const old = live.state === "present" ? (live.object ?? { metadata: live.metadata }) : undefined;
  const [storedUid] = storedUids(change);
  // The API server ignores the uid of a new object, and refuses to change that of an existing one.
  const uid = text(at(old, "metadata", "uid")) ?? storedUid ?? NO_UID;
  const isImmutable = old?.immutable === true;
  const had = at(old, "metadata", "annotations");
  const annotations = {
    ...Object.fromEntries(Object.entries(isFields(had) ? had : {}).filter(([key]) => key !== LAST_APPLIED)),
    ...((!old || isImmutable) && storedUid && { [REPAIRED_UID]: storedUid }),
  };
  // What an earlier `kubectl apply` set is deleted unless it is repeated.
  const manifest = JSON.stringify({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: {
      name: "aws-auth",
      namespace: "kube-system",
      uid,
      labels: at(old, "metadata", "labels"),
      annotations: Object.keys(annotations).length > 0 ? annotations : undefined,
      finalizers: at(old, "metadata", "finalizers"),
      ownerReferences: at(old, "metadata", "ownerReferences"),
    },
    data,
    binaryData: old?.binaryData,
  });
  const fits = Buffer.byteLength(manifest + JSON.stringify(annotations) + LAST_APPLIED) < MAX_ANNOTATIONS;
  const verb = isImmutable ? "replace --force" : fits ? "apply" : old ? "replace" : "create";
  const command = `kubectl ${verb}${managerFlag(change)}`;
  const header = `${HEADER}${String(clusterName(change))}, and no other. Use \`${command} -f\`.\n`;
  return { text: header + dump(JSON.parse(manifest), { lineWidth: -1 }), verb, command };
}
