// Reads the states of an audit, and keeps of each only the resources that bear on a cluster.
import { resolve } from "node:path";
import { readResources } from "../../policies/evidence/state/state";
import { auditOf } from "../../policies/model/stack/survey";
import type { FleetStack } from "./join";
import { hiddenIn } from "../hidden-values";
import type { Unreadable } from "./report/report";
import type { Input } from "../input/input";
import { readState, type SavedState, stateIn } from "./saved-state";
import { findStateFiles } from "./state-files";
import { readStates } from "./state-threads";

export interface AuditedStack extends FleetStack, Pick<SavedState, "time"> {
  readonly evidence: Input;
  /** Whether a value that may matter is still encrypted. */
  readonly isSealed: boolean;
}

export type Reading = AuditedStack | Unreadable;

const ENCRYPTED = {
  cause: "the state is encrypted",
  cure: "Run `aws-auth-guard audit --all`, which decrypts in memory, or export it with `--show-secrets`.",
};

function stackOf({ kind, stack, language, states, time }: SavedState, known: Partial<Input>): AuditedStack {
  const audited = readResources(states);
  const subjects = auditOf(audited, { environment: process.env, language });
  const isSealed = hiddenIn({ audited }).length > 0;
  // The subjects are judged, so only what is sealed needs another look. Source positions are relative to a
  // project's folder, which an audit does not know.
  const rest = { subject: { audited: isSealed ? audited : [] }, states: [] };
  const evidence = { kind, stack, language, ...rest, missing: [], whyHidden: ENCRYPTED, ...known };
  return { name: evidence.stack, subjects, evidence, isSealed, time };
}

/** The stack in a text, or a clause that says why there is none. */
export function stackIn(text: string, known: Partial<Input>): AuditedStack | string {
  const state = stateIn(text);
  return typeof state === "string" ? state : stackOf(state, known);
}

/** `own` are the command's configuration and reports, which may lie among the states. */
export async function readStateFiles(paths: readonly string[], own: readonly string[]): Promise<Reading[]> {
  const found = findStateFiles(paths);
  const readings = new Map<string, Reading>(found.map(({ file, cause = "" }) => [file, { file, cause }]));
  const take = (file: string, state: SavedState | string) =>
    readings.set(
      file,
      typeof state === "string" ? { file, cause: state } : stackOf(state, file === "-" ? {} : { file }),
    );
  if (readings.has("-")) take("-", await readState("-"));
  await readStates(
    found.filter(({ file, cause }) => file !== "-" && cause === undefined).map(({ file }) => file),
    take,
  );
  const ownFiles = new Set(own.map((file) => resolve(file)));
  return [...readings]
    .filter(([file, reading]) => !("cause" in reading && ownFiles.has(resolve(file))))
    .map(([, reading]) => reading);
}
