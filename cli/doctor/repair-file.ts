// Where `doctor --repair` may write, and how.
import { randomUUID } from "node:crypto";
import { existsSync, lstatSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join, resolve, sep } from "node:path";
import { quote } from "../../policies/findings/quote";
import { CannotJudge, misuse, tryTo } from "../cannot-judge";
import { checkDestinations } from "../report/output";

const PULUMI_FILE = /^Pulumi(\..+)?\.(ya?ml|json)$/;

/** What kubectl, Pulumi and the AWS CLI read on this command's behalf. */
function filesOfTools(): string[] {
  const { KUBECONFIG, PULUMI_CONFIG_PASSPHRASE_FILE, AWS_CONFIG_FILE, AWS_SHARED_CREDENTIALS_FILE } =
    process.env;
  return [
    ...(KUBECONFIG?.split(delimiter) ?? []),
    ...[".kube/config", ".aws/config", ".aws/credentials"].map((file) => join(homedir(), file)),
    ...[PULUMI_CONFIG_PASSPHRASE_FILE, AWS_CONFIG_FILE, AWS_SHARED_CREDENTIALS_FILE].flatMap(
      (file) => file ?? [],
    ),
  ].filter(Boolean);
}

export async function checkRepairFile(file: string, inputs: readonly string[]): Promise<void> {
  if (file === "-") throw misuse("--repair needs a file, since the repair may hold secrets.");
  await checkDestinations([{ format: "text", file }], [...inputs, ...filesOfTools()]);
  const refuse = (why: string) => new CannotJudge(`Cannot write ${quote(file)}: ${why}.`);
  if (lstatSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw refuse("it is a link or a device");
  const isState = existsSync(file) && realpathSync(file).split(sep).includes(".pulumi");
  if (isState || PULUMI_FILE.test(basename(file))) throw refuse("Pulumi reads that file");
}

/** A new file takes the old one's place, so that no one who could read that one can read this. */
export function writeRepairFile(file: string, text: string): Promise<void> {
  const draft = resolve(dirname(file), `.aws-auth-guard-${randomUUID()}`);
  return tryTo(`write ${quote(file)}`, () => {
    try {
      writeFileSync(draft, text, { mode: 0o600, flag: "wx" });
      renameSync(draft, file);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}
