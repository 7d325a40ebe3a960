import { CannotJudge } from "../cannot-judge";

export const MAX_INPUT_MIB = 256;

export function tooLarge(name: string, maxMib: number): CannotJudge {
  return new CannotJudge(`Cannot read ${name}: it is over the limit of ${maxMib} MiB.`);
}

/** Undefined once the stream passes the limit. */
export async function collect(stream: AsyncIterable<Buffer>, maxMib: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxMib * 2 ** 20) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
