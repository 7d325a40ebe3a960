// Parsing takes half of an audit's time, so other threads do it while this one builds the stacks.
import { on } from "node:events";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { SavedState } from "./saved-state";

type Take = (path: string, state: SavedState | string) => void;

/** More could not keep this thread any busier. */
const MAX_THREADS = 2;
/** Keeps a thread from waiting for work, and bounds the states that wait for us. */
const FILES_AHEAD = 16;

async function readInThread(queue: string[], take: Take): Promise<void> {
  const thread = new Worker(join(__dirname, "state-thread.js"));
  const answers = on(thread, "message");
  const asked: string[] = [];
  const ask = (count: number) => {
    for (const path of queue.splice(-count)) {
      asked.push(path);
      thread.postMessage(path);
    }
  };
  try {
    ask(FILES_AHEAD);
    for await (const [state] of answers) {
      ask(1);
      take(String(asked.shift()), state as SavedState | string);
      if (asked.length === 0) return;
    }
  } finally {
    void thread.terminate();
  }
}

/** Hands over each file's state, in no fixed order. */
export async function readStates(paths: readonly string[], take: Take): Promise<void> {
  const queue = [...paths];
  const length = Math.min(MAX_THREADS, availableParallelism(), Math.ceil(paths.length / FILES_AHEAD));
  await Promise.all(Array.from({ length }, () => readInThread(queue, take)));
}
