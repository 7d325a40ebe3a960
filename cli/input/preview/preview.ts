// The two shapes in which Pulumi prints a preview, brought to one.
import { isRelevantType } from "../../../policies/model/stack/member";
import { isRecord, MASK } from "../../../policies/evidence/state/decode";
import { isFlattened, isResourceState } from "../../../policies/evidence/state/snapshot";

/** A resource in the shape that states use. */
export type RawFields = Readonly<Record<string, unknown>>;

export interface PreviewStep {
  readonly op: string;
  readonly urn: string;
  readonly old?: RawFields;
  readonly new?: RawFields;
  readonly reasons: readonly string[];
}

export interface Preview {
  readonly steps: readonly PreviewStep[];
  /** The stack's configuration, with secrets masked. */
  readonly config: RawFields;
  /** What Pulumi and the program printed. */
  readonly diagnostics: readonly { readonly message: string; readonly isError: boolean }[];
  readonly ending: "complete" | "failed" | "cut-short" | "malformed" | "update";
  /** How many unchanged resources the summary counts and the steps leave out. */
  readonly omitted: number;
}

export const recordIn = (value: unknown): RawFields | undefined => (isRecord(value) ? value : undefined);
export const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

const OPS_ON_OLD = [
  "delete",
  "delete-replaced",
  "discard",
  "discard-replaced",
  "refresh",
  "remove-pending-replace",
];
const OPS_ON_NEW = [
  "same",
  "create",
  "update",
  "replace",
  "create-replacement",
  "read",
  "read-replacement",
  "import",
  "import-replacement",
];

/** A nested path of `replaceOnChanges` shows only here, not among the step's own reasons. */
function replacingPaths(detailedDiff: unknown): string[] {
  return Object.entries(recordIn(detailedDiff) ?? {}).flatMap(([path, diff]) => {
    const kind = recordIn(diff)?.kind ?? recordIn(diff)?.diffKind;
    return typeof kind === "string" && kind.endsWith("-replace") ? path : [];
  });
}

/** Undefined for a step that lacks a part or does something unheard of, since that could hide a write. */
function stepOf(raw: unknown, [oldKey, newKey, reasonsKey]: readonly [string, string, string]) {
  if (!isRecord(raw) || typeof raw.op !== "string" || typeof raw.urn !== "string") return undefined;
  const sides = [raw[oldKey] ?? undefined, raw[newKey] ?? undefined];
  const [old, next] = sides.map((side) => (isResourceState(side) ? side : undefined));
  if (sides.some((side) => side !== undefined && (!isResourceState(side) || isFlattened(side))))
    return undefined;
  const isUnderstood = (old && OPS_ON_OLD.includes(raw.op)) || (next && OPS_ON_NEW.includes(raw.op));
  const type = (next ?? old)?.type;
  if (!isUnderstood && (typeof type !== "string" || isRelevantType(type))) return undefined;
  const keys = listIn(raw[reasonsKey]).filter((reason) => typeof reason === "string");
  return {
    op: raw.op,
    urn: raw.urn,
    old,
    new: next,
    reasons: [...keys, ...replacingPaths(raw.detailedDiff)],
  };
}

function previewOf(
  read: (PreviewStep | undefined)[],
  parts: { config: unknown; diagnostics: unknown[]; counts: unknown; ending?: Preview["ending"] },
): Preview {
  const steps = read.filter((step) => step !== undefined);
  const diagnostics = parts.diagnostics
    .filter(isRecord)
    .filter(({ severity, ephemeral }) => severity !== "debug" && ephemeral !== true)
    .map(({ message, severity }) => ({
      message: typeof message === "string" ? message : "",
      isError: severity === "error",
    }));
  const counted = recordIn(parts.counts)?.same;
  const shown = steps.filter(({ op }) => op === "same").length;
  const isWhole = steps.length === read.length && steps.length > 0;
  const ending = isRecord(parts.counts) ? (isWhole ? "complete" : "malformed") : "cut-short";
  return {
    steps,
    config: recordIn(parts.config) ?? {},
    diagnostics,
    ending: diagnostics.some(({ isError }) => isError) ? "failed" : (parts.ending ?? ending),
    omitted: typeof counted === "number" ? Math.max(counted - shown, 0) : 0,
  };
}

/** What `pulumi preview --json` prints; undefined for any other JSON. */
export function readDigest(document: unknown): Preview | undefined {
  if (!isRecord(document)) return undefined;
  const { steps, config, diagnostics, changeSummary } = document;
  const has = (list: unknown, key: string) => listIn(list).some((item) => isRecord(item) && key in item);
  if (!isRecord(changeSummary) && !has(steps, "urn") && !has(diagnostics, "severity")) return undefined;
  return previewOf(
    listIn(steps).map((step) => stepOf(step, ["oldState", "newState", "replaceReasons"])),
    { config, diagnostics: listIn(diagnostics), counts: changeSummary },
  );
}

/** A text of which a part is masked is of no use. */
export const wholeMask = (value: unknown): unknown =>
  typeof value === "string" && value.includes(MASK) ? MASK : value;

/** Events also mask a secret where it is part of a longer text. */
function withWholeMasks(state: RawFields | undefined): RawFields | undefined {
  const inputs = recordIn(state?.inputs);
  if (!isRecord(inputs?.data)) return state;
  const data = Object.fromEntries(Object.entries(inputs.data).map(([key, value]) => [key, wholeMask(value)]));
  return { ...state, inputs: { ...inputs, data } };
}

function stepOfEvent(event: RawFields): PreviewStep | undefined {
  const step = stepOf(event.metadata, ["old", "new", "keys"]);
  return step && { ...step, old: withWholeMasks(step.old), new: withWholeMasks(step.new) };
}

/** The engine's events, streamed or logged; undefined where the documents are something else. */
export function readEvents(documents: readonly unknown[]): Preview | undefined {
  const events = documents.filter(isRecord);
  const ofKind = (kind: string) => events.map((event) => event[kind]).filter(isRecord);
  const [preludes, summaries] = [ofKind("preludeEvent"), ofKind("summaryEvent")];
  const [started, diagnostics] = [ofKind("resourcePreEvent"), ofKind("diagnosticEvent")];
  if (preludes.length + started.length + diagnostics.length === 0) return undefined;

  // What `.get()` finds is known only once its step is over.
  const finished = ofKind("resOutputsEvent").map(stepOfEvent);
  const reads = new Map(finished.flatMap((step) => (step?.op === "read" ? [[step.urn, step]] : [])));
  const steps = started.map(stepOfEvent).map((step) => (step?.op === "read" && reads.get(step.urn)) || step);

  const [summary] = summaries;
  const endings: [boolean, Preview["ending"]][] = [
    [summary?.result === "failed" || summary?.result === "canceled", "failed"],
    [started.some(({ planning }) => planning !== true) && summary?.isPreview !== true, "update"],
    [preludes.length === 0, "cut-short"],
    [summaries.length > 1, "malformed"],
  ];
  return previewOf(steps, {
    config: preludes[0]?.config,
    diagnostics,
    counts: summary?.resourceChanges,
    ending: endings.find(([applies]) => applies)?.[1],
  });
}
