import type { PolicyResource, ResourceValidationArgs } from "@pulumi/policy";
import { decodeProperties, neededOf, withoutCredentials } from "../evidence/state/decode";
import { isRelevantType } from "../model/stack/member";
import type { Resource } from "../model/pulumi/resource";
import { unproxied } from "./sdk-internals";

interface Typed {
  readonly type: string;
  readonly props: object;
}

const fieldsOf = ({ type, props }: Typed) =>
  decodeProperties(withoutCredentials(type, unproxied(props))).fields;
const propertiesOf = (resource: Typed) => neededOf(resource.type, fieldsOf(resource));

function common({ urn, type, opts, provider }: ResourceValidationArgs | PolicyResource) {
  return {
    urn,
    type,
    parent: opts.parent,
    provider: provider && {
      urn: provider.urn,
      type: provider.type,
      inputs: isRelevantType(provider.type) ? propertiesOf(provider) : {},
    },
    aliases: opts.aliases,
    ignoreChanges: opts.ignoreChanges,
    deleteBeforeReplace: opts.deleteBeforeReplace,
    secrets: opts.additionalSecretOutputs.length > 0 ? opts.additionalSecretOutputs : undefined,
  };
}

const urnsOf = (others: PolicyResource[]) => others.map(({ urn }) => urn);

function sourcesOf({ propertyDependencies }: PolicyResource): Resource["propertyDependencies"] {
  return Object.fromEntries(
    Object.entries(propertyDependencies).map(([key, others]) => [key, urnsOf(others)]),
  );
}

/** A resource policy is given the inputs, and no dependencies. */
export function readRegistration(args: ResourceValidationArgs): Resource {
  return { ...common(args), inputs: propertiesOf(args) };
}

/** A stack policy is given the outputs and the dependencies, so the inputs come from the registrations. */
export function readStack(
  resources: readonly PolicyResource[],
  registered: ReadonlyMap<string, Resource | undefined>,
): Resource[] {
  const relevant = resources.filter(({ type }) => isRelevantType(type));
  const dependenciesByUrn = new Map(relevant.map(({ urn, dependencies }) => [urn, urnsOf(dependencies)]));
  return relevant.map((resource) => {
    const basics = common(resource);
    const outputs = propertiesOf(resource);
    const registration = registered.get(resource.urn);
    return {
      ...basics,
      inputs: registration?.inputs ?? outputs,
      outputs,
      aliases: registration?.aliases ?? basics.aliases,
      ignoreChanges: registration?.ignoreChanges ?? basics.ignoreChanges,
      parent: resource.parent?.urn,
      provider: basics.provider && {
        ...basics.provider,
        dependencies: dependenciesByUrn.get(basics.provider.urn),
      },
      dependencies: dependenciesByUrn.get(resource.urn),
      propertyDependencies: sourcesOf(resource),
    };
  });
}

/** Any resource, to look for the users of a role. Its outputs, which repeat its inputs, stand in for those. */
export function readWhole(resource: PolicyResource): Resource {
  return {
    ...common(resource),
    inputs: fieldsOf(resource),
    propertyDependencies: sourcesOf(resource),
    isComponent: !resource.provider,
  };
}
