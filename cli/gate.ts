import { once } from "../policies/model/pulumi/group-by";
import { misuse } from "./cannot-judge";
import type { Input } from "./input/input";
import type { ReportOptions } from "./report-options";
import { checkDestinations } from "./report/output";
import { EXIT_CODES } from "./report/report";

/** Gathers the evidence once the options prove sound, reports on it, and sets the exit code. */
export async function runGate(
  { config, destinations, isStrict }: ReportOptions,
  files: readonly string[],
  gather: () => Promise<Input>,
): Promise<void> {
  if (config === "-" && files.includes("-")) throw misuse("Only one file can come from standard input.");
  await checkDestinations(destinations, files.concat(config ?? []));
  const readSettings = once(async () => (await import("./input/config.js")).readSettings(config));
  if (config !== undefined) await readSettings();
  // The rules load while Pulumi runs.
  const [evidence, settings, { assess }, { deliver }] = await Promise.all([
    gather(),
    readSettings(),
    import("./assess.js"),
    import("./report/index.js"),
  ]);
  const report = await assess(evidence, settings, isStrict);
  await deliver(report, destinations);
  process.exitCode = EXIT_CODES[report.verdict];
}
