import type {
  Policies,
  ReportViolation,
  ResourceValidationPolicy,
  StackValidationPolicy,
} from "@pulumi/policy";
import { liveReader } from "../evidence/kubectl";
import { HAZARDS, POLICIES } from "../rules/index";
import type { Violation } from "../rules/judge";
import { Guard } from "./guard";
import type { Start } from "./start";

export const TAGS = ["aws", "eks", "kubernetes", "availability"];

function send(violations: Pick<Violation, "message" | "urn">[], report: ReportViolation): void {
  for (const { message, urn } of violations) report(message, urn);
}

/** Nothing runs until the engine first calls a policy. */
export function createPolicies(begin: () => Start | undefined, readerFor = liveReader): Policies {
  let shared: Guard | undefined;
  const guard = () => {
    if (shared) return shared;
    const start = begin();
    return (shared = new Guard(start, readerFor(start?.stack.projectDirectory)));
  };
  return POLICIES.map(
    ({
      name,
      description,
      severity,
      remediation,
      options,
    }): ResourceValidationPolicy & StackValidationPolicy => ({
      name,
      description,
      enforcementLevel: name === HAZARDS ? "advisory" : "mandatory",
      severity,
      remediationSteps: remediation,
      tags: TAGS,
      configSchema: { properties: options },
      validateResource: (args, report) =>
        guard()
          .checkResource(name, args)
          ?.then((violations) => {
            send(violations, report);
          }),
      validateStack: async (args, report) => {
        send(await guard().checkStack(name, args), report);
      },
    }),
  );
}
