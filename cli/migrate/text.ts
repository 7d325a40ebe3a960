// What `migrate` prints.
import type { MigrationPlan } from "./plan";
import { visible } from "../../policies/findings/quote";
import { asJson } from "../report/index";
import type { Display } from "../report/output";
import { paragraph } from "../report/text";

const STEPS: Record<MigrationPlan["next"], string> = {
  "enable-access-entries":
    "Step 1 of 4: enable access entries. The map goes on working, but the mode cannot be set back.",
  "add-access-entries": "Step 2 of 4: add access entries. Each overrides its principal's mapping at once.",
  "remove-mappings": "Step 3 of 4: remove the mappings that access entries have replaced.",
  "switch-to-api": "Step 4 of 4: switch to API mode. This cannot be undone.",
  done: "Done: the cluster no longer reads aws-auth.",
};

function clusterText(display: Display, plan: MigrationPlan): string[] {
  const { title, mode, next, instructions, notes, blockers } = plan;
  const held = "The move cannot get past step 2 until these are cleared:";
  const again = "Deploy that as one update with the guard on, then run `aws-auth-guard migrate` again.";
  const paragraphs = [
    // Some notes say not to take the step yet, so they come before its code.
    ...notes.map((note) => `Note: ${String(note)}`),
    ...instructions.map(String),
    ...(instructions.length > 0 && next !== "done" ? [again] : []),
    ...(blockers.length > 0 ? [held] : []),
    ...blockers.map(({ name, cause }) => `Blocker: ${String(name)}\n${String(cause)}`),
  ];
  return [
    `${visible(String(title))} is in ${mode} mode.\n${STEPS[next]}`,
    ...paragraphs.map((prose) => paragraph(display, prose).join("\n")),
  ];
}

function text(plans: readonly MigrationPlan[], display: Display): string {
  const blocks = plans.flatMap((plan) => clusterText(display, plan));
  return `${blocks.length > 0 ? blocks.join("\n\n") : "The stack has no EKS cluster."}\n`;
}

function json(plans: readonly MigrationPlan[]): string {
  const clusters = plans.map(({ name, mode, next, accessEntries, blockers }) => ({
    name,
    mode,
    next,
    accessEntries,
    blockers,
  }));
  return asJson({ version: 1, clusters });
}

export const MIGRATION_FORMATS = new Map([
  ["text", text],
  ["json", json],
]);
