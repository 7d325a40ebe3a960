// What kubectl's output means. Each function gives undefined for anything but a whole answer.
import type { Live, LiveNodeClass } from "../../model/cluster/live";
import { at, type Fields, isFields, isList, text, texts, type Value } from "../../model/pulumi/value";
import type { CommandResult } from "../process/command";
import { decodeProperties, isRecord, parseJson } from "../state/decode";

const METADATA = ["uid", "labels", "annotations", "managedFields"];

const outputOf = (outcome: CommandResult) =>
  outcome.status === "exited" && outcome.code === 0 ? outcome.stdout.toString() : "";
const errorOf = (outcome: CommandResult) =>
  outcome.status === "exited" && outcome.code === 1 ? outcome.stderr : "";

/** Only the API server's own word shows that there is no map. Silence may be output that was cut off. */
export function mapIn(outcome: CommandResult): Extract<Live, { state: "present" | "absent" }> | undefined {
  if (/\(NotFound\): configmaps "aws-auth" not found/.test(errorOf(outcome))) return { state: "absent" };
  const object = parseJson(outputOf(outcome));
  if (!isRecord(object) || object.kind !== "ConfigMap") return undefined;
  const kept = Object.entries(isRecord(object.metadata) ? object.metadata : {}).filter(([key]) =>
    METADATA.includes(key),
  );
  const { data, metadata } = decodeProperties({
    data: object.data ?? {},
    metadata: Object.fromEntries(kept),
  }).fields;
  if (!isFields(data)) return undefined;
  return {
    state: "present",
    data,
    ...(kept.length > 0 && isFields(metadata) && { metadata }),
    object: object as Fields,
  };
}

/** The answer to `kubectl auth can-i`. */
export function rightsIn(outcome: CommandResult): { isReadOnly: boolean } | undefined {
  const answer = outcome.status === "exited" && /^(yes|no)\b/.exec(outcome.stdout.toString())?.[1];
  return answer ? { isReadOnly: answer === "no" } : undefined;
}

/** The answer to `kubectl config view`, if it is an address with no credentials in it. */
export function serverIn(outcome: CommandResult): { server?: string } {
  const server = outputOf(outcome).trim();
  return /^https?:\/\/[\w.:/[\]-]+$/.test(server) ? { server } : {};
}

function nodeClassOf(type: LiveNodeClass["type"], item: Value): LiveNodeClass | undefined {
  const name = text(at(item, "metadata", "name"));
  const lastPart = (key: string) =>
    text(at(item, "spec", key))
      ?.split("/")
      .at(-1);
  const images = [...texts(item, "spec.amiFamily"), ...texts(item, "spec.amiSelectorTerms.alias")];
  const isWindows = images.some((image) => /^windows/i.test(image));
  return name === undefined
    ? undefined
    : { type, name, role: lastPart("role"), profile: lastPart("instanceProfile"), isWindows };
}

/** Such as "apps/v1". Of each group, the preferred one comes first. */
export function apiVersionsIn(outcome: CommandResult): string[] | undefined {
  const list = parseJson(outputOf(outcome)) as Value;
  return at(list, "kind") === "APIGroupList" ? texts(list, "groups.versions.groupVersion") : undefined;
}

export function nodeClassesIn(
  outcome: CommandResult,
  type: LiveNodeClass["type"],
): LiveNodeClass[] | undefined {
  // The group has other types too.
  if (errorOf(outcome).includes("Error from server (NotFound)")) return [];
  const items = at(parseJson(outputOf(outcome)) as Value, "items");
  const classes = isList(items) ? items.map((item) => nodeClassOf(type, item)) : undefined;
  return classes?.every((one) => one !== undefined) ? classes : undefined;
}
