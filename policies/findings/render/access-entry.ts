// An access entry with its policies, in the form that suits the resource which makes the cluster.
import { createHash } from "node:crypto";
import { parseUrn } from "../../model/pulumi/resource";
import { type ClusterTarget, type FixOf, LIBRARY } from "../fix";
import { block, joined, say, type Text } from "../text";
import { type Arguments, type Expression, type NewResource, referenceTo, type Syntax, wordsOf } from "./code";
import { arnIn, meaningOf, meaningOfArn } from "./syntax";

type Grant = FixOf<"add-access-entry">;

/** Those that every release of eks.Cluster with access entries takes. */
const LIBRARY_TYPES = ["STANDARD", "EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX"];

const lastSegment = (arn: string) => arn.replace(/.*[/:]/, "");
const nameIn = (resource: { urn: string } | undefined) => resource && parseUrn(resource.urn).name;
const policyName = (arn: string) => wordsOf(lastSegment(arn).replace(/^AmazonEKS|Policy$/g, "")).join("-");
const wholeCluster = (type: string): Arguments => ({ type, fields: { type: "cluster" } });

/** Principals of one name differ in account, path or kind, and one may have entries on several clusters. */
function entryName({ principal, cluster }: Pick<Grant, "principal" | "cluster">): string {
  const who = principal.arn ?? nameIn(principal.resource) ?? "role";
  const identity = JSON.stringify([who, cluster.name, nameIn(cluster.resource)]);
  const suffix = createHash("sha256").update(identity).digest("hex").slice(0, 6);
  return [...wordsOf(lastSegment(who).slice(0, 64)), "access", suffix].join("-");
}

function clusterNameIn({ name, resource }: ClusterTarget): Expression {
  if (name !== undefined || !resource) return name ?? "CLUSTER_NAME";
  return referenceTo(resource, ...(resource.type === LIBRARY ? ["eksCluster"] : []), "name");
}

function sharedFields({ principal, entry }: Grant, usernameKey: string): Arguments["fields"] {
  return {
    principalArn: arnIn(principal),
    type: entry.type,
    [usernameKey]: entry.username,
    kubernetesGroups: entry.kubernetesGroups?.slice(),
  };
}

function libraryItem(fix: Grant): Arguments {
  const accessScope = wholeCluster("aws.eks.AccessPolicyAssociationAccessScope");
  const policies = fix.entry.policyArns?.map((policyArn): [string, Arguments] => [
    policyName(policyArn),
    { type: "eks.AccessPolicyAssociation", fields: { policyArn, accessScope } },
  ]);
  const accessPolicies = policies && { fields: Object.fromEntries(policies) };
  return { type: "eks.AccessEntry", fields: { ...sharedFields(fix, "username"), accessPolicies } };
}

function nativeResources(fix: Grant): NewResource[] {
  const accessPolicies = fix.entry.policyArns?.map((policyArn) => ({
    type: "aws_native.eks.AccessEntryAccessPolicy",
    fields: { policyArn, accessScope: wholeCluster("aws_native.eks.AccessEntryAccessScope") },
  }));
  const fields = {
    clusterName: clusterNameIn(fix.cluster),
    ...sharedFields(fix, "username"),
    accessPolicies,
  };
  return [{ type: "aws_native.eks.AccessEntry", name: entryName(fix), fields }];
}

function classicResources(fix: Grant): NewResource[] {
  const name = entryName(fix);
  // Taking these from the entry makes an association wait for it.
  const associations = (fix.entry.policyArns ?? []).map((policyArn) => ({
    type: "aws.eks.AccessPolicyAssociation",
    name: `${name}-${policyName(policyArn)}`,
    fields: {
      clusterName: { variable: name, path: ["clusterName"] },
      principalArn: { variable: name, path: ["principalArn"] },
      policyArn,
      accessScope: wholeCluster("aws.eks.AccessPolicyAssociationAccessScope"),
    },
  }));
  const fields = { clusterName: clusterNameIn(fix.cluster), ...sharedFields(fix, "userName") };
  const variable = associations.length > 0 ? name : undefined;
  return [{ type: "aws.eks.AccessEntry", name, fields, variable }, ...associations];
}

export function addAccessEntry(fix: Grant, syntax: Syntax): Text {
  const { lead, principal, cluster, entry, isImported } = fix;
  const adding = (what: Text | string, meanings: readonly Text[], lines: readonly string[]) => {
    const all = [...meaningOfArn(principal, syntax), ...meanings];
    const path = principal.mayLackPath ? ", with the role's path in the ARN if it has one" : "";
    const where = all.length > 0 ? say`, where ${joined(all, " and ")}` : "";
    return say`${lead ? `${lead} add` : "Add"} ${what}${path}${where}:${block(lines, syntax.name)}`;
  };
  if (cluster.resource?.type === LIBRARY && LIBRARY_TYPES.includes(entry.type) && !isImported) {
    return adding(
      "an entry in the eks.Cluster's accessEntries",
      [],
      syntax.item(libraryItem(fix), entryName(fix)),
    );
  }
  const isNative = cluster.resource?.type.startsWith("aws-native:") === true;
  const resources = isNative ? nativeResources(fix) : classicResources(fix);
  const ids = [cluster.name ?? "CLUSTER_NAME", principal.arn ?? "ROLE_ARN"];
  const importId = isImported ? (isNative ? ids.toReversed().join("|") : ids.join(":")) : undefined;
  const provider = cluster.provider && referenceTo(cluster.provider);
  const unnamed = cluster.resource
    ? meaningOf(cluster.resource, syntax)
    : say`CLUSTER_NAME is the cluster's name`;
  return adding(
    isNative ? "an aws_native.eks.AccessEntry" : "an aws.eks.AccessEntry",
    [
      ...(cluster.name === undefined ? [unnamed] : []),
      ...(cluster.provider ? [meaningOf(cluster.provider, syntax)] : []),
    ],
    resources.flatMap((resource) => syntax.resource({ ...resource, provider, importId })),
  );
}

export function addPolicy(fix: FixOf<"add-policy">, syntax: Syntax): Text {
  const { lead, cluster, principal, policyArn } = fix;
  const fields = {
    clusterName: clusterNameIn(cluster),
    principalArn: arnIn(principal),
    policyArn,
    accessScope: wholeCluster("aws.eks.AccessPolicyAssociationAccessScope"),
  };
  const code = syntax.resource({
    type: "aws.eks.AccessPolicyAssociation",
    name: `${entryName(fix)}-${policyName(policyArn)}`,
    fields,
    provider: cluster.provider && referenceTo(cluster.provider),
  });
  return say`${lead ? `${lead} add` : "Add"} an aws.eks.AccessPolicyAssociation:${block(code, syntax.name)}`;
}
