import { openSync, rmSync } from "node:fs";
import { attempt } from "../../policies/evidence/attempt";

export interface UnnamedFile {
  readonly descriptor: number;
  /** By which Pulumi can open it, while this process has it open. */
  readonly path: string;
}

/** A file that not even a kill leaves behind. Undefined off Linux, or where the folder cannot be written. */
export function openUnnamed(folder: string): UnnamedFile | undefined {
  if (process.platform !== "linux") return undefined;
  return attempt(() => {
    const name = `${folder}/aws-auth-guard-${process.pid}-${process.hrtime.bigint()}`;
    const descriptor = openSync(name, "wx+", 0o600);
    rmSync(name);
    return { descriptor, path: `/proc/${process.pid}/fd/${descriptor}` };
  });
}
