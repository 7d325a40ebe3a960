// Where `doctor --repair` may write, and how.
import { randomUUID } from "node:crypto";
import { createReadStream, lstatSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { quote } from "../../policies/findings/quote";
import { CannotJudge, misuse, tryTo } from "../cannot-judge";
import { checkDestinations } from "../report/output";
import { HEADER } from "./manifest";

const PULUMI_FILE = /^Pulumi(\..+)?\.(ya?ml|json)$/;

/** The file must be new, or an earlier repair. */
export async function checkRepairFile(file: string): Promise<void> {
  if (file === "-") throw misuse("--repair needs a file, since the repair may hold secrets.");
  await checkDestinations([{ format: "text", file }], []);
  const refuse = (why: string) => new CannotJudge(`Cannot write ${quote(file)}: ${why}.`);
  if (PULUMI_FILE.test(basename(file))) throw refuse("Pulumi reads that file");
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isFile()) throw refuse("it is a link or a device");
  const start = await tryTo(`read ${quote(file)}`, () => readAll(createReadStream(file, { end: 255 })));
  if (!start.startsWith(HEADER)) throw refuse("it exists, and is not an earlier repair. Name a new file");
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
