import { type ChildProcess, spawn, type StdioOptions } from "node:child_process";
import { attempt } from "../attempt";

export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: Buffer;
  /** Passes its stderr on to ours, in place of keeping it. */
  readonly showsErrors?: boolean;
  readonly timeLimitMs?: number;
  readonly maxBytes: number;
  /** Ends the time limit early. */
  readonly signal?: AbortSignal;
  /** Gives a program that must be ended the chance to end by itself. */
  readonly beforeKill?: (child: ChildProcess) => Promise<void>;
}

export type CommandResult =
  | {
      readonly status: "exited";
      /** Null where a signal ended it. */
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
export function runCommand(command: Command): Promise<CommandResult> {
  const { program, args, cwd, env, input, showsErrors, timeLimitMs, maxBytes, signal, beforeKill } = command;
  if (signal?.aborted) return Promise.resolve({ status: "timed-out" });
  const stdio: StdioOptions = [input ? "pipe" : "ignore", "pipe", showsErrors ? "inherit" : "pipe"];
  const child = attempt(() => spawn(program, args, { cwd, env, stdio, detached: IS_POSIX }));
  if (!child) return Promise.resolve({ status: "missing" });
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = "";
    let isOver = false;
    let quiet: NodeJS.Timeout | undefined;

    const kill = () => {
      attempt(() => child.pid && process.kill(IS_POSIX ? -child.pid : child.pid, "SIGKILL"));
    };
    const finish = async (outcome: CommandResult) => {
      if (isOver) return;
      isOver = true;
      clearTimeout(timer);
      clearTimeout(quiet);
      if (outcome.status !== "exited") {
        if (beforeKill) await beforeKill(child);
        kill();
      }
      running.delete(kill);
      for (const stream of child.stdio) stream?.destroy();
      resolve(outcome);
    };
    const finishExited = () => {
      if (isOver) return;
      const stdout = attempt(() => Buffer.concat(chunks.splice(0)));
      void finish(
        stdout ? { status: "exited", code: child.exitCode, stdout, stderr } : { status: "too-large" },
      );
    };
    // A child's child may hold the pipes open for ever. What the program wrote is in them by the time
    // it ends, and `setImmediate` lets them be read once more even if this process was busy.
    const finishOnceQuiet = () => {
      if (isOver) return;
      const sizeBefore = size;
      const check = () => {
        if (size === sizeBefore) finishExited();
        else finishOnceQuiet();
      };
      quiet = setTimeout(() => setImmediate(check), QUIET_MS);
    };
    const onTimeLimit = () => {
      if (child.exitCode === null) void finish({ status: "timed-out" });
      else setImmediate(finishExited);
    };
    const timer = timeLimitMs === undefined ? undefined : setTimeout(onTimeLimit, timeLimitMs);
    signal?.addEventListener("abort", () => void finish({ status: "timed-out" }));
    running.add(kill);
    process.off("exit", killAll).on("exit", killAll);

    child.stdin?.on("error", () => undefined).end(input);
    child.stdout?.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxBytes) void finish({ status: "too-large" });
      else chunks.push(chunk);
    });
    child.stderr?.setEncoding("utf8").on("data", (chunk: string) => {
      stderr = (stderr + chunk).slice(-MAX_STDERR);
    });
    child.on("error", () => void finish({ status: "missing" }));
    child.on("exit", finishOnceQuiet).on("close", finishExited);
  });
}
