import { spawn } from "node:child_process";

export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly timeLimitMs: number;
  readonly maxBytes: number;
  /** Ends the time limit early. */
  readonly signal?: AbortSignal;
}

export type CommandResult =
  | {
      readonly status: "exited";
      readonly code: number | null;
      readonly stdout: Buffer;
      readonly stderr: string;
    }
  | { readonly status: "missing" | "timed-out" | "too-large" };

const MAX_STDERR = 16_384;
/** How long the output of a program that has ended must be still before it counts as whole. */
const QUIET_MS = 200;
const IS_POSIX = process.platform !== "win32";

const running = new Set<() => void>();

function killAll(): void {
  for (const kill of running) kill();
}

/**
 * Runs a program with no shell and no terminal to prompt on. It gets a process group of its own, so
 * that a time-out also ends whatever it started, such as a kubeconfig's credential plugin.
 */
export function runCommand({
  program,
  args,
  cwd,
  env,
  timeLimitMs,
  maxBytes,
  signal,
}: Command): Promise<CommandResult> {
  if (signal?.aborted) return Promise.resolve({ status: "timed-out" });
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"], detached: IS_POSIX });
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = "";
    let quiet: NodeJS.Timeout | undefined;

    const kill = () => {
      try {
        if (child.pid) process.kill(IS_POSIX ? -child.pid : child.pid, "SIGKILL");
      } catch {
        // It has ended by itself.
      }
    };
    const finish = (outcome: CommandResult) => {
      if (!running.delete(kill)) return;
      clearTimeout(timer);
      clearTimeout(quiet);
      if (outcome.status !== "exited") kill();
      child.stdout.destroy();
      child.stderr.destroy();
      resolve(outcome);
    };
    const finishExited = () => {
      if (!running.has(kill)) return;
      finish({ status: "exited", code: child.exitCode, stdout: Buffer.concat(chunks), stderr });
    };
    // A child's child may hold the pipes open for ever. What the program wrote is in them by the time
    // it ends, and `setImmediate` lets them be read once more even if this process was busy.
    const finishOnceQuiet = () => {
      if (!running.has(kill)) return;
      const sizeBefore = size;
      const check = () => {
        if (size === sizeBefore) finishExited();
        else finishOnceQuiet();
      };
      quiet = setTimeout(() => setImmediate(check), QUIET_MS);
    };
    const timer = setTimeout(() => {
      if (child.exitCode === null) finish({ status: "timed-out" });
      else setImmediate(finishExited);
    }, timeLimitMs);
    signal?.addEventListener("abort", () => {
      finish({ status: "timed-out" });
    });
    running.add(kill);
    process.off("exit", killAll).on("exit", killAll);

    child.stdout.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxBytes) finish({ status: "too-large" });
      else chunks.push(chunk);
    });
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      stderr = (stderr + chunk).slice(-MAX_STDERR);
    });
    child.on("error", () => {
      finish({ status: "missing" });
    });
    child.on("exit", finishOnceQuiet).on("close", finishExited);
  });
}
