// Every reliance on how @pulumi/policy works inside. Its version is pinned, and test/pack holds it to these.
import type { ReportViolation, ResourceValidation, Secret, StackValidation } from "@pulumi/policy";
import { isRecord, SECRET_SIGNATURE, SIGNATURE_KEY } from "../evidence/state/decode";

/** The SDK's proxy throws when an unknown is read, but its descriptors hold the plain values. */
export function unproxied(props: object): Record<string, unknown> {
  const entries = Object.entries(Object.getOwnPropertyDescriptors(props));
  return Object.fromEntries(entries.map(([key, { value }]): [string, unknown] => [key, value]));
}

/** By name, because a pack that embeds these policies may run another copy of the SDK. */
function isWrapped(value: unknown): value is Secret {
  return isRecord(value) && (Object.getPrototypeOf(value) as object | null)?.constructor.name === "Secret";
}

/** The engine's own form, which any copy of the SDK passes on. */
const asSecret = (value: unknown) => ({ [SIGNATURE_KEY]: SECRET_SIGNATURE, value });

function withoutSecrets(value: unknown): unknown {
  if (isWrapped(value)) return withoutSecrets(value.value);
  if (Array.isArray(value)) return value.map(withoutSecrets);
  return isRecord(value) ? revealed(value) : value;
}

/** Behind its proxy, a remediation's secrets are still wrapped. This gives what a validation would get. */
export function revealed(props: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(unproxied(props)).map(([key, one]) => [key, withoutSecrets(one)]));
}

function replaced(old: unknown, path: readonly string[], value: string, isSecret: boolean): unknown {
  if (isWrapped(old)) return asSecret(replaced(old.value, path, value, false));
  const [key, ...rest] = path;
  if (key === undefined) return isSecret ? asSecret(value) : value;
  const fields = isRecord(old) ? old : {};
  return { ...fields, [key]: replaced(fields[key], rest, value, isSecret) };
}

/** A copy with one value set. Secrets stay wrapped and unknowns pass unread, so both reach the engine as they came. */
export function withProperty(
  props: object,
  [key, ...rest]: readonly [string, ...string[]],
  value: string,
  isSecret = false,
): Record<string, unknown> {
  const fields = unproxied(props);
  return { ...fields, [key]: replaced(fields[key], rest, value, isSecret) };
}

/** Only the SDK's internal form of a report can have another level than its policy. */
export function reportAdvisory(report: ReportViolation, message: string, urn: string | undefined): void {
  (report as unknown as (violation: object) => void)({ message, urn, enforcementLevel: "advisory" });
}

/**
 * The SDK decodes every property anew for each validation, which would be most of the pack's cost. It
 * also looks a policy's validations up for each call, so a policy with nothing to do can offer none.
 */
export function offeredWhile<Policy extends object>(
  isNeeded: Record<"resource" | "stack", () => boolean>,
  policy: Policy,
  onResource: ResourceValidation,
  onStack: StackValidation,
) {
  return {
    ...policy,
    get validateResource() {
      return isNeeded.resource() ? onResource : [];
    },
    get validateStack() {
      return isNeeded.stack() ? onStack : undefined;
    },
  };
}
