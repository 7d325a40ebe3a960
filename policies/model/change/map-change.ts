import { AuthMap, EMPTY_MAP, MAP_KEYS, type MapKey } from "../aws-auth/auth-map";
import type { Declaration } from "../aws-auth/declaration";
import type { Live } from "../cluster/live";
import type { Nodes } from "../nodes/nodes";
import type { Resource } from "../pulumi/resource";
import { at, type Fields, isFields } from "../pulumi/value";
import type { Pair, Plan } from "../stack/plan";
import { actionOn } from "../steps";
import type { MapStep } from "../steps/step";
import { type Declarations, stepsOf } from "./cluster-steps";
import { createFails, declaredMap, declarerOf, type Deletion, deletionBy, keysSentBy } from "./writes";

/** What a run does to the ConfigMap of one cluster. */
export interface MapChange {
  readonly steps: readonly MapStep[];
  /** The declaration that findings are reported against, and whose terms a fix is put in. */
  readonly declaration?: Declaration;
  /** The keys that the run tries to set or remove. */
  readonly sent: ReadonlySet<MapKey>;
  /** The run creates a map that already exists, in a way that the API server refuses. */
  readonly createFails: boolean;
  readonly deletion?: Deletion;
  /** Helm Releases that hold aws-auth. */
  readonly releases: readonly {
    readonly resource: Resource;
    readonly fate: "same" | "changed" | "deleted";
  }[];
  /** The state marks the data secret, so no message may hold a value. */
  readonly isSecret: boolean;
  /** What the deployed program declared, or a refresh has since stored in its place. */
  readonly deployed: AuthMap;
  /** What this program declares. */
  readonly declared: AuthMap;
  /** What the cluster holds, where that was read. An audit has the stored outputs here. */
  readonly observed?: AuthMap;
}

/** An update asks again for each new role. */
const parsedData = new WeakMap<Fields, AuthMap>();

function parseOnce(data: Fields): AuthMap {
  const map = parsedData.get(data) ?? AuthMap.parse(data);
  parsedData.set(data, map);
  return map;
}

function observedMap(plan: Plan, live: Live, declaration: Declaration | undefined): AuthMap | undefined {
  if (live.state === "present") return parseOnce(live.data);
  if (live.state === "absent") return EMPTY_MAP;
  const stored = declaration?.resource.outputs?.data;
  if (plan.scope.of !== "audit" || !declaration || !isFields(stored)) return undefined;
  // Parsing is most of an audit's work, and the outputs mostly repeat the inputs.
  const isRepeat = MAP_KEYS.every((key) => stored[key] === at(declaration.resource.inputs, "data", key));
  return isRepeat ? declaration.map : parseOnce(stored);
}

function releasesIn(plan: Plan, pairs: readonly Pair[]): MapChange["releases"] {
  return pairs.flatMap(({ before, after }): MapChange["releases"] => {
    if (!after?.isRelease)
      return before?.isRelease
        ? [{ resource: (after ?? before).resource, fate: after ? "changed" : "deleted" }]
        : [];
    const { resource } = after;
    // Helm refuses to install over an object that exists, unless it is told to take it.
    const isChanged = before
      ? actionOn(plan, before.resource, resource).action !== "same"
      : resource.inputs.takeOwnership === true;
    return [{ resource, fate: isChanged ? "changed" : "same" }];
  });
}

export function mapChangeOf(
  plan: Plan,
  {
    pairs,
    versions,
    nodes,
  }: { pairs: readonly Pair[]; versions: readonly Declarations[]; nodes: readonly Nodes[] },
  live: Live,
): MapChange {
  const steps = stepsOf(plan, versions, live);
  const declaration =
    declarerOf("mapRoles", steps, "after") ?? steps.find((step) => step.after)?.after ?? steps[0]?.before;
  return {
    steps,
    declaration,
    sent: new Set(steps.flatMap((step) => keysSentBy(step, live))),
    createFails: createFails(plan, steps, nodes, live),
    deletion: steps.flatMap((step) => deletionBy(plan, step, steps, live))[0],
    releases: releasesIn(plan, pairs),
    isSecret: steps.some(({ before, after }) =>
      [before, after].some((side) => side?.resource.secrets?.includes("data")),
    ),
    deployed: declaredMap(steps, "before"),
    declared: declaredMap(steps, "after"),
    observed: observedMap(plan, live, declaration),
  };
}

/** What the run's writes leave in the cluster. */
export function writtenMap({
  sent,
  createFails: fails,
  declared,
  deployed,
  observed,
  steps,
}: MapChange): AuthMap {
  const isReleased = steps.length > 0 && steps.every(({ action }) => action === "release");
  return AuthMap.merge((key) =>
    sent.has(key) && !fails ? declared : (observed ?? (isReleased ? deployed : declared)),
  );
}
