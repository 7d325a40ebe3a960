import type { Command } from "commander";

/** A command's file gives it its arguments, options and action. The action sets `process.exitCode`. */
interface CommandFile {
  define(command: Command): void;
}

/** Each has a folder of its name, with a command.ts. */
export const COMMANDS: readonly (readonly [name: string, summary: string])[] = [
  ["preview", "run `pulumi preview` in this project and judge its steps"],
  ["check", "judge a saved preview, state or manifest, offline"],
  ["doctor", "say who is cut off from the stack's clusters now, and write a repair"],
  ["audit", "judge the states of many stacks, joined by cluster"],
  ["migrate", "print the next step from aws-auth to access entries"],
];

/** Loads the file of this command alone. */
export function define(command: Command): void {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- With `import()`, a preview would wait for Node to start a second loader.
  (require(`./${command.name()}/command`) as CommandFile).define(command);
}
