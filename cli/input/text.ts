// Reads a file as people and shells save it.
import { constants, createReadStream, openSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { Socket } from "node:net";
import { createGunzip } from "node:zlib";
import { inputLimit } from "../../policies/evidence/process/limits";
import { quote } from "../../policies/findings/quote";
import { CannotJudge, reasonOf } from "../cannot-judge";

export const MAX_INPUT_MIB = 256;

export function inputName(file: string): string {
  return file === "-" ? "standard input" : quote(file);
}

export class UnreadableFile extends CannotJudge {
  /** `reason` is a clause. */
  constructor(
    file: string,
    readonly reason: string,
  ) {
    super(`Cannot read ${inputName(file)}: ${reason}.`);
  }
}

/** Undefined once the stream passes the limit. */
async function collect(stream: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function readBytes(file: string, maxBytes: number): Promise<Buffer | undefined> {
  if (file === "-") return collect(process.stdin, maxBytes);
  const stats = statSync(file);
  // A pipe, such as the shell's <(command). Read as a file, a silent one would keep Ctrl-C from ending us.
  if (stats.isFIFO()) {
    const fd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    return collect(new Socket({ fd, readable: true, writable: false }), maxBytes);
  }
  if (!stats.isFile()) return collect(createReadStream(file), maxBytes);
  return stats.size > maxBytes ? undefined : readFile(file);
}

/** A self-managed backend gzips its checkpoints under PULUMI_DIY_BACKEND_GZIP. */
async function readInflated(file: string, maxBytes: number): Promise<Buffer | undefined> {
  const bytes = await readBytes(file, maxBytes);
  return bytes?.[0] === 0x1f && bytes[1] === 0x8b ? collect(createGunzip().end(bytes), maxBytes) : bytes;
}

export async function readContent(file: string, maxMib = MAX_INPUT_MIB): Promise<Buffer> {
  if (file === "-" && process.stdin.isTTY)
    throw new CannotJudge("Nothing is piped to standard input. Name a file.");
  const limit = inputLimit(maxMib);
  const bytes = await readInflated(file, limit.bytes).catch((error: unknown) => {
    throw new UnreadableFile(file, reasonOf(error));
  });
  if (!bytes) throw new UnreadableFile(file, `it is over ${limit.words}`);
  return bytes;
}

/** UTF-8, unless a byte order mark says otherwise. */
export async function readText(file: string): Promise<string> {
  const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  return legacyHookDecode(await readContent(file), "utf-8");
}
