// Pulumi masks secrets in a preview's JSON even under --show-secrets. The old values are in a
// decrypted export, and the changed ones in an update plan.
import { isRelevantType } from "../../../policies/model/stack/member";
import { isRecord, MASK } from "../../../policies/evidence/state/decode";
import { type Preview, type RawFields, recordIn } from "./preview";
import { withDefaultProviders } from "./preview-run";

/** The wrapper that comes with each plain value keeps it marked as secret. */
function unmask(masked: unknown, plain: RawFields | undefined): unknown {
  if (!isRecord(masked)) return masked;
  const isMasked = (value: unknown) => JSON.stringify(value).includes(JSON.stringify(MASK));
  return Object.fromEntries(
    Object.entries(masked).map(([key, value]) => [key, isMasked(value) ? (plain?.[key] ?? value) : value]),
  );
}

function unmaskState(state: RawFields | undefined, inputs: RawFields | undefined, outputs: unknown) {
  return (
    state && {
      ...state,
      inputs: unmask(state.inputs, inputs),
      outputs: unmask(state.outputs, recordIn(outputs)),
    }
  );
}

/** A plan lists the inputs that differ from the old ones, as a refresh has left those. */
function plannedInputs(plan: RawFields | undefined, stored: RawFields | undefined, isRefreshed: boolean) {
  if (!plan) return undefined;
  const diff = recordIn(recordIn(plan.goal)?.inputDiff);
  const data = isRefreshed ? recordIn(plan.state)?.data : undefined;
  return { ...stored, ...(data ? { data } : {}), ...recordIn(diff?.adds), ...recordIn(diff?.updates) };
}

/** Both `state` and `plan` are saved with --show-secrets. Without a plan, what changes stays masked. */
export function withSecrets(preview: Preview, state: readonly unknown[], plan?: unknown): Preview {
  const current = state.filter(isRecord).filter((item) => item.delete !== true);
  const stored = new Map(current.map((item) => [item.urn, item]));
  const plans = recordIn(recordIn(plan)?.resourcePlans);
  const refreshed = new Set<unknown>(preview.steps.flatMap(({ op, urn }) => (op === "refresh" ? urn : [])));
  const steps = withDefaultProviders(preview).steps.map((step) => {
    if (!isRelevantType(String((step.new ?? step.old)?.type))) return step;
    const before = stored.get(step.old?.urn);
    const inputs = recordIn(before?.inputs);
    const isRefreshed = step.op !== "refresh" && refreshed.has(step.old?.urn);
    const planned = plannedInputs(recordIn(plans?.[step.urn]), inputs, isRefreshed);
    // The export's copy of the data is not what the refresh has just read.
    const outputs = { ...recordIn(before?.outputs), ...(isRefreshed ? { data: undefined } : {}) };
    return {
      ...step,
      old: unmaskState(step.old, inputs, outputs),
      new: unmaskState(step.new, step.op === "same" ? (planned ?? inputs) : planned, outputs),
    };
  });
  return { ...preview, steps };
}
