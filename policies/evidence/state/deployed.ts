import { constants, deflateRawSync, inflateRawSync } from "node:zlib";
import type { Environment, Run } from "../../model/pulumi/run";
import type { RunningStack } from "../process/environment";
import { parseJson } from "./decode";
import { type Export, exportStack } from "./stack-export";
import { readEveryResource, readResources, resourceListOf, withHiddenValues } from "./state";

export type Deployed = Pick<Run, "deployed" | "everyDeployed" | "stateFailure" | "replacesOnProviderSwitch">;

/** A pack is not told the CLI's version. The state names the last one, and only older ones set this variable. */
function isOldEngine(exported: string, environment: Environment): boolean {
  const minor = /"manifest":\s*\{[^}]*"version":\s*"v?3\.(\d+)/.exec(exported.slice(0, 1000))?.[1];
  return Number(minor) < 151 && environment.PULUMI_DRY_RUN !== undefined;
}

/** A wrapper script may print a notice first. */
function resourceListIn(text: string): unknown[] | undefined {
  return resourceListOf(parseJson(text.slice(Math.max(text.search(/^\uFEFF?\{/m), 0)).trim()));
}

/** Few runs need the whole state again, so it waits compressed. */
const everyResourceIn = (deflated: Buffer) => () =>
  readEveryResource(resourceListIn(inflateRawSync(deflated).toString()) ?? []);

function decodeExport(exported: Export, environment: Environment): Deployed {
  if ("failure" in exported) return { stateFailure: exported.failure };
  const text = exported.text.toString();
  const list = resourceListIn(text);
  if (list) {
    return {
      deployed: readResources(list),
      everyDeployed: everyResourceIn(deflateRawSync(exported.text, { level: constants.Z_BEST_SPEED })),
      replacesOnProviderSwitch: isOldEngine(text, environment),
    };
  }
  return {
    stateFailure: {
      cause: "the output of `pulumi stack export` is cut short, or is no state",
      cure: "Run `pulumi stack export` to see what it prints, then try again.",
    },
  };
}

/** Reads the deployed state, and decrypts it, in memory, only if a value that matters is secret. */
export async function readDeployed(
  stack: Pick<RunningStack, "name" | "projectDirectory">,
  environment: Environment,
  started: Promise<Export> = exportStack(stack, environment),
): Promise<Deployed> {
  const read = async (flags: readonly string[], first = exportStack(stack, environment, flags)) => {
    const exported = await first;
    const decoded = decodeExport(exported, environment);
    // An export that fails has had its retry. One that is cut short has not.
    const isCutShort = "text" in exported && !decoded.deployed;
    return isCutShort ? decodeExport(await exportStack(stack, environment, flags), environment) : decoded;
  };
  const sealed = await read([], started);
  if (withHiddenValues(sealed.deployed ?? []).length === 0) return sealed;
  return { ...sealed, ...(await read(["--show-secrets"])) };
}
