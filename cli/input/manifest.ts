// An aws-auth manifest, dressed as the state of a stack that declares nothing else.
import { intendedKey, resembles } from "../../policies/model/aws-auth/near-keys";
import { PROVIDER_TYPE } from "../../policies/model/cluster/provider";
import type { Resource } from "../../policies/model/pulumi/resource";
import type { Value } from "../../policies/model/pulumi/value";
import { listIn, type RawFields, recordIn } from "./preview/preview";
import { isRecord } from "../../policies/evidence/state/decode";

const CONFIG_MAP = "kubernetes:core/v1:ConfigMap";

/** The items of a typed list have no kind of their own. */
function configMapsIn(document: RawFields): RawFields[] {
  const items = listIn(document.items).filter(isRecord);
  if (document.kind === "ConfigMapList") return items;
  return (document.kind === "List" ? items : [document]).filter(({ kind }) => kind === "ConfigMap");
}

/** In any namespace. */
export function configMapsNamedAwsAuth(documents: readonly unknown[]): RawFields[] {
  const maps = documents.filter(isRecord).flatMap(configMapsIn);
  return maps.filter(({ metadata }) => recordIn(metadata)?.name === "aws-auth");
}

/** A file without a namespace gets one from `kubectl -n`. */
export function namespaceOf({ metadata }: RawFields): string {
  const namespace = recordIn(metadata)?.namespace ?? "";
  if (namespace === "") return "kube-system";
  return typeof namespace === "string" ? namespace : "(not text)";
}

/** Of a value that is not text, only that fact matters. Copying it could expand YAML aliases without end. */
function dataOf({ data }: RawFields): Value {
  const valueOf = (raw: unknown): Value => (typeof raw === "string" || raw === null ? raw : {});
  if (!isRecord(data)) return data === undefined || data === null ? {} : { mapRoles: {} };
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, valueOf(value)]));
}

/** The paths of keys that belong in `data`, as deep as `spec.data.mapRoles`, and of a misspelt `data`. */
function misplacedIn(fields: RawFields, path: readonly string[] = [], seen = new Set<RawFields>()): string[] {
  // A YAML alias could lead to the same object any number of times.
  if (path.length > 2 || seen.has(fields)) return [];
  seen.add(fields);
  return Object.entries(fields).flatMap(([key, value]) => {
    const isTop = path.length === 0;
    if (isTop && key === "data") return [];
    if (intendedKey(key) ?? (isTop && resembles(key, "data"))) return [...path, key].join(".");
    return isRecord(value) ? misplacedIn(value, [...path, key], seen) : [];
  });
}

function resourceOf(name: string, configMap: RawFields): Resource {
  const urnOf = (type: string) => `urn:pulumi:::::${type}::${name}`;
  // A manifest shows no provider, so nothing may be said against one. Each gets a cluster of its own.
  const inputs = { enableConfigMapMutable: true, context: name };
  return {
    urn: urnOf(CONFIG_MAP),
    type: CONFIG_MAP,
    inputs: {
      metadata: { name: "aws-auth", namespace: "kube-system" },
      data: dataOf(configMap),
      misplacedKeys: misplacedIn(configMap),
    },
    provider: { urn: urnOf(PROVIDER_TYPE), type: PROVIDER_TYPE, inputs },
  };
}

/** Each kube-system/aws-auth among the documents; undefined where none is a Kubernetes object. */
export function readManifests(documents: readonly unknown[]): Resource[] | undefined {
  const objects = documents.filter(isRecord).filter((item) => "kind" in item || "apiVersion" in item);
  if (objects.length === 0) return undefined;
  const maps = configMapsNamedAwsAuth(objects).filter((map) => namespaceOf(map) === "kube-system");
  return maps.map((map, i) => resourceOf(maps.length > 1 ? `aws-auth ${i + 1}` : "aws-auth", map));
}
