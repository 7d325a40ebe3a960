import { exportStack } from "../../policies/evidence/state/stack-export";
import { readResources, resourceListOf, withHiddenValues } from "../../policies/evidence/state/state";
import { once } from "../../policies/model/pulumi/group-by";
import type { Failure } from "../../policies/model/pulumi/run";
import { jsonDocuments } from "./documents";
import { stackOf } from "./input";
import type { RunOptions } from "../../policies/evidence/process/run-options";

export interface ExportedState {
  /** Empty where the export failed, and sealed where only decryption did. */
  readonly resources: readonly unknown[];
  readonly failure?: Failure;
}

export interface Exports {
  readonly sealed: Promise<ExportedState>;
  readonly decrypted: () => Promise<ExportedState>;
  /** Decrypted only if a value that matters is secret. */
  readonly sufficient: Promise<ExportedState>;
  /** Ends any export that is still running. */
  readonly stop: () => void;
}

const NOT_THIS_STACK: ExportedState = {
  resources: [],
  failure: {
    cause: "`pulumi stack export` did not give this stack's state",
    cure: "Name the stack with `-- --stack NAME`.",
  },
};

export function startExports({ stack = "", directory }: RunOptions): Exports {
  const stopping = new AbortController();
  const read = async (flags: readonly string[]): Promise<ExportedState> => {
    // A URN lacks the organisation, so the stack is named as the user named it. No name means the selected one.
    const target = { name: [stack], projectDirectory: directory };
    const exported = await exportStack(target, process.env, flags, stopping.signal);
    if ("failure" in exported) return { resources: [], failure: exported.failure };
    const resources = jsonDocuments(exported.text.toString()).documents.map(resourceListOf).find(Boolean);
    return resources ? { resources } : NOT_THIS_STACK;
  };
  const sealed = read([]);
  const decrypted = once(async () => {
    const state = await read(["--show-secrets"]);
    return state.failure ? { ...state, resources: (await sealed).resources } : state;
  });
  const sufficient = sealed.then((state) =>
    withHiddenValues(readResources(state.resources)).length > 0 ? decrypted() : state,
  );
  return {
    sealed,
    decrypted,
    sufficient,
    stop() {
      stopping.abort();
    },
  };
}

/** The state, if it is of the project and stack that were previewed. */
export function onlyOf(previewed: readonly string[], state: ExportedState): ExportedState {
  return stackOf(state.resources).every((part, i) => part === previewed[i]) ? state : NOT_THIS_STACK;
}
