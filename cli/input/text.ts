// Reads a file as people and shells save it.
import { constants, createReadStream, openSync, readFileSync, statSync } from "node:fs";
import { Socket } from "node:net";
import { createGunzip } from "node:zlib";
import { quote } from "../../policies/findings/quote";
import { CannotJudge, tryTo } from "../cannot-judge";

export const MAX_INPUT_MIB = 256;

export function tooLarge(name: string, maxMib: number): CannotJudge {
  return new CannotJudge(`Cannot read ${name}: it is over the limit of ${maxMib} MiB.`);
}

/** Undefined once the stream passes the limit. */
async function collect(stream: AsyncIterable<Buffer>, maxMib: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxMib * 2 ** 20) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function inputName(file: string): string {
  return file === "-" ? "standard input" : quote(file);
}

async function readBytes(file: string, maxMib: number): Promise<Buffer | undefined> {
  if (file === "-") {
    if (process.stdin.isTTY) throw new CannotJudge("Nothing is piped to standard input. Name a file.");
    return collect(process.stdin, maxMib);
  }
  const stats = statSync(file);
  // A pipe, such as the shell's <(command). Read as a file, a silent one would keep Ctrl-C from ending us.
  if (stats.isFIFO()) {
    const fd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    return collect(new Socket({ fd, readable: true, writable: false }), maxMib);
  }
  if (!stats.isFile()) return collect(createReadStream(file), maxMib);
  return stats.size > maxMib * 2 ** 20 ? undefined : readFileSync(file);
}

/** A self-managed backend gzips its checkpoints under PULUMI_DIY_BACKEND_GZIP. */
async function readInflated(file: string, maxMib: number): Promise<Buffer | undefined> {
  const bytes = await readBytes(file, maxMib);
  return bytes?.[0] === 0x1f && bytes[1] === 0x8b ? collect(createGunzip().end(bytes), maxMib) : bytes;
}

export async function readContent(file: string, maxMib = MAX_INPUT_MIB): Promise<Buffer> {
  const bytes = await tryTo(`read ${inputName(file)}`, () => readInflated(file, maxMib));
  if (!bytes) throw tooLarge(inputName(file), maxMib);
  return bytes;
}

/** UTF-8, unless a byte order mark says otherwise. */
export async function textOf(bytes: Buffer): Promise<string> {
  return (await import("@exodus/bytes/encoding-lite.js")).legacyHookDecode(bytes, "utf-8");
}

export const readText = async (file: string, maxMib?: number): Promise<string> =>
  textOf(await readContent(file, maxMib));
