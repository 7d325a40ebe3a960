import { ACCESS_TYPES } from "../../model/access/access-entry";
import { namesAwsAuth, releaseHoldsAwsAuth } from "../../model/aws-auth/declaration";
import { isRelevantType, suggestsEks } from "../../model/stack/member";
import { runsNodes } from "../../model/nodes/readers";
import { kindOf, physicalNameOf } from "../../model/pulumi/inventory";
import type { Resource } from "../../model/pulumi/resource";
import { contains, type Fields, HIDDEN, stringsIn } from "../../model/pulumi/value";
import { decodeProperties, isRecord, neededOf, type Properties, withoutCredentials } from "./decode";

type Raw = Record<string, unknown>;

const stringIn = (value: unknown) => (typeof value === "string" && value !== "" ? value : undefined);
const listedIn = (value: unknown) =>
  Array.isArray(value) ? value.filter((item) => typeof item === "string") : undefined;

function propertyDependenciesIn(value: unknown): Resource["propertyDependencies"] {
  if (!isRecord(value)) return undefined;
  return Object.fromEntries(Object.entries(value).map(([key, urns]) => [key, listedIn(urns)]));
}

/** An output that is still encrypted is given away by the input that it repeats, and an ARN by the name. */
function secretTextsOf(type: string, inputs: Properties, outputs: Properties): string[] {
  const name = outputs.secrets.includes("arn")
    ? physicalNameOf({ urn: "", type, inputs: inputs.fields })
    : undefined;
  const encrypted = outputs.secrets.filter(
    (key) => outputs.fields[key] === HIDDEN && !inputs.secrets.includes(key),
  );
  return [
    ...inputs.secretTexts,
    ...outputs.secretTexts,
    ...encrypted.flatMap((key) => stringsIn(inputs.fields[key])),
    ...(name ? [name] : []),
  ];
}

function readResource(
  raw: Raw,
  urn: string,
  type: string,
  provider: Resource | undefined,
  keep = neededOf,
): Resource {
  const inputs = decodeProperties(withoutCredentials(type, raw.inputs));
  const outputs = decodeProperties(withoutCredentials(type, raw.outputs));
  const external = raw.external === true;
  return {
    urn,
    type,
    id: stringIn(raw.id),
    // What `.get()` read is all in the outputs.
    inputs: keep(type, external ? outputs.fields : inputs.fields),
    outputs: isRecord(raw.outputs) ? keep(type, outputs.fields) : undefined,
    parent: stringIn(raw.parent),
    provider,
    dependencies: listedIn(raw.dependencies),
    propertyDependencies: propertyDependenciesIn(raw.propertyDependencies),
    aliases: listedIn(raw.aliases),
    ignoreChanges: listedIn(raw.ignoreChanges),
    deleteBeforeReplace: raw.deleteBeforeReplace === true,
    replaceOnChanges: listedIn(raw.replaceOnChanges),
    deletedWith: stringIn(raw.deletedWith),
    retainOnDelete: raw.retainOnDelete === true,
    pendingReplacement: raw.pendingReplacement === true,
    tainted: raw.taint === true,
    external,
    isComponent: raw.custom === false,
    awaitingDeletion: raw.delete === true,
    secrets: [...inputs.secrets, ...outputs.secrets, ...(listedIn(raw.additionalSecretOutputs) ?? [])],
    secretTexts: secretTextsOf(type, inputs, outputs),
  };
}

function read(list: readonly unknown[], isWanted: (type: string) => boolean, keep = neededOf): Resource[] {
  const relevant = list.filter(
    (raw): raw is Raw & { urn: string; type: string } =>
      isRecord(raw) && typeof raw.urn === "string" && typeof raw.type === "string" && isWanted(raw.type),
  );
  // A reference is URN::ID. The ID tells a replaced provider from its successor, where it is known.
  const providers = new Map<string, Resource>();
  for (const raw of relevant.filter(({ type }) => type.startsWith("pulumi:providers:"))) {
    const provider = readResource(raw, raw.urn, raw.type, undefined);
    providers.set(`${raw.urn}::${String(provider.id)}`, provider);
    if (!provider.awaitingDeletion) providers.set(raw.urn, provider);
  }
  return relevant.map((raw) => {
    const reference = stringIn(raw.provider) ?? "";
    const urn = reference.slice(0, Math.max(reference.lastIndexOf("::"), 0));
    const provider = providers.get(reference) ?? providers.get(urn) ?? { urn, type: "", inputs: {} };
    return readResource(raw, raw.urn, raw.type, urn ? provider : undefined, keep);
  });
}

/** Decodes the resources that matter, out of a list in the shape that states and previews use. */
export function readResources(list: readonly unknown[]): Resource[] {
  return read(list, isRelevantType);
}

/** Decodes all of them, whole, to look for the users of a role. */
export function readEveryResource(list: readonly unknown[]): Resource[] {
  return read(
    list,
    () => true,
    (_, fields: Fields) => fields,
  );
}

/** The properties through which nodes are traced to their role and cluster. */
const TRACED_PROPERTY =
  /^(role|roles|tags?|name|spec|templateBody|kubernetesGroups|accessPolicies)$|(Role|Arn|Profile|Name)$|^(launch|mixed|userData)/;

/** The resources in which a value that the verdict may depend on is still encrypted or masked. */
export function withHiddenValues(resources: readonly Resource[]): Resource[] {
  if (!resources.some(suggestsEks)) return [];
  const declarations = resources.filter((one) => namesAwsAuth(one) || releaseHoldsAwsAuth(one));
  const providers = declarations.flatMap(({ provider }) => provider ?? []);
  const traced = resources.filter(
    ({ type }) => runsNodes(type) || ACCESS_TYPES.includes(type) || kindOf(type),
  );
  return [
    ...[...declarations, ...providers].filter(({ inputs }) => contains(inputs, HIDDEN)),
    ...traced.filter(({ inputs }) =>
      Object.entries(inputs).some(([key, value]) => TRACED_PROPERTY.test(key) && contains(value, HIDDEN)),
    ),
  ];
}
