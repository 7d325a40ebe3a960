// Runs the rules on one Change, and applies exemptions and the override to what they find.
import { type Configuration } from "../config/configuration";
import { exemptionFor } from "../config/exemptions";
import { OVERRIDE_VARIABLE, overrideReason } from "../config/override";
import { type Finding, findingOf, type Problem } from "../findings/finding";
import { arnOfPrincipal, clusterName } from "../findings/names";
import { distinct, joined, quoted, say } from "../findings/text";
import { type Change, isAudit } from "../model/change/change";
import { isPartial } from "../model/stack/scope";
import { BLOCKING_RULES, HAZARDS } from "../rules";
import { EXEMPTION_IN_USE, OVERRIDE_IN_USE, WARNINGS } from "../rules/aws-auth-hazards";
import type { Check, Rule } from "../rules/rule";
import { excuseFor } from "./excuse";
import { problemOfCrash } from "./failure";

const MAX_PER_WARNING = 10;

function run(check: Check, change: Change, configuration: Configuration): Problem[] {
  try {
    return check(change, configuration.ruleOptions);
  } catch (error) {
    return [problemOfCrash(error)];
  }
}

/** What a reader must know of any block in this run. */
function notesOn({ plan: { run: thisRun, scope } }: Change, problem: Problem): string[] {
  const { stateFailure: failure } = thisRun;
  return [
    ...(scope.of === "finished-update"
      ? ["An update shows this only at its end, so it has been done. Check the cluster now."]
      : []),
    ...(failure && problem.subject !== "unreadable"
      ? [
          `The deployed state cannot be read, so the map counts as rewritten: ${failure.cause}. ${failure.cure}`,
        ]
      : []),
  ];
}

function warningOf(change: Change, warningId: string, problem: Problem): Finding {
  return { ...findingOf(change, HAZARDS, problem), warningId };
}

/** Either a finding, or what an exemption has excused. */
function rule(
  { name, check, checkRole }: Rule,
  change: Change,
  configuration: Configuration,
): (Finding | Problem)[] {
  const applied = change.plan.scope.of === "role" ? checkRole : check;
  if (!applied || !configuration.isEnabled(name)) return [];
  const override = isAudit(change)
    ? undefined
    : overrideReason(change.plan.run.environment[OVERRIDE_VARIABLE]);
  return run(applied, change, configuration).map((problem) => {
    const arns = (problem.principals ?? []).map((principal) => arnOfPrincipal(change, principal));
    const exemption = exemptionFor(configuration.exemptionsFrom(name), change.cluster.names, arns);
    const excuse = excuseFor(problem.harm, name, exemption, configuration.today);
    if (excuse) return { harm: excuse, fixes: problem.fixes, principals: problem.principals };
    if (override && configuration.allowsOverride(name)) {
      const harm = say`${problem.harm} ${OVERRIDE_VARIABLE} overrides ${name} for this run (${quoted(override)}).`;
      return warningOf(change, OVERRIDE_IN_USE, {
        ...problem,
        harm,
        subject: `${name} ${String(problem.subject)}`,
      });
    }
    const notes = [
      ...notesOn(change, problem),
      ...(exemption ? [`The exemption for this expired on ${exemption.expires}.`] : []),
      ...(override
        ? [
            `${OVERRIDE_VARIABLE} is ignored, because the configuration of ${name} lacks \`allowOverride: true\`.`,
          ]
        : []),
    ];
    return { ...findingOf(change, name, problem), notes };
  });
}

/** All the problems of one kind of warning on one cluster make one finding. */
function merged(change: Change, id: string, problems: readonly Problem[]): Finding[] {
  const shown = problems.slice(0, MAX_PER_WARNING);
  const more = problems.length - shown.length;
  const rest = more > 0 ? [say`There are ${more} more on ${clusterName(change)}.`] : [];
  const harm = joined([...distinct(shown.map((problem) => problem.harm)), ...rest], "\n");
  const principals = problems.flatMap((problem) => problem.principals ?? []);
  const fixes = shown.flatMap((problem) => problem.fixes);
  return shown.length > 0
    ? [
        {
          ...warningOf(change, id, { harm, fixes, subject: id, resource: shown[0]?.resource, principals }),
          arn: undefined,
        },
      ]
    : [];
}

/** What the enabled policies have to say about one cluster. */
export function findingsIn(change: Change, configuration: Configuration): Finding[] {
  const { scope } = change.plan;
  const ruled = BLOCKING_RULES.flatMap((each) => rule(each, change, configuration));
  const excused = {
    id: EXEMPTION_IN_USE,
    check: () => ruled.filter((item) => !("policy" in item)),
    isEarly: false,
  };
  const isHeard = (id: string | undefined) => !id || configuration.warnsOf(id);
  const warnings = [...WARNINGS, excused]
    .filter(
      ({ id, isEarly }) => isHeard(id) && scope.of !== "role" && (isEarly === true || !isPartial(scope)),
    )
    .flatMap(({ id, check }) => merged(change, id, run(check, change, configuration)));
  const findings = [
    ...ruled.filter((item) => "policy" in item).filter(({ warningId }) => isHeard(warningId)),
    ...warnings,
  ];
  return [...new Map(findings.map((finding) => [finding.key, finding])).values()];
}
