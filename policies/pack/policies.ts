import type { Policies, ReportViolation, ResourceRemediation } from "@pulumi/policy";
import type { Sources } from "../pipeline/pipeline";
import { outsideSources } from "../evidence/outside";
import { noReplace } from "../rules/aws-auth-no-replace";
import { nodeRolesMapped } from "../rules/aws-auth-node-roles-mapped";
import { HAZARDS, POLICIES } from "../rules/index";
import { AwsProviders } from "./aws-providers";
import { Guard } from "./guard";
import type { Violation } from "./outbox";
import { offeredWhile, reportAdvisory } from "./sdk-internals";
import type { Start } from "./start";

export const TAGS = ["aws", "eks", "kubernetes", "availability"];

async function send(violations: Promise<Violation[]>, report: ReportViolation): Promise<void> {
  for (const { message, urn, neverBlocks } of await violations) {
    if (neverBlocks) reportAdvisory(report, message, urn);
    else report(message, urn);
  }
}

function readersOf({ environment, stack, exported }: Start, providers: AwsProviders): Sources {
  const settingsOf = (urn: string) => exported.settingsOf(urn, providers.inputsOf(urn));
  return outsideSources({ environment, projectDirectory: stack.projectDirectory, settingsOf });
}

/** Nothing runs until the engine first calls a policy. */
export function createPolicies(begin: () => Start | undefined, sourcesOf = readersOf): Policies {
  const providers = new AwsProviders();
  let shared: Guard | undefined;
  const guard = () => {
    if (shared) return shared;
    const start = begin();
    return (shared = new Guard(start, start ? sourcesOf(start, providers) : {}));
  };

  const remediations = new Map<string, ResourceRemediation>([
    [noReplace.name, (args) => guard().remediator?.makeMutable(args)],
    [nodeRolesMapped.name, (args) => guard().remediator?.keepEntries(args)],
  ]);

  return POLICIES.map(({ name, description, severity, remediation, options }) =>
    offeredWhile(
      { resource: () => shared?.needs(name) !== false, stack: () => shared?.needsStack(name) !== false },
      {
        name,
        description,
        enforcementLevel: name === HAZARDS ? ("advisory" as const) : ("mandatory" as const),
        severity,
        remediationSteps: remediation,
        tags: TAGS,
        configSchema: { properties: options },
        remediateResource: remediations.get(name),
      },
      (args, report) => {
        providers.note(args);
        return send(guard().checkResource(name, args), report);
      },
      (args, report) => send(guard().checkStack(name, args), report),
    ),
  );
}
