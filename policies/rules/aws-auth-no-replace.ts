import type { Problem } from "../findings/finding";
import type { Fix } from "../findings/fix";
import { advice, makeMutable } from "../findings/fixes";
import { clusterName, mapName, resourceName } from "../findings/names";
import { list, type Part, quoted, say } from "../findings/text";
import { type Change, keepsMap } from "../model/change/change";
import { isMapRedundant } from "../model/effects/principals";
import type { Resource } from "../model/pulumi/resource";
import { AUTO_MODE_ROLE, CREATOR_FLAG_PATH } from "../model/steps/predict-aws";
import { type MapStep, type ReplaceCause, whyDataReplaces } from "../model/steps/step";
import type { Rule } from "./rule";

type Replacement = Extract<MapStep, { action: "replace" }>;

const GAP =
  "Nodes cannot authenticate while it is gone, and may never recover; entries that EKS wrote are lost.";
const GONE = "The old resource is deleted last, which leaves the cluster with no aws-auth at all.";

interface Explanation {
  readonly because: Part;
  readonly effect: string;
  readonly fixes: (step: Replacement) => Fix[];
}

const mutable = ({ after }: Replacement) => [makeMutable(after)];
const always = (text: string) => () => [advice(text)];

/** As when EKS rotates the cluster's CA. */
const keepsAddress = ({ before, after }: Replacement) =>
  before?.provider.inputs.clusterIdentifier === undefined &&
  after.provider.target.server !== undefined &&
  after.provider.target.server === before?.provider.target.server;

function keepCluster(step: Replacement): Fix[] {
  const { provider, resource } = step.after;
  if (provider.hasUnknownTarget) {
    return [
      advice(
        "The kubeconfig is unknown in this preview. Deploy what it is built from first, with `pulumi up --target`.",
      ),
    ];
  }
  const identify: Fix = {
    kind: "set-option",
    resource: provider.resource ?? resource,
    option: { name: "clusterIdentifier" },
  };
  if (keepsAddress(step)) return [identify];
  return [
    identify,
    advice("If the cluster really is another one, let go of the old map first."),
    { kind: "set-option", resource, option: { name: "retainOnDelete" } },
  ];
}

const EXPLANATIONS: Record<Exclude<ReplaceCause, "inputs">, Explanation> = {
  "not-mutable": { because: "its data changes and it is not mutable", effect: GAP, fixes: mutable },
  immutable: { because: "its data changes and it is marked immutable", effect: GAP, fixes: mutable },
  provider: { because: "its provider now seems to reach another cluster", effect: GONE, fixes: keepCluster },
  "provider-switch": {
    because: "it moves to another provider",
    effect: GONE,
    fixes: always(
      "Give the new provider an alias to the old one, or deploy once with Pulumi 3.151 or later first.",
    ),
  },
  "unknown-name": {
    because: "its name or namespace is unknown",
    effect: GAP,
    fixes: always('Write them as the plain strings "aws-auth" and "kube-system".'),
  },
  renamed: {
    because: "its resource has a new name or parent, and no alias",
    effect: GONE,
    fixes: ({ before, after: { resource } }) => [
      {
        kind: "set-option",
        resource,
        option: { name: "aliases", urn: String(before?.resource.urn) },
      },
    ],
  },
  tainted: {
    because: "it is tainted",
    effect: GONE,
    fixes: ({ after }) => [advice(say`Run \`pulumi state untaint\` on ${quoted(after.resource.urn)}.`)],
  },
  "replace-on-changes": {
    because: "a property in its `replaceOnChanges` changes",
    effect: GONE,
    fixes: always("Remove `replaceOnChanges` in a run of its own, then make this change."),
  },
  forced: {
    because: "the run forces that",
    effect: GONE,
    fixes: always(
      "Leave it out of `--replace`, and take `replaceOnChanges`, `replaceWith` and any trigger off it.",
    ),
  },
};

/** The reason, where more is known than the cause. */
function circumstance({ plan }: Change, step: Replacement): string | undefined {
  const { cause, isUnprompted, after } = step;
  if (cause === "provider" && keepsAddress(step))
    return "the certificate authority or another setting of the same cluster changes in its provider's kubeconfig";
  if (cause !== whyDataReplaces(after)) return undefined;
  const state = cause === "immutable" ? "marked immutable" : "not mutable";
  if (isUnprompted) return `\`--refresh\` finds that the live data differs, and it is ${state}`;
  return plan.run.stateFailure && `its data may change and it is ${state}`;
}

/** The engine goes by the deployed map and provider here, so no other edit in the same run helps. */
function builtFrom(source: Resource, cause: ReplaceCause): Explanation {
  const [name, isOfProvider] = [resourceName(source), cause === "provider"];
  const part = isOfProvider ? "its provider's kubeconfig" : "its data, which is not mutable,";
  const beside = say`Leave ${name} as it is. Add its successor as a resource of its own and admit that, then switch the kubeconfig to it in a later run.`;
  return {
    because: say`${part} is built from ${name}, which is deleted in order to be replaced`,
    effect: GAP,
    fixes: ({ after }) =>
      isOfProvider
        ? [advice(beside)]
        : [makeMutable(after), advice("Deploy that first, in a run of its own.")],
  };
}

function explanationOf(change: Change, step: Replacement): Explanation {
  if (step.source) return builtFrom(step.source, step.cause);
  const usual = EXPLANATIONS[step.cause === "inputs" ? "forced" : step.cause];
  return { ...usual, because: circumstance(change, step) ?? usual.because };
}

function explain(change: Change, step: Replacement): Problem {
  const { because, effect, fixes } = explanationOf(change, step);
  return {
    harm: say`This run would replace ${mapName(change)}, because ${because}. ${effect}`,
    fixes: fixes(step),
    subject: step.after.resource.urn,
    resource: step.after.resource,
  };
}

/** The settings that read like a change of access, and what changes that access without a new cluster. */
const ACCESS_SETTINGS = new Map([
  [
    CREATOR_FLAG_PATH,
    "It counts only when a cluster is created. To change its creator's rights, change that principal's access entry.",
  ],
  [AUTO_MODE_ROLE, "To run nodes on another role, add a NodeClass for it, with an access entry."],
]);

export function replacedForAccess(change: Change): Problem[] {
  const { replacedBy = [], resource } = change.cluster;
  if (replacedBy.length === 0 || !replacedBy.every((input) => ACCESS_SETTINGS.has(input))) return [];
  return [
    {
      harm: say`This run would replace ${clusterName(change)} with an empty one, because ${list(replacedBy)} cannot change in place.`,
      fixes: replacedBy.map((input) =>
        advice(`Leave ${input} as it was. ${String(ACCESS_SETTINGS.get(input))}`),
      ),
      subject: "cluster",
      resource,
    },
  ];
}

/** A patch's successor shares its fields before the old one lets go, unless they are one field manager. */
function interruptsPatch({ cause, before, after, deletesFirst }: Replacement): boolean {
  const isOneManager = after.fieldManager !== undefined && after.fieldManager === before?.fieldManager;
  const mayMove = cause === "provider" || cause === "unknown-name";
  return after.map.mapRoles.isPresent && (isOneManager || mayMove || deletesFirst);
}

/** The replacements that take mapRoles away, if only for a moment. */
export function replacements(change: Change): Replacement[] {
  return change.map.steps.filter(
    (step): step is Replacement =>
      step.action === "replace" && (!step.after.isPatch || interruptsPatch(step)),
  );
}

/** The last step of a move to access entries empties the map, and may replace it to do so. */
export function isHarmless(change: Change, { cause }: Replacement): boolean {
  return cause === "not-mutable" && change.plan.run.deployed !== undefined && isMapRedundant(change);
}

export const noReplace: Rule = {
  name: "aws-auth-no-replace",
  description: "Replacing aws-auth cuts nodes off from the cluster.",
  severity: "critical",
  remediation:
    "Set enableConfigMapMutable on the Kubernetes provider or the eks.Cluster, and give a renamed resource an alias.",
  options: {},
  check: (change) => [
    ...replacedForAccess(change),
    ...(keepsMap(change) ? replacements(change) : [])
      .filter((step) => !isHarmless(change, step))
      .map((step) => explain(change, step)),
  ],
};
