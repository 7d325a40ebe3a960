import { getHeapStatistics } from "node:v8";
import type { Environment } from "../../model/pulumi/run";

const MAX_SECONDS = 3600;

/** The time limit that the user has set in a variable, if it is a positive number. */
export function secondsIn(environment: Environment, variable: string, otherwise: number): number {
  const wanted = Number(environment[variable]);
  return wanted > 0 ? Math.min(wanted, MAX_SECONDS) : otherwise;
}

/** Parsed JSON takes several times the room of its text, and a full heap ends the process without a word. */
const HEAP_PER_BYTE = 8;
/** The part of the heap's limit that is for short-lived objects, in the Node that has most. */
const YOUNG_HEAP_MIB = 192;

/** How much text may be read at once. `words` follow "is over". */
export function inputLimit(maxMib: number): { bytes: number; words: string } {
  const heapMib = getHeapStatistics().heap_size_limit / 2 ** 20;
  const fitting = Math.max(Math.floor((heapMib - YOUNG_HEAP_MIB) / HEAP_PER_BYTE), 8);
  const words =
    fitting < maxMib
      ? `the ${fitting} MiB that fit in Node's memory (NODE_OPTIONS=--max-old-space-size=4096 allows more)`
      : `the limit of ${maxMib} MiB`;
  return { bytes: Math.min(fitting, maxMib) * 2 ** 20, words };
}

export type InTurn = <T>(task: () => Promise<T>) => Promise<T>;

/** Gives a function that starts tasks in the order given, with at most `count` under way. */
export function atMost(count: number): InTurn {
  const waiting: (() => void)[] = [];
  let free = count;
  return async (task) => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}
