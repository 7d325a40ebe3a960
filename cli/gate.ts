import { once } from "../policies/model/pulumi/group-by";
import { misuse } from "./cannot-judge";
import type { Input } from "./input/input";
import type { ReportOptions } from "./report-options";
import { checkDestinations } from "./report/output";
import { EXIT_CODES } from "./report/report";

/** With this, a command that is still gathering can have the pipeline start its reads. */
export interface Rehearsal {
  /** Judges part of the evidence. The verdict goes nowhere, and nor does a failure. */
  readonly rehearse: (part: () => Input) => void;
  /** Aborts once the gate has finished, for better or worse. */
  readonly signal: AbortSignal;
}

/** Gathers the evidence once the options prove sound, reports on it, and sets the exit code. */
export async function runGate(
  { config, destinations, isStrict }: ReportOptions,
  files: readonly string[],
  gather: (rehearsal: Rehearsal) => Promise<Input>,
): Promise<void> {
  if (config === "-" && files.includes("-")) throw misuse("Only one file can come from standard input.");
  await checkDestinations(destinations, files.concat(config ?? []));
  const readSettings = once(async () => (await import("./input/config.js")).readSettings(config));
  if (config !== undefined) await readSettings();
  const readyToJudge = once(async () => {
    const [settings, { assess }] = await Promise.all([readSettings(), import("./judge.js")]);
    return (evidence: Input) => assess(evidence, settings, isStrict);
  });
  const rehearse: Rehearsal["rehearse"] = (part) => {
    readyToJudge()
      .then((judge) => judge(part()))
      .catch(() => undefined);
  };
  const finished = new AbortController();
  try {
    // The rules load while Pulumi runs.
    const [evidence, judge, { deliver }] = await Promise.all([
      gather({ rehearse, signal: finished.signal }),
      readyToJudge(),
      import("./report/index.js"),
    ]);
    const report = await judge(evidence);
    await deliver(report, destinations);
    process.exitCode = EXIT_CODES[report.verdict];
  } finally {
    finished.abort();
  }
}
