// An access entry and its policies, in the form that suits the resource which makes the cluster.
import { parseUrn } from "../../model/pulumi/resource";
import { type ClusterTarget, type FixOf, LIBRARY } from "../fix";
import { resourceName } from "../names";
import { say, type Text } from "../text";
import { type Arguments, type NewResource, type Option, type Reference, type Syntax, wordsOf } from "./code";
import { Snippet } from "./snippet";

type Grant = FixOf<"add-access-entry">;
type Fields = Arguments["fields"];

/** Those that every release of eks.Cluster with access entries takes. */
const LIBRARY_TYPES = ["STANDARD", "EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX"];
const ASSOCIATION = "aws.eks.AccessPolicyAssociation";
const NATIVE_ENTRY = "aws_native.eks.AccessEntry";

const add = (lead: string | undefined) => (lead ? `${lead} add` : "Add");
const policyName = (arn: string) => wordsOf(arn.replace(/.*\/(AmazonEKS)?|Policy$/g, "")).join("-");

function policyFields(policyArn: string, owner = ASSOCIATION): Fields {
  return { policyArn, accessScope: { type: `${owner}AccessScope`, fields: { type: "cluster" } } };
}

const libraryPolicy = (arn: string) => ({ type: "eks.AccessPolicyAssociation", fields: policyFields(arn) });
const nativePolicy = (arn: string) => ({
  type: `${NATIVE_ENTRY}AccessPolicy`,
  fields: policyFields(arn, NATIVE_ENTRY),
});

function association(entryName: string, fields: Fields, policyArn: string, options: Option[]): NewResource {
  const name = `${entryName}-${policyName(policyArn)}`;
  return { type: ASSOCIATION, name, fields: { ...fields, ...policyFields(policyArn) }, options };
}

/** Taking these from the entry makes an association wait for it. */
function fieldsFrom(entry: Reference, { region }: ClusterTarget): Fields {
  const from = (property: string) => ({ ...entry, path: [property] });
  return {
    clusterName: from("clusterName"),
    region: region && from("region"),
    principalArn: from("principalArn"),
  };
}

function providerOption({ provider }: ClusterTarget, snippet: Snippet): Option[] {
  return provider ? [{ name: "provider", value: snippet.refer(provider) }] : [];
}

function entryFields({ principal, entry }: Grant, snippet: Snippet, usernameKey: string): Fields {
  return {
    principalArn: snippet.arn(principal),
    type: entry.type,
    [usernameKey]: entry.username,
    kubernetesGroups: entry.kubernetesGroups?.slice(),
  };
}

function libraryItem(fix: Grant, snippet: Snippet): Arguments {
  const policies = fix.entry.policyArns?.map((arn) => [policyName(arn), libraryPolicy(arn)] as const);
  const accessPolicies = policies && { fields: Object.fromEntries(policies) };
  return { type: "eks.AccessEntry", fields: { ...entryFields(fix, snippet, "username"), accessPolicies } };
}

function resourcesFor(fix: Grant, snippet: Snippet, isNative: boolean): NewResource[] {
  const { cluster, principal, entry, isImported } = fix;
  const name = fix.name.resource;
  const fields = {
    ...snippet.cluster(cluster),
    ...entryFields(fix, snippet, isNative ? "username" : "userName"),
  };
  const provider = providerOption(cluster, snippet);
  const ids = [cluster.name ?? "CLUSTER_NAME", principal.arn ?? "ROLE_ARN"];
  const id = isNative
    ? ids.toReversed().join("|")
    : ids.join(":") + (cluster.region ? `@${cluster.region}` : "");
  const options: Option[] = isImported ? [...provider, { name: "import", value: id }] : provider;
  if (isNative) {
    const accessPolicies = entry.policyArns?.map(nativePolicy);
    return [{ type: NATIVE_ENTRY, name, fields: { ...fields, accessPolicies }, options }];
  }
  const shared = fieldsFrom({ variable: name, path: [] }, cluster);
  const associations = entry.policyArns?.map((arn) => association(name, shared, arn, provider)) ?? [];
  return [
    { type: "aws.eks.AccessEntry", name, fields, options, isKept: associations.length > 0 },
    ...associations,
  ];
}

function pathWarning({
  principal: { mayLackPath, resource, isOfLibrary },
}: Pick<Grant, "principal">): string {
  return mayLackPath && (!resource || isOfLibrary) ? ", with the role's path in the ARN if it has one" : "";
}

export const IMPORT_ONCE = "The import is for this stack alone, so take it out once it is deployed.";

export function addAccessEntry(fix: Grant, syntax: Syntax): Text {
  const { lead, name, principal, cluster, entry, isImported } = fix;
  const snippet = new Snippet(syntax);
  const fitsLibrary = LIBRARY_TYPES.includes(entry.type) && !isImported && !principal.followsLibrary;
  if (cluster.resource?.type === LIBRARY && fitsLibrary) {
    const code = syntax.item(name.key, libraryItem(fix, snippet));
    const owner = name.key === name.resource ? "the eks.Cluster" : say`eks.${resourceName(cluster.resource)}`;
    return snippet.after(say`${add(lead)} an entry in ${owner}'s accessEntries${pathWarning(fix)}`, code);
  }
  const isNative = cluster.resource?.type.startsWith("aws-native:") === true;
  const code = syntax.resources(resourcesFor(fix, snippet, isNative));
  const words = `${add(lead)} an ${isNative ? NATIVE_ENTRY : "aws.eks.AccessEntry"}${pathWarning(fix)}`;
  return say`${snippet.after(words, code)}${isImported ? `\n${IMPORT_ONCE}` : ""}`;
}

export function addPolicy(fix: FixOf<"add-policy">, syntax: Syntax): Text {
  const { lead, name, cluster, principal, entry, policyArn } = fix;
  const snippet = new Snippet(syntax);
  if (entry?.type.startsWith("aws-native:")) {
    const code = syntax.element(nativePolicy(policyArn));
    return snippet.after(say`${add(lead)} this to the accessPolicies of ${resourceName(entry)}`, code);
  }
  const isOfLibrary = entry && parseUrn(entry.urn).types.at(-2) === LIBRARY;
  if (isOfLibrary && !entry.urn.endsWith("-defaultNodeGroupInstanceRole")) {
    const code = syntax.item(policyName(policyArn), libraryPolicy(policyArn));
    const item = say`the item of the eks.Cluster's accessEntries that makes ${resourceName(entry)}`;
    return snippet.after(say`${add(lead)} this to the accessPolicies in ${item}`, code);
  }
  const isOwn = entry && !isOfLibrary;
  const fields = isOwn
    ? fieldsFrom(snippet.refer(entry), cluster)
    : { ...snippet.cluster(cluster), principalArn: snippet.arn(principal) };
  const code = syntax.resources([
    association(name.resource, fields, policyArn, providerOption(cluster, snippet)),
  ]);
  return snippet.after(`${add(lead)} an ${ASSOCIATION}${isOwn ? "" : pathWarning(fix)}`, code);
}
