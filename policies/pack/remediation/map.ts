// aws-auth-node-roles-mapped at the level `remediate`: what to send as mapRoles.
import { isDeepStrictEqual } from "node:util";
import { AuthMap } from "../../model/aws-auth/auth-map";
import { type Declaration, keepsLiveValue } from "../../model/aws-auth/declaration";
import type { Mapping } from "../../model/aws-auth/document";
import { type KeptEntry, keptIn, withKept } from "../../model/aws-auth/kept-entries";
import { type Change, keepsMap } from "../../model/change/change";
import { at, isFields, isOpaque } from "../../model/pulumi/value";
import type { Needs } from "../../model/queries/needs";
import { stepOf } from "../../model/steps";
import type { MapStep } from "../../model/steps/step";
import { entriesToKeep, keptBefore, needsToKeep } from "./entries";

export interface MapRemedy {
  /** The declaration as it is to be sent. */
  readonly declaration: Declaration;
  /** The ARNs that stay mapped only through remediation. */
  readonly kept: readonly string[];
  /** Absent where the text needs no more, or is unknown until the update. */
  readonly mapRoles?: string;
  /** A kept ARN is secret, so the text must become so. */
  readonly isSecret: boolean;
}

type Write = Extract<MapStep, { after: Declaration }>;

/** The step that declares mapRoles on a cluster which EKS may have written to. */
function writeIn(change: Change): Write | undefined {
  const { map, cluster, plan } = change;
  // Without the state, an entry that the program drops looks like one that it never had.
  if (!plan.run.deployed || cluster.isNew || !keepsMap(change) || map.createFails) return undefined;
  const step = map.steps.find((one): one is Write => !!one.after && one.after === map.declaration);
  const isRenamed = step?.action === "replace" && step.cause === "renamed";
  return step?.after.map.mapRoles.isPresent && !step.isUnseen && !isRenamed ? step : undefined;
}

export function needsOfRemedy(change: Change): Needs {
  const write = writeIn(change);
  return write && !keepsLiveValue(write.after, "mapRoles") ? needsToKeep(change) : {};
}

function withText(declaration: Declaration, mapRoles: string): Declaration {
  const { inputs } = declaration.resource;
  const data = { ...(isFields(inputs.data) ? inputs.data : {}), mapRoles };
  const resource = { ...declaration.resource, inputs: { ...inputs, data } };
  return { ...declaration, resource, map: AuthMap.parse(data) };
}

/** The engine makes a replacement from the program's own inputs, and so drops a remediation. */
function dropsRemedy({ action, before }: MapStep): boolean {
  return action === "replace" || (action === "create" && before !== undefined);
}

/** Whether a write of the program's map and these entries would leave everyone's access as it is. */
function matchesLive({ map: { observed, declared } }: Change, kept: readonly KeptEntry[]): boolean {
  const contentOf = ({ entries, mapAccounts }: AuthMap, more: readonly Mapping[] = []) =>
    new Set([
      ...[...entries, ...more].map(({ arn, username, groups }) =>
        JSON.stringify([arn, username, groups.toSorted()]),
      ),
      ...mapAccounts.items,
    ]);
  return !!observed && isDeepStrictEqual(contentOf(observed), contentOf(declared, kept));
}

/** The entries to add, and the text with them where that is known. */
function additionTo(change: Change, write: Write): { entries: KeptEntry[]; mapRoles?: string } | undefined {
  const source = at(write.after.resource.inputs, "data", "mapRoles");
  const wanted = entriesToKeep(change);
  if (isOpaque(source)) return dropsRemedy(write) ? undefined : { entries: wanted };
  if (typeof source !== "string") return undefined;
  const attempt = (entries: KeptEntry[]) => {
    const mapRoles = withKept(source, entries);
    if (mapRoles === undefined) return undefined;
    const step = stepOf(
      { before: write.before, after: withText(write.after, mapRoles) },
      change.plan,
      change.evidence.live,
    );
    return dropsRemedy(step) ? undefined : { entries, mapRoles, writes: step.action !== "same" };
  };
  const asBefore = attempt(keptBefore(change));
  if (!asBefore || asBefore.writes) return attempt(wanted);
  // The program is unchanged. A write of our own making guards a later `--refresh`, but must cost nobody anything.
  if (!change.map.observed) return asBefore;
  const stillWanted = wanted.filter(({ arn }) => asBefore.entries.some((entry) => entry.arn === arn));
  return (matchesLive(change, wanted) ? attempt(wanted) : undefined) ?? attempt(stillWanted);
}

/** Undefined where nothing is kept. An untargeted map, or one that an enforced pack has seen, holds its entries already. */
export function mapRemedyOf(change: Change, isSpared = false): MapRemedy | undefined {
  const write = writeIn(change);
  if (!write) return undefined;
  const isFixed = isSpared || keepsLiveValue(write.after, "mapRoles");
  const { entries = [], mapRoles } = (isFixed ? undefined : additionTo(change, write)) ?? {};
  const kept = [...keptIn(write.after), ...entries].map(({ arn }) => arn);
  if (kept.length === 0) return undefined;
  const isSecret = entries.some(({ arn }) => change.plan.after.shared.secrets.hides(arn));
  return entries.length > 0 && mapRoles !== undefined
    ? { declaration: withText(write.after, mapRoles), kept, mapRoles, isSecret }
    : { declaration: write.after, kept, isSecret };
}
