// Turns the engine's steps into the stack before and after the run.
import { namesAwsAuth } from "../../../policies/model/aws-auth/declaration";
import { isRelevantType } from "../../../policies/model/stack/member";
import type { Live } from "../../../policies/model/cluster/live";
import { groupBy, once } from "../../../policies/model/pulumi/group-by";
import { parseUrn, type Resource } from "../../../policies/model/pulumi/resource";
import type { EngineStep } from "../../../policies/model/pulumi/run";
import { contains, HIDDEN, isFields } from "../../../policies/model/pulumi/value";
import { decodeProperties, isRecord } from "../../../policies/evidence/state/decode";
import { readEveryResource, readResources } from "../../../policies/evidence/state/state";
import { type Preview, type PreviewStep, type RawFields, wholeMask } from "./preview";

export interface PreviewedRun {
  readonly deployed: readonly Resource[];
  readonly planned: readonly Resource[];
  readonly everyDeployed: () => readonly Resource[];
  readonly everyPlanned: () => readonly Resource[];
  readonly engineSteps: ReadonlyMap<string, EngineStep>;
  /** What `--refresh` found in the cluster, by the URN of the planned provider that reaches it. */
  readonly refreshed: ReadonlyMap<string, Live>;
}

/** All that a run does to one resource. */
interface Transition {
  readonly old?: RawFields;
  readonly new?: RawFields;
  readonly step?: EngineStep;
  readonly refreshed?: Live;
}

const urnOf = (state: RawFields) => String(state.urn);
const providerUrnOf = ({ provider }: RawFields) => String(provider).replace(/::[^:]*$/, "");
const holdsAwsAuth = (state: RawFields) => readResources([state]).some(namesAwsAuth);
const kept = (state: RawFields): Transition => ({
  old: state,
  new: state,
  step: { action: "same", reasons: [] },
});

/** `--target` reports a resource that it declines to create as unchanged. */
function isSkippedCreate({ op, old }: PreviewStep): boolean {
  return op === "same" && (!old || (old.custom === true && !old.id));
}

function actionOf(steps: readonly PreviewStep[], old: RawFields | undefined): EngineStep["action"] {
  const has = (op: string) => steps.some((step) => step.op === op);
  if (old?.external === true && has("import-replacement")) return "import";
  // What was only read is not deleted when a managed resource takes its place.
  if (has("replace") || has("create-replacement")) return old?.external === true ? "create" : "replace";
  return (["create", "update", "import"] as const).find(has) ?? "same";
}

/**
 * The engine marks an old state as it previews the replacement, so the marks that it prints say
 * nothing of an earlier run. A replacement that creates and never deletes does.
 */
function unmarked(old: RawFields, steps: readonly PreviewStep[], stored: RawFields | undefined): RawFields {
  const isRetry =
    steps.some(({ op }) => op === "create-replacement") && !steps.some(({ op }) => op === "delete-replaced");
  return { ...old, delete: false, pendingReplacement: stored ? stored.pendingReplacement : isRetry };
}

/** Where the halves of a replacement are not shown, the engine's mark on the old state tells their order. */
function deletesFirst(steps: readonly PreviewStep[]): boolean {
  const half = steps.find(({ op }) => op === "delete-replaced" || op === "create-replacement");
  if (half) return half.op === "delete-replaced";
  return steps.some(({ op, old }) => op === "replace" && old?.pendingReplacement === true);
}

function liveIn({ type, outputs }: RawFields): Live | undefined {
  const { data = {}, metadata } = decodeProperties(outputs).fields;
  if (!isFields(data) || contains(data, HIDDEN)) return undefined;
  // A patch may report only its own keys.
  return String(type).endsWith("Patch") && !data.mapRoles
    ? undefined
    : { state: "present", data, metadata: isFields(metadata) ? metadata : undefined };
}

function transitionOf(steps: readonly PreviewStep[], stored: RawFields | undefined): Transition {
  const unrefreshed = steps.find(({ op }) => op === "refresh")?.old;
  const acting = steps.filter(({ op }) => op !== "refresh");
  if (acting.length === 0) return unrefreshed ? kept(unrefreshed) : {};

  const last = acting.findLast((step) => step.new);
  const imported = acting.find(({ op }) => op === "import")?.new;
  const diffed = last?.old ?? acting.find((step) => step.old)?.old ?? imported;
  const step: EngineStep = {
    action: actionOf(acting, diffed),
    reasons: acting.flatMap(({ reasons }) => reasons),
    deletesFirst: deletesFirst(acting),
  };
  const isRefreshed = unrefreshed !== undefined && holdsAwsAuth(unrefreshed);
  if (!diffed) return { new: last?.new, step, refreshed: isRefreshed ? { state: "absent" } : undefined };

  // A refresh copies the live map into the old inputs, but the program never declared what it finds.
  const old = unmarked(isRefreshed ? unrefreshed : diffed, acting, stored);
  return {
    // A resource that turns into `.get()` is let go, not deleted.
    old: last?.op === "read" && step.action !== "replace" ? { ...old, retainOnDelete: true } : old,
    new: last?.new,
    step,
    refreshed: isRefreshed ? liveIn(diffed) : undefined,
  };
}

/** Takes out the deletes that finish the replacements of earlier runs. */
function splitLeftovers(steps: readonly PreviewStep[]): { own: PreviewStep[]; leftovers: RawFields[] } {
  const replaced = steps.find(({ op }) => op === "replace")?.old;
  const deletes = steps.filter(({ op }) => op === "delete-replaced");
  const alike = replaced ? deletes.filter(({ old }) => old?.id === replaced.id) : [];
  const ownDelete = alike.find(({ old }) => old?.delete !== true) ?? alike[0];
  const others = deletes.filter((step) => step !== ownDelete && step.old?.delete === true);
  return {
    own: steps.filter((step) => !others.includes(step)),
    leftovers: others.map(({ old }) => old).filter(isRecord),
  };
}

/** Pulumi hides the steps of default providers. Their inputs are the stack's configuration. */
function defaultProviders(states: readonly RawFields[], config: RawFields): RawFields[] {
  const listed = new Set(states.map(urnOf));
  const urns = states.flatMap(({ provider }) =>
    typeof provider === "string"
      ? (/^(.*::pulumi:providers:[\w-]+::default(?:_.*?)?)::/.exec(provider)?.[1] ?? [])
      : [],
  );
  return [...new Set(urns)]
    .filter((urn) => !listed.has(urn))
    .map((urn) => {
      const type = String(parseUrn(urn).types.at(-1));
      const settings = Object.entries(config).filter(([key]) =>
        key.startsWith(`${type.replace(/.*:/, "")}:`),
      );
      // A structured setting is JSON in a string, in which only the secret part is masked.
      const inputs = settings.map(([key, value]) => [key.replace(/.*:/, ""), wholeMask(value)] as const);
      return { urn, type, inputs: Object.fromEntries(inputs) };
    });
}

/** A step is printed while it runs, so its new outputs may or may not be there. The model needs none. */
function plannedState({ old, new: next }: Transition): RawFields[] {
  if (!next) return [];
  const candidates = [next.outputs, old?.outputs, next.inputs];
  const found = candidates.find((fields) => isRecord(fields) && Object.keys(fields).length > 0);
  const outputs = next.external === true ? found : undefined;
  return [{ ...next, id: old?.id, outputs, aliases: old ? [old.urn] : [] }];
}

/** Every provider that the preview's resources use, default ones included. */
export function withDefaultProviders(preview: Preview): Preview {
  const states = preview.steps.flatMap((step) => [step.old, step.new]).filter(isRecord);
  const steps = defaultProviders(states, preview.config).map((state): PreviewStep => ({
    op: "same",
    urn: urnOf(state),
    old: state,
    new: state,
    reasons: [],
  }));
  return { ...preview, steps: [...steps, ...preview.steps] };
}

function transitionsIn(
  preview: Preview,
  state: readonly unknown[],
  isWanted: (type: string) => boolean,
): Transition[] {
  const isRelevant = (item: RawFields | undefined) => isWanted(String(item?.type));
  const current = state.filter(isRecord).filter((item) => isRelevant(item) && item.delete !== true);
  const stored = new Map(current.map((item) => [urnOf(item), item]));
  const steps = withDefaultProviders(preview).steps.filter(
    (step) => isRelevant(step.new ?? step.old) && !isSkippedCreate(step),
  );
  // An aliased resource is refreshed and deleted under its old URN.
  const byResource = groupBy(steps, (step) => (step.old ? urnOf(step.old) : step.urn));

  const transitions = [...byResource].flatMap(([urn, group]): Transition[] => {
    const { own, leftovers } = splitLeftovers(group);
    const transition = transitionOf(own, stored.get(urn));
    if (transition.old ?? transition.new) stored.delete(urn);
    return [transition, ...leftovers.map((old) => ({ old }))];
  });
  return [
    ...transitions,
    ...[...stored.values()].filter((item) => item.pendingReplacement !== true).map(kept),
  ];
}

/** `state` is the stack's export, where there is one. It holds the resources that no step mentions. */
export function readRun(preview: Preview, state: readonly unknown[] = []): PreviewedRun {
  const transitions = transitionsIn(preview, state, isRelevantType);
  const every = once(() => transitionsIn(preview, state, () => true));
  return {
    deployed: readResources(transitions.flatMap(({ old }) => old ?? [])),
    planned: readResources(transitions.flatMap(plannedState)),
    everyDeployed: () => readEveryResource(every().flatMap(({ old }) => old ?? [])),
    everyPlanned: () => readEveryResource(every().flatMap(plannedState)),
    engineSteps: new Map(
      transitions.flatMap((one) => (one.new && one.step ? [[urnOf(one.new), one.step]] : [])),
    ),
    refreshed: new Map(
      transitions.flatMap((one) =>
        one.new && one.refreshed ? [[providerUrnOf(one.new), one.refreshed]] : [],
      ),
    ),
  };
}
