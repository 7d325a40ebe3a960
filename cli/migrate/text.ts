// What `migrate` prints.
import { clusterName, shownClusterName } from "../../policies/findings/names";
import { visible } from "../../policies/findings/quote";
import { wholeRefTo } from "../../policies/findings/references";
import { capitalise } from "../../policies/findings/text";
import type { Change } from "../../policies/model/change/change";
import { asJson } from "../report/index";
import type { Display } from "../report/output";
import { paragraph } from "../report/terminal";
import { isOffline } from "./blockers";
import { editsFor } from "./edits";
import type { Move } from "./moves";
import { notesOn } from "./notes";
import { type Migration, type Next, STEPS } from "./plan";
import { renderEdit } from "./render";
import { maskedSpec, SECRET } from "./shown";

const HEADLINES: Record<Next, string> = {
  "enable-access-entries":
    "Step 1 of 4: enable access entries. The map goes on working, but the mode cannot be set back.",
  "add-access-entries": "Step 2 of 4: add access entries. Each overrides its principal's mapping at once.",
  "remove-mappings": "Step 3 of 4: remove the mappings that access entries have replaced.",
  "switch-to-api": "Step 4 of 4: switch to API mode. This cannot be undone.",
  done: "Done: the cluster no longer reads aws-auth.",
};

function headline({ change, next, unconfirmed }: Migration): string {
  const title = visible(String(capitalise(clusterName(change))));
  const step = unconfirmed
    ? `Step ${STEPS.indexOf(unconfirmed) + 1} of 4 may be next, but it takes access away, and waits for the evidence that it is safe.`
    : HEADLINES[next];
  return `${title} is in ${change.after.mode} mode${isOffline(change) ? ", as far as the files show" : ""}.\n${step}`;
}

function clusterText(display: Display, migration: Migration): string[] {
  const { change, next, blockers } = migration;
  const instructions = editsFor(migration).map((edit) => renderEdit(edit, change.plan.run.language));
  const held = "The move cannot get past step 2 until these are cleared:";
  const again = "Deploy that as one update with the guard on, then run `aws-auth-guard migrate` again.";
  const paragraphs = [
    // Some notes say what to do before the step, so they come before its code.
    ...notesOn(migration).map((note) => `Note: ${String(note)}`),
    ...instructions.map(String),
    ...(instructions.length > 0 && next !== "done" ? [again] : []),
    ...(blockers.length > 0 ? [held] : []),
    ...blockers.map(({ name, cause }) => `Blocker: ${String(name)}\n${String(cause)}`),
  ];
  return [headline(migration), ...paragraphs.map((prose) => paragraph(display, prose).join("\n"))];
}

function text(migrations: readonly Migration[], display: Display): string {
  const blocks = migrations.flatMap((migration) => clusterText(display, migration));
  return `${blocks.length > 0 ? blocks.join("\n\n") : "The stack has no EKS cluster."}\n`;
}

/** EKS refuses an IAM Identity Center role without its path, so that spelling is never given as the ARN. */
function arnFields(change: Change, { principal }: Move): object {
  const { arn = SECRET, nameToLookUp } = wholeRefTo(change, principal);
  return nameToLookUp ? { principalArn: "[unknown]", mappedArn: principal.arn } : { principalArn: arn };
}

function clusterJson({ change, moves, next, unconfirmed, blockers, unread }: Migration): object {
  const accessEntries = moves.flatMap((move) =>
    move.is === "to-move" ? { ...arnFields(change, move), ...maskedSpec(change, move.spec) } : [],
  );
  return {
    name: shownClusterName(change) ?? clusterName(change),
    mode: change.after.mode,
    next,
    unconfirmed,
    accessEntries,
    blockers,
    missing: unread.map(({ cause, cure }) => ({ cause, cure })),
  };
}

const json = (migrations: readonly Migration[]) =>
  asJson({ version: 1, clusters: migrations.map(clusterJson) });

export const MIGRATION_FORMATS = new Map([
  ["text", text],
  ["json", json],
]);
