// A cluster's authentication mode, set so that the cluster is not replaced.
import { CREATOR_FLAG, CREATOR_FLAG_PATH } from "../../model/steps/predict-aws";
import { type FixOf, LIBRARY } from "../fix";
import { resourceName } from "../names";
import { block, joined, say, type Text } from "../text";
import type { Arguments, Syntax } from "./code";

const CAUTION = `Leave \`${CREATOR_FLAG}\` as it is, set or not: a change to it replaces the cluster.`;

export function setMode(fix: FixOf<"set-mode">, syntax: Syntax): Text {
  const { mode, cluster, hasAccessConfig, mustIgnoreCreator } = fix;
  const code = (value: Arguments) => block(syntax.arguments(value), syntax.name);
  const fields = { authenticationMode: mode };
  if (!cluster) {
    const command = `aws eks update-cluster-config --name CLUSTER_NAME --access-config authenticationMode=${mode}`;
    return say`The cluster is not this stack's. In the stack that holds it, set \`authenticationMode\` to ${mode}: on
      the eks.Cluster, or in the accessConfig of any other resource. ${CAUTION}\nIf no stack holds it, run:${block([command], "sh")}`;
  }
  if (cluster.type === LIBRARY) {
    const needs = mode === "API" ? "" : " (with the library at 2.8.1 or later)";
    return say`Set this on eks.${resourceName(cluster)}${needs}:${code({ type: "eks.Cluster", fields })}`;
  }
  const sdk = cluster.type.startsWith("aws-native:") ? "aws_native" : "aws";
  const accessConfig = { type: `${sdk}.eks.ClusterAccessConfig`, fields };
  const setting = hasAccessConfig
    ? say`Set this in the accessConfig of ${resourceName(cluster)}:${code(accessConfig)}`
    : say`Set this on ${resourceName(cluster)}:${code({ fields: { accessConfig } })}`;
  const option = syntax.option({ name: "ignoreChanges", value: [CREATOR_FLAG_PATH] });
  const ignoring = say`The provider's default for it varies, so add this to the cluster's options:${block([option], syntax.name)}`;
  return joined([setting, mustIgnoreCreator ? say`${CAUTION} ${ignoring}` : CAUTION], "\n");
}
