// The log in which Pulumi notes each step as it goes, with secrets masked. No verdict rests on it.
import { closeSync, fstatSync, readFileSync, watch } from "node:fs";
import { tmpdir } from "node:os";
import { StringDecoder } from "node:string_decoder";
import { attempt } from "../../policies/evidence/attempt";
import { openUnnamed } from "./unnamed-file";

/** A preview that logs more is too long for a head start to matter. */
const MAX_BYTES = 16 * 2 ** 20;

export interface EventLog {
  /** For `pulumi preview`. Unlike a flag, they are ignored by a version or a wrapper that does not know them. */
  readonly variables: NodeJS.ProcessEnv;
  /** Hands over each whole line, until `onLine` answers "enough". */
  follow(onLine: (line: string) => "enough" | undefined): void;
  close(): void;
}

/** Undefined where the user has a log of their own, or no file is to be had. */
export function openEventLog(): EventLog | undefined {
  const file = process.env.PULUMI_OPTION_EVENT_LOG ? undefined : openUnnamed(tmpdir());
  if (!file) return undefined;
  let watcher: ReturnType<typeof watch> | undefined;
  let isClosed = false;
  return {
    variables: { PULUMI_DEBUG_COMMANDS: "true", PULUMI_OPTION_EVENT_LOG: file.path },
    follow(onLine) {
      if (isClosed) return;
      const decoder = new StringDecoder();
      let unfinished = "";
      const readOn = () => {
        if (fstatSync(file.descriptor).size > MAX_BYTES) return watcher?.close();
        const lines = (unfinished + decoder.write(readFileSync(file.descriptor))).split("\n");
        unfinished = lines.pop() ?? "";
        if (lines.some((line) => onLine(line) === "enough")) watcher?.close();
      };
      const tryToReadOn = () => {
        attempt(readOn);
      };
      watcher = attempt(() => watch(file.path, tryToReadOn).on("error", () => undefined));
      tryToReadOn();
    },
    close() {
      isClosed = true;
      watcher?.close();
      closeSync(file.descriptor);
    },
  };
}
