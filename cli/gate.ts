// What `preview` and `check` share.
import { misuse } from "./cannot-judge";
import type { Input } from "./input/input";
import type { ReportOptions } from "./report-options";
import { checkDestinations, deliver } from "./report/output";

const loadSettings = async (file?: string) => (await import("./input/config.js")).readSettings(file);

/** Gathers the evidence once the options prove sound, reports on it, and sets the exit code. */
export async function runGate(
  { config, destinations, isStrict }: ReportOptions,
  files: readonly string[],
  gather: () => Promise<Input>,
): Promise<void> {
  if (config === "-" && files.includes("-")) throw misuse("Only one file can come from standard input.");
  await checkDestinations(destinations, files.concat(config ?? []));
  const given = config === undefined ? undefined : await loadSettings(config);
  // The rules load while Pulumi runs.
  const [evidence, settings, { judge }, { resultOf }] = await Promise.all([
    gather(),
    given ?? loadSettings(),
    import("./judge.js"),
    import("./report/index.js"),
  ]);
  await deliver(resultOf(await judge(evidence, settings, isStrict)), destinations);
}
