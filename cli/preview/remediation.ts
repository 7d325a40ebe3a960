// Turns a preview that loaded no pack into the one that the remediating pack would have made.
import type { Configuration } from "../../policies/config/configuration";
import { type Declaration, namesAwsAuth } from "../../policies/model/aws-auth/declaration";
import type { Change } from "../../policies/model/change/change";
import type { Resource } from "../../policies/model/pulumi/resource";
import type { EngineStep, Run } from "../../policies/model/pulumi/run";
import { Survey } from "../../policies/model/stack/survey";
import { stepOf } from "../../policies/model/steps";
import { drifts } from "../../policies/model/steps/predict-outputs";
import { rewriteData } from "../../policies/model/steps/step";
import { mapRemedyOf, needsOfRemedy } from "../../policies/pack/remediation/map";
import { madeMutable, needsMutability } from "../../policies/pack/remediation/provider";
import type { Pipeline } from "../../policies/pipeline/pipeline";
import { noReplace } from "../../policies/rules/aws-auth-no-replace";
import { nodeRolesMapped } from "../../policies/rules/aws-auth-node-roles-mapped";
import type { Level } from "../input/config/settings";

export interface Previewed {
  readonly run: Run;
  readonly planned: readonly Resource[];
  readonly everyPlanned: () => readonly Resource[];
}

/** Whether other data, or a mutable map, could give another step. */
function followsData({ action, reasons }: EngineStep, { replaceOnChanges }: Resource): boolean {
  if (action !== "replace") return action === "same" || action === "update";
  const blamesOnlyData = reasons.length > 0 && reasons.every((reason) => /^(data|binaryData)\b/.test(reason));
  return blamesOnlyData && !replaceOnChanges?.length;
}

/** Prediction starts from the state, so what a refresh has found is added to it. */
function stepFor({ map, plan, evidence: { live } }: Change, after: Declaration, isRefreshed: boolean) {
  const before = map.steps.find((step) => step.after?.resource.urn === after.resource.urn)?.before;
  const hasDrifted = isRefreshed && live.state === "present" && drifts(live.data, after);
  const predicted = stepOf({ before, after }, plan, live);
  const { action } = predicted.action === "same" && hasDrifted ? rewriteData(after) : predicted;
  return action === "delete" || action === "release" ? undefined : { action, reasons: ["data"] };
}

function withMutableProviders(planned: readonly Resource[], urns: readonly string[]): Resource[] {
  const amended = (provider: Resource) => (urns.includes(provider.urn) ? madeMutable(provider) : provider);
  return planned.map((one) => ({ ...amended(one), provider: one.provider && amended(one.provider) }));
}

/** `refreshed` holds the URNs of the providers whose map `--refresh` has read. */
export async function remediatePreview(
  previewed: Previewed,
  refreshed: { has(urn: string): boolean },
  judge: { levels: ReadonlyMap<string, Level>; pipeline: Pipeline; configuration: Configuration },
): Promise<Previewed> {
  const [makesMutable, keepsEntries] = [noReplace, nodeRolesMapped].map(
    ({ name }) => judge.levels.get(name) === "remediate",
  );
  if (!makesMutable && !keepsEntries) return previewed;
  const { run, everyPlanned } = previewed;
  const madeMutableUrns = previewed.planned
    .filter((resource) => makesMutable && needsMutability(resource, previewed.planned, run.environment))
    .map(({ urn }) => urn);
  const planned = new Map(
    withMutableProviders(previewed.planned, madeMutableUrns).map((one) => [one.urn, one]),
  );
  const remediated = new Map<string, readonly string[]>(madeMutableUrns.map((urn) => [urn, []]));

  // The pack is not told the engine's steps either, so the remedy is chosen without those that it may alter.
  const engineSteps = new Map(run.engineSteps);
  const firm = [...engineSteps].filter(([urn, step]) => {
    const resource = planned.get(urn);
    return !resource || !namesAwsAuth(resource) || !followsData(step, resource);
  });
  const subjects = new Survey({ ...run, engineSteps: new Map(firm) }).complete(
    [...planned.values()],
    everyPlanned,
  );
  const changes = await Promise.all(
    subjects.map((subject) =>
      judge.pipeline.changeOf(subject, judge.configuration, keepsEntries ? needsOfRemedy : () => ({})),
    ),
  );
  for (const change of changes.filter((one) => one !== undefined)) {
    const remedy = keepsEntries ? mapRemedyOf(change) : undefined;
    const declaration = remedy?.declaration ?? change.map.declaration;
    const resource = declaration && planned.get(declaration.resource.urn);
    if (!resource) continue;
    if (remedy) remediated.set(resource.urn, remedy.kept);
    const providerUrn = String(resource.provider?.urn);
    if (remedy?.mapRoles === undefined && !madeMutableUrns.includes(providerUrn)) continue;
    planned.set(resource.urn, { ...resource, inputs: declaration.resource.inputs });
    const isFirm = change.plan.run.engineSteps?.has(resource.urn);
    const step = isFirm ? undefined : stepFor(change, declaration, refreshed.has(providerUrn));
    if (step) engineSteps.set(resource.urn, step);
  }
  return { run: { ...run, engineSteps, remediated }, planned: [...planned.values()], everyPlanned };
}
