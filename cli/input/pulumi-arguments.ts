// The few of Pulumi's own arguments that the gate must understand.
import { parseArgs } from "node:util";

export interface PulumiArguments {
  /** Absent for the selected stack. */
  readonly stack?: string;
  readonly directory: string;
  /** Such a run has no step at all for a resource that has left the program but is not targeted. */
  readonly isTargeted: boolean;
}

const OPTIONS = {
  stack: { type: "string", short: "s" },
  cwd: { type: "string", short: "C" },
  target: { type: "string", short: "t" },
  exclude: { type: "string", short: "x" },
  "target-replace": { type: "string" },
  // Listed so that their values are not taken for flags.
  config: { type: "string", short: "c" },
  message: { type: "string", short: "m" },
} as const;

const TARGETING = ["target", "exclude", "target-replace"];

/** Recent versions of Pulumi take any flag from the environment too. */
const variableFor = (flag: string) => `PULUMI_OPTION_${flag.toUpperCase().replaceAll("-", "_")}`;

export function readPulumiArguments(args: readonly string[]): PulumiArguments {
  const { values } = parseArgs({ args: [...args], options: OPTIONS, strict: false });
  // Pulumi also takes -s=prod.
  const text = (value: unknown) => (typeof value === "string" ? value.replace(/^=/, "") : undefined);
  return {
    stack: text(values.stack),
    directory: text(values.cwd) ?? ".",
    isTargeted: TARGETING.some((flag) => flag in values || Boolean(process.env[variableFor(flag)])),
  };
}
