// Reads the states of an audit, and keeps of each only the resources that bear on a cluster.
import { resolve } from "node:path";
import type { SettingsOf } from "../../policies/evidence/outside";
import type { Snapshot } from "../../policies/evidence/state/snapshot";
import { auditOf } from "../../policies/model/stack/survey";
import { hiddenIn } from "../hidden-values";
import type { Input } from "../input/input";
import { recognise } from "../input/recognise";
import { readText, UnreadableFile } from "../input/text";
import type { FleetStack } from "./join";
import type { UnreadableState } from "./report/report";
import { findStateFiles, type Found } from "./state-files";

export interface AuditedStack extends FleetStack, Pick<Snapshot, "time"> {
  readonly evidence: Input;
  /** Whether a value that may matter is still encrypted. */
  readonly isSealed: boolean;
  /** Only for a stack from the backend: the providers in a saved file are never used. */
  readonly settingsOf?: SettingsOf;
}

export type Reading = AuditedStack | UnreadableState;

const ENCRYPTED = {
  cause: "the state is encrypted",
  cure: "Run `aws-auth-guard audit --all`, which decrypts in memory, or export it with `--show-secrets`.",
};

export function auditedStack({ time, ...input }: Input & Pick<Snapshot, "time">): AuditedStack {
  const audited = "audited" in input.subject ? input.subject.audited : [];
  const subjects = auditOf(audited, { environment: process.env, language: input.language });
  const isSealed = hiddenIn({ audited }).length > 0;
  // The subjects are judged, so only what is sealed needs another look. Source positions are relative to a
  // project's folder, which an audit does not know.
  const evidence = { ...input, subject: { audited: isSealed ? audited : [] }, states: [] };
  return { name: input.stack, subjects, evidence, isSealed, time };
}

/** The stack in a text, or a clause that says why there is none. */
export function stackIn(text: string, { file }: Pick<Input, "file">): AuditedStack | string {
  const found = recognise(text);
  if (typeof found === "string") return found;
  if (found.kind === "export" || found.kind === "checkpoint")
    return auditedStack({ ...found, file, whyHidden: ENCRYPTED });
  const what = found.kind === "manifest" ? "a manifest" : "a preview";
  return `it is ${what}, not a stack's state; give it to \`aws-auth-guard check\``;
}

/** An empty file may be an export that failed. */
const resemblesState = (text: string) => !/\S/.test(text) || /"(deployment|checkpoint)"\s*:/.test(text);

/** Undefined for a file that is left out. */
async function readStateFile({ file, cause, isLeftOut, mayBeOther }: Found): Promise<Reading | undefined> {
  if (isLeftOut) return undefined;
  if (cause !== undefined) return { file, cause };
  try {
    const text = await readText(file);
    if (mayBeOther && !resemblesState(text)) return undefined;
    const stack = stackIn(text, file === "-" ? {} : { file });
    return typeof stack === "string" ? { file, cause: stack } : stack;
  } catch (error) {
    if (error instanceof UnreadableFile) return { file, cause: error.reason };
    throw error;
  }
}

/** `own` are the command's configuration and reports, which may lie among the states. */
export async function readStateFiles(
  paths: readonly string[],
  own: readonly string[],
): Promise<{ readings: Reading[]; leftOut: number }> {
  const ownFiles = new Set(own.map((file) => resolve(file)));
  const readings: Reading[] = [];
  let leftOut = 0;
  for (const found of findStateFiles(paths)) {
    const reading = await readStateFile(found);
    if (ownFiles.has(resolve(found.file)) && (!reading || "cause" in reading)) continue;
    if (reading) readings.push(reading);
    else leftOut++;
  }
  return { readings, leftOut };
}
