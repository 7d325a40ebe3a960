// A fault in the guard itself must not let a run through.
import type { Configuration } from "../config/configuration";
import { exemptionFor } from "../config/exemptions";
import type { Finding, Problem } from "../findings/finding";
import { advice } from "../findings/fixes";
import { say } from "../findings/text";
import { BLOCKING_RULES, HAZARDS } from "../rules";
import { EXEMPTION_IN_USE } from "../rules/aws-auth-hazards";
import { excuseFor } from "./excuse";

/** The error could quote a secret, so only its kind shows. */
export function problemOfCrash(error: unknown): Problem {
  return {
    harm: say`This run could not be judged: the guard failed with a ${error instanceof Error ? error.name : typeof error}.`,
    fixes: [
      advice(
        "Please report this as a bug. Until it is fixed, check the change by hand and add an exemption.",
      ),
    ],
    subject: "failure",
  };
}

/** Where no rule could run at all, each policy blocks unless it has an exemption. */
export function failureFindings(
  error: unknown,
  configuration: Configuration,
  clusterNames: readonly string[],
): Finding[] {
  const { harm, fixes } = problemOfCrash(error);
  const isHeard = configuration.warnsOf(EXEMPTION_IN_USE);
  return BLOCKING_RULES.filter(({ name }) => configuration.isEnabled(name)).flatMap(({ name }): Finding[] => {
    const exemption = exemptionFor(configuration.exemptionsFrom(name), clusterNames, []);
    const finding = { policy: name, key: `${name} failure`, harm, fixes, notes: [], principalKeys: [] };
    const excused = excuseFor(harm, name, exemption, configuration.today);
    if (!excused) return [finding];
    return isHeard ? [{ ...finding, policy: HAZARDS, warningId: EXEMPTION_IN_USE, harm: excused }] : [];
  });
}
