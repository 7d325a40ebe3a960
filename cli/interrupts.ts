// Ctrl-C, or a CI job that is cancelled, ends any command promptly with exit code 2.
import { log } from "./report/output";
import { EXIT_CODES } from "./report/report";

const stops = new Set<() => Promise<void>>();
let leaving: Promise<never> | undefined;

/** Leaving through `exit` also ends the programs that `runCommand` has started. */
async function leave(): Promise<never> {
  await Promise.allSettled([...stops].map((stop) => stop()));
  log("Interrupted before there was a verdict.");
  process.exit(EXIT_CODES.incomplete);
}

export function handleInterrupts(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => void (leaving ??= leave()));
}

/** An interrupt during the work awaits `stop`, which may take a second. The caller then never resumes. */
export async function stoppable<T>(work: Promise<T>, stop: () => Promise<void>): Promise<T> {
  stops.add(stop);
  try {
    return await work;
  } finally {
    stops.delete(stop);
    await leaving;
  }
}
