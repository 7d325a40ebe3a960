// An update plan is the only output of a preview that holds new secret inputs in plain text.
import { accessSync, constants, readFileSync } from "node:fs";
import type { Preview } from "../input/preview/preview";
import { parseJson } from "../../policies/evidence/state/decode";
import type { Failure } from "../../policies/model/pulumi/run";
import { previewIn } from "../input/documents";
import { log } from "../report/output";
import { pulumiPreview } from "./process";
import { withUnnamedFile } from "../../policies/evidence/process/unnamed-file";

const cure =
  "Judge this stack with the policy pack (`pulumi preview --policy-pack`), which is given secrets.";

/** So that the secrets never reach a real disk. */
const RAM_DISK = "/dev/shm";
const NO_RAM_DISK: Failure = {
  cause:
    "Pulumi reveals a changed secret only in a plan file, which needs Linux's /dev/shm to stay in memory",
  cure,
};

function hasRamDisk(): boolean {
  try {
    accessSync(RAM_DISK, constants.W_OK);
    return process.platform === "linux";
  } catch {
    return false;
  }
}

/** Previews again, so that stacks with no such secret never have theirs written out. */
export async function previewWithPlan(
  args: readonly string[],
): Promise<{ preview: Preview; plan: unknown } | { failure: Failure }> {
  if (!hasRamDisk()) return { failure: NO_RAM_DISK };
  return withUnnamedFile(RAM_DISK, "", async (path) => {
    log("A secret input changes. Previewing again to read it, in memory.");
    const { code, output } = await pulumiPreview([...args, "--show-secrets", "--save-plan", path], false);
    const preview = previewIn(output);
    const plan = parseJson(readFileSync(path, "utf8"));
    if (code === 0 && preview?.ending === "complete" && plan) return { preview, plan };
    return { failure: { cause: "`pulumi preview --save-plan`, which would reveal it, failed", cure } };
  });
}

export const STILL_MASKED: Failure = { cause: "Pulumi did not reveal it", cure };
