// What the pack's run knows of the deployed state.
import type { Environment, Run } from "../../model/pulumi/run";
import type { StackExport } from "./stack-export";
import { readEveryResource, readResources } from "./state";

export type Deployed = Pick<Run, "deployed" | "everyDeployed" | "stateFailure" | "replacesOnProviderSwitch">;

/** A pack is not told the CLI's version. The state names the last one, and only older ones set this variable. */
function isOldEngine(version: string | undefined, environment: Environment): boolean {
  return Number(version?.match(/^v?3\.(\d+)/)?.[1]) < 151 && environment.PULUMI_DRY_RUN !== undefined;
}

export async function readDeployed(exported: StackExport, environment: Environment): Promise<Deployed> {
  const { snapshot, failure } = await exported.sufficient();
  if (!snapshot) return { stateFailure: failure };
  return {
    deployed: readResources(snapshot.states),
    everyDeployed: () => readEveryResource(snapshot.states),
    stateFailure: failure,
    replacesOnProviderSwitch: isOldEngine(snapshot.engineVersion, environment),
  };
}
