// What `doctor --format json` prints. docs/recovery.md documents it.
import { asJson } from "../report/index";
import type { Report } from "../report/report";
import { TOOL } from "../tool";
import type { Diagnosis } from "./diagnosis";
import { type Delivery, repairCommands } from "./text";

export function verdictOn(diagnoses: readonly Diagnosis[]): Report["verdict"] {
  const has = (wanted: Diagnosis["health"]) => diagnoses.some(({ health }) => health === wanted);
  return has("faulty") ? "blocked" : has("unknown") ? "incomplete" : "passed";
}

export function diagnosisJson(diagnoses: readonly Diagnosis[], stack: string, delivery: Delivery): string {
  const clusters = diagnoses.map((diagnosis) => {
    const { name, mode, health, rows, faults, causes, missing, accepted, wayIn, warnings, fix, notes } =
      diagnosis;
    const file = delivery.written === diagnosis ? delivery.file : undefined;
    const repair = diagnosis.repair && {
      file,
      commands: file && repairCommands(diagnosis.repair, file),
      leavesFaults: diagnosis.repair.leavesFaults,
    };
    return {
      name,
      mode,
      health,
      principals: rows,
      faults,
      causes,
      missing,
      accepted,
      wayIn,
      repair,
      warnings,
      fix,
      notes,
    };
  });
  return asJson({ version: 1, tool: TOOL, verdict: verdictOn(diagnoses), stack, clusters });
}
