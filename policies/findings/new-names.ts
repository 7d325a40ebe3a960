// Names for the resources that a fix adds. A rename would replace them, so a name holds nothing of one stack's.
import { principalsIn } from "../model/access/access";
import type { Principal } from "../model/access/access-entries";
import type { Change } from "../model/change/change";
import { principalKey } from "../model/cluster/arn";
import type { ClusterRef } from "../model/cluster/cluster-ref";
import { onceEach } from "../model/pulumi/group-by";
import { nameOf, parseUrn } from "../model/pulumi/resource";
import type { EntryName } from "./fix";
import { arnOfPrincipal, showableArn, shownClusterName } from "./names";
import { declarationOfCluster, resourceFor } from "./references";
import { wordsOf } from "./render/code";

/** What Pulumi, Terraform and Identity Center, and then CloudFormation, put at the end of a name. */
const MADE_UP = /(?:[-_][\da-f]{7,}|(?=[a-f]*\d)[\da-f]{26}|-(?=\w*[A-Z]{2})(?=\w*\d)[A-Za-z\d]{12,13})$/;
const ACCOUNT_OR_REGION = /\d{12}|(?<![a-z])[a-z]{2}(-gov)?-(north|south|east|west|central)+-\d(?!\d)/g;

function stackOf({ plan, cluster, map }: Change): string {
  const resource = cluster.resource ?? map.declaration?.resource ?? plan.run.deployed?.[0];
  return wordsOf(parseUrn(resource?.urn ?? "").stack).join("-");
}

function lasting(change: Change, name: string, otherwise: string): string {
  const plain = name.replace("AWSReservedSSO", "sso").replace(MADE_UP, "").replace(ACCOUNT_OR_REGION, "");
  const words = /[a-z\d]/i.test(plain) ? wordsOf(plain.slice(0, 64)) : [];
  return `-${words.join("-")}-`.replace(`-${stackOf(change)}-`, "-").slice(1, -1) || otherwise;
}

function stemFor(change: Change, principal: Principal): string {
  const resource = resourceFor(change, principal);
  const arn = showableArn(change, arnOfPrincipal(change, principal)) ?? "";
  const name = lasting(change, resource ? nameOf(resource) : arn.replace(/.*[/:]/, ""), "principal");
  return `${name}${arn.includes(":user/") ? "-user" : ""}-access`.replace(/-access-access$/, "-access");
}

function keyFor(change: Change, principal: Principal): string {
  const arn = arnOfPrincipal(change, principal);
  return arn ? principalKey(arn) : String(principal.role?.key ?? principal.key);
}

/** Undefined while the stack has one cluster. */
function prefixFor(change: Change): string | undefined {
  const { cluster, plan } = change;
  if (plan.after.clusters.size < 2) return undefined;
  const stemOf = ({ resource, identity }: ClusterRef) => {
    const name = resource ? parseUrn(declarationOfCluster(resource).urn).name : identity.name;
    return lasting(change, name ?? "", "cluster");
  };
  const isSecret = !cluster.resource && shownClusterName(change) === undefined;
  const rivals = [...plan.after.clusters.values()].filter((c) => isSecret || stemOf(c) === stemOf(cluster));
  const place = rivals.filter(({ key }) => key < cluster.key).length;
  return `${isSecret ? "cluster" : stemOf(cluster)}${place > 0 ? `-${place + 1}` : ""}`;
}

/** Namesakes, such as roles in two accounts, are numbered. All are named at once, so that fixes never clash. */
const namerFor = onceEach((change: Change) => {
  const { before, after, roles } = change;
  const prefix = prefixFor(change);
  const owners = new Map<string, string>();
  for (const entry of [...before.entries.all, ...change.entries.declared.all]) {
    if (!entry.resource) continue;
    // An eks.Cluster puts its own name in front of a key.
    const [name, parent] = [nameOf(entry.resource), parseUrn(entry.resource.parent ?? "").name];
    for (const taken of [name, name.replace(`${parent}-`, "")]) owners.set(taken, keyFor(change, entry));
  }
  const [given, counts] = [new Map<string, EntryName>(), new Map<string, number>()];
  function nameFor(principal: Principal): EntryName {
    const [owner, stem] = [keyFor(change, principal), stemFor(change, principal)];
    let name = given.get(owner);
    while (!name) {
      const number = (counts.get(stem) ?? 0) + 1;
      counts.set(stem, number);
      const key = number === 1 ? stem : `${stem}-${number}`;
      const resource = prefix ? `${prefix}-${key}` : key;
      if ([key, resource].every((each) => (owners.get(each) ?? owner) === owner)) name = { key, resource };
    }
    given.set(owner, name);
    return name;
  }
  [...principalsIn(before), ...principalsIn(after), ...roles.map(({ role }) => ({ role }))].forEach(nameFor);
  return nameFor;
});

export const entryNameFor = (change: Change, principal: Principal): EntryName => namerFor(change)(principal);
