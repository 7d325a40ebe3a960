/* eslint-disable @typescript-eslint/no-require-imports -- With `import()`, a preview would wait for Node to start a second loader. */
import type { Command } from "commander";

/** A command's file gives it its arguments, options and action. The action sets `process.exitCode`. */
interface CommandFile {
  define(command: Command): void;
}

/** Only the file of the command that is named gets loaded. */
export const COMMANDS: readonly (readonly [name: string, summary: string, load: () => CommandFile])[] = [
  [
    "preview",
    "run `pulumi preview` in this project and judge its steps",
    () => require("./preview") as typeof import("./preview"),
  ],
  [
    "check",
    "judge a saved preview, state or manifest, offline",
    () => require("./check") as typeof import("./check"),
  ],
  [
    "doctor",
    "say who is cut off from the stack's clusters now, and write a repair",
    () => require("./doctor") as typeof import("./doctor"),
  ],
  [
    "audit",
    "judge the states of many stacks, joined by cluster",
    () => require("./audit") as typeof import("./audit"),
  ],
  [
    "migrate",
    "print the next step from aws-auth to access entries",
    () => require("./migrate") as typeof import("./migrate"),
  ],
];
