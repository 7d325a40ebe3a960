import type { Problem } from "../findings/finding";
import type { Fix } from "../findings/fix";
import { advice } from "../findings/fixes";
import { clusterName, mapName, resourceName } from "../findings/names";
import { quoted, say } from "../findings/text";
import type { Declaration } from "../model/aws-auth/declaration";
import { type Change, isLeftDeleted } from "../model/change/change";
import { parentTypeOf, type Resource } from "../model/pulumi/resource";
import { acceptRisk } from "./doubts";
import type { Rule, RuleOptions } from "./rule";

const EFFECT = "Every node and person that it maps loses access.";

function retain(resource: Resource): Fix {
  return { kind: "set-option", resource, option: { name: "retainOnDelete" } };
}

function fixesFor({ resource, isFromEksLibrary }: Declaration): Fix[] {
  if (resource.awaitingDeletion) {
    return [
      advice(say`It is left over from an unfinished replacement. Remove the copy of ${quoted(resource.urn)} that has
        \`"delete": true\` from the state, with \`pulumi stack export\` and \`pulumi stack import\`.`),
    ];
  }
  if (isFromEksLibrary) return [advice("Keep the eks.Cluster, or give it an alias if it was renamed.")];
  const isChartChild = parentTypeOf(resource)?.startsWith("kubernetes:");
  const hidden = advice(
    "If its component has unknown inputs, which hide it from a preview, deploy those first.",
  );
  return [
    advice("Keep it in the program as kube-system/aws-auth."),
    retain(resource),
    ...(isChartChild ? [hidden] : []),
  ];
}

function deleted(change: Change, resource: Resource, what: string, fixes: Fix[]): Problem {
  const harm = say`This run would delete ${resourceName(resource)}, and with it ${what}${mapName(change)}. ${EFFECT}`;
  return { harm, fixes, subject: resource.urn, resource };
}

/** Only the deployed state shows what has left the program. */
function unseenDeletions(change: Change, { silence }: RuleOptions): Problem[] {
  const { deployed, stateFailure } = change.plan.run;
  if (deployed || !stateFailure || silence.includes("state-unreadable")) return [];
  return [
    {
      harm: say`This run may delete aws-auth, an access entry, a role or a node group that access to ${clusterName(change)}
        depends on. That cannot be ruled out without the deployed state: ${stateFailure.cause}.`,
      fixes: [advice(`${stateFailure.cure} ${acceptRisk("state-unreadable")}`)],
      subject: "unreadable",
    },
  ];
}

export const LEAVE_HELM = "Declare aws-auth as a ConfigMap, or render the chart with helm.v4.Chart.";

function changedReleases(change: Change, { silence }: RuleOptions): Problem[] {
  if (change.cluster.isNew || silence.includes("helm-release")) return [];
  return change.map.releases
    .filter(({ fate }) => fate === "changed")
    .map(({ resource }) => ({
      harm: say`This run would change ${resourceName(resource)}, which holds ${mapName(change)}. What Helm writes cannot be
        inspected, and may delete the map or any entry of it.`,
      fixes: [advice(`${LEAVE_HELM} ${acceptRisk("helm-release")}`)],
      subject: resource.urn,
      resource,
    }));
}

function deletions(change: Change): Problem[] {
  const { deletion, releases } = change.map;
  if (isLeftDeleted(change)) {
    const harm = say`A replacement deleted ${mapName(change)} and did not create it again. ${EFFECT}`;
    return [
      {
        harm,
        fixes: [
          advice("Run `pulumi up` as the cluster's creator, or another principal with an access entry."),
        ],
      },
    ];
  }
  const ofReleases = releases
    .filter(({ fate }) => fate === "deleted")
    .map(({ resource }) =>
      deleted(change, resource, "", [advice("Keep it in the program."), retain(resource)]),
    );
  if (!deletion) return ofReleases;
  const what = deletion.takes === "mapRoles" ? "the mapRoles of " : "";
  return [
    deleted(change, deletion.declaration.resource, what, fixesFor(deletion.declaration)),
    ...ofReleases,
  ];
}

function check(change: Change, options: RuleOptions): Problem[] {
  return [
    ...unseenDeletions(change, options),
    ...(change.after.mode === "API" ? [] : [...deletions(change), ...changedReleases(change, options)]),
  ];
}

export const noDelete: Rule = {
  name: "aws-auth-no-delete",
  description: "Deleting aws-auth locks nodes and people out of the cluster.",
  severity: "critical",
  remediation:
    "Keep the resource, or deploy retainOnDelete on it before removing it, or move the cluster to API mode.",
  options: {},
  check,
};
