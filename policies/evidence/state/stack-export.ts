// The deployed state, from `pulumi stack export`, for the pack and every command. Secrets stay in memory.
import { AWS_PROVIDER_TYPES } from "../../model/cluster/identity";
import { once } from "../../model/pulumi/group-by";
import type { Failure } from "../../model/pulumi/run";
import { contains, type Fields, HIDDEN, UNKNOWN } from "../../model/pulumi/value";
import type { ProviderSettings } from "../account/identity";
import { askPulumi, type PulumiAnswer, type PulumiSetting } from "../process/pulumi";
import { decodeProperties, parseJson } from "./decode";
import { type ResourceState, type Snapshot, snapshotIn } from "./snapshot";
import { readResources, withHiddenValues } from "./state";

/** Where only decryption has failed, it has both: the encrypted snapshot, and the failure. */
export type Exported =
  | { readonly snapshot: Snapshot; readonly failure?: Failure }
  | { readonly snapshot?: undefined; readonly failure: Failure };

export interface StackExport {
  readonly encrypted: Promise<Exported>;
  readonly decrypted: () => Promise<Exported>;
  /** Decrypted only if a value that a verdict may depend on is secret. */
  readonly sufficient: () => Promise<Exported>;
  /** Of an AWS provider: the inputs that this run gives it if they are known, and else the deployed ones. */
  readonly settingsOf: (providerUrn: string, planned?: Fields) => Promise<ProviderSettings>;
}

const NO_PROVIDER = {
  cause: "the cluster's AWS provider is neither deployed nor in the program so far",
  cure: "Keep that provider in the program for this run.",
};
export const STILL_ENCRYPTED = {
  cause: "Pulumi did not decrypt it",
  cure: "Try `pulumi stack export --show-secrets`.",
};

/** Undefined where the states have no AWS provider of that URN. */
export function awsProviderInputs(states: readonly ResourceState[], urn: string): Fields | undefined {
  const versions = states.filter((state) => state.urn === urn && AWS_PROVIDER_TYPES.includes(state.type));
  const provider = versions.find((state) => state.delete !== true) ?? versions[0];
  return provider && decodeProperties(provider.inputs).fields;
}

function exportedIn(answer: PulumiAnswer, keeps: (type: string) => boolean): Exported {
  if ("failure" in answer) return { failure: answer.failure };
  // A wrapper script may print a notice before or after.
  const { text } = answer;
  const json = text.slice(Math.max(text.search(/^\uFEFF?\{/m), 0), text.lastIndexOf("}") + 1);
  const found = snapshotIn(parseJson(json.trim()));
  if (typeof found === "object")
    return { snapshot: { ...found, states: found.states.filter(({ type }) => keeps(type)) } };
  const cause = `the output of \`pulumi stack export\` ${found ? `cannot be used (${found})` : "is cut short, or is no state"}`;
  return { failure: { cause, cure: "Run `pulumi stack export` to see what it prints, then try again." } };
}

/** Starts at once. Of the resources, only the types that `keeps` wants stay in memory. */
export function stackExportFrom(
  ask: (flags: readonly string[]) => Promise<PulumiAnswer>,
  keeps: (type: string) => boolean = () => true,
): StackExport {
  /** Tries once more after a failure that could pass, such as a backend's hiccup. */
  const read = async (flags: readonly string[]) => {
    const answer = await ask(flags);
    const first = exportedIn(answer, keeps);
    const isFinal = !first.failure || ("failure" in answer && answer.isFinal);
    return isFinal ? first : exportedIn(await ask(flags), keeps);
  };
  const encrypted = read([]);
  const decrypted = once(async () => ({ ...(await encrypted), ...(await read(["--show-secrets"])) }));
  const decryptedIf = async (isNeeded: (states: Snapshot["states"]) => boolean): Promise<Exported> => {
    const { snapshot } = await encrypted;
    return snapshot && isNeeded(snapshot.states) ? decrypted() : encrypted;
  };
  return {
    encrypted,
    decrypted,
    sufficient: once(() => decryptedIf((states) => withHiddenValues(readResources(states)).length > 0)),
    async settingsOf(urn, planned) {
      if (planned && !contains(planned, UNKNOWN) && !contains(planned, HIDDEN)) return { inputs: planned };
      const { snapshot, failure } = await decryptedIf((all) => contains(awsProviderInputs(all, urn), HIDDEN));
      const inputs = awsProviderInputs(snapshot?.states ?? [], urn) ?? planned;
      if (!inputs) return { failure: failure ?? NO_PROVIDER };
      if (!contains(inputs, HIDDEN)) return { inputs };
      const { cause, cure } = failure ?? STILL_ENCRYPTED;
      return { failure: { cause: `a setting of the AWS provider is secret, and ${cause}`, cure } };
    },
  };
}

/** `stack` is as Pulumi takes it; an empty name means the selected one. */
export function exportStack(
  stack: string,
  setting: PulumiSetting,
  keeps?: (type: string) => boolean,
): StackExport {
  return stackExportFrom(
    (flags) => askPulumi("stack export", ["--stack", stack, "--non-interactive", ...flags], setting),
    keeps,
  );
}
