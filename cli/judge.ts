// Brings a command's evidence to the pipeline, and makes a report of what it finds.
import { Configuration } from "../policies/config/configuration";
import { projectAround } from "../policies/evidence/process/project";
import type { Finding } from "../policies/findings/finding";
import { fixTextOf, mappingsOf, messageOf } from "../policies/findings/render/message";
import { say } from "../policies/findings/text";
import type { Change } from "../policies/model/change/change";
import { auditOf, Survey } from "../policies/model/stack/survey";
import { type Evaluation, Pipeline } from "../policies/pipeline/pipeline";
import { HAZARDS } from "../policies/rules";
import { acceptRisk, riskText, unaccepted } from "../policies/rules/doubts";
import { weighHiddenValues } from "./hidden-values";
import { weigh } from "./input/config/levels";
import type { Settings } from "./input/config/settings";
import type { Input } from "./input/input";
import { remediatePreview } from "./preview/remediation";
import { accessTableOf } from "./report/access-table";
import { fromRepository, type Location, locator } from "./report/locations";
import type { Report, ReportedFinding } from "./report/report";
import { TOOL } from "./tool";

const LEVEL_ORDER: readonly ReportedFinding["level"][] = ["error", "warning", "excepted"];

export const byLevel = (a: ReportedFinding, b: ReportedFinding): number =>
  LEVEL_ORDER.indexOf(a.level) - LEVEL_ORDER.indexOf(b.level);

async function evaluate(
  { kind, subject, sources, language, options }: Input,
  configuration: Configuration,
  { levels }: Settings,
): Promise<Evaluation> {
  if ("audited" in subject) {
    return new Pipeline(sources).evaluate(
      auditOf(subject.audited, { isManifest: kind === "manifest", environment: process.env, language }),
      configuration,
    );
  }
  const { planned, everyPlanned, refreshed, ...run } = subject;
  const pipeline = new Pipeline({
    ...sources,
    // What a refresh has just found serves as well as a read of our own.
    given({ map }) {
      const [live] = map.steps.flatMap(
        ({ after }) => refreshed.get(String(after?.resource.provider?.urn)) ?? [],
      );
      return live ? { live } : {};
    },
  });
  const previewed = {
    run: {
      ...run,
      refreshes: options?.refreshes ?? refreshed.size > 0,
      forcesReplacement: options?.forcesReplacement,
      language,
      isUpdate: false,
      hidesOrder: kind === "events",
      environment: process.env,
    },
    planned,
    everyPlanned,
  };
  const enforced = await remediatePreview(previewed, refreshed, { levels, pipeline, configuration });
  return pipeline.evaluate(new Survey(enforced.run).complete(enforced.planned, everyPlanned), configuration);
}

/** Code hosts drop a result that has no file, so the input or the project stands in. */
function fallbackLocation({ file, projectDirectory }: Input): Location | undefined {
  const path = file ?? (projectDirectory && projectAround(projectDirectory)?.file);
  const shown = path && fromRepository(path);
  return shown ? { file: shown } : undefined;
}

function reported(
  findings: readonly Finding[],
  evidence: Input,
  settings: Settings,
  isStrict: boolean,
): ReportedFinding[] {
  const locate = locator(evidence.states, evidence.projectDirectory);
  return findings
    .map((finding): ReportedFinding => {
      const { policy, warningId, cluster, arn, harm } = finding;
      const { urn, resourceUrn } = evidence.kind === "manifest" ? ({} as Partial<Finding>) : finding;
      const { level, exception } = weigh(finding, settings, isStrict);
      return {
        policy,
        level,
        warningId,
        cluster,
        urn,
        deletedUrn: resourceUrn === urn ? undefined : resourceUrn,
        arn,
        message: messageOf(finding),
        harm,
        fix: { text: fixTextOf(finding), entries: mappingsOf(finding) },
        location: (resourceUrn ? locate(resourceUrn) : undefined) ?? fallbackLocation(evidence),
        exception: exception && { id: exception.id, reason: exception.reason },
      };
    })
    .sort(byLevel);
}

/** A saved file brings neither AWS nor the cluster, so it cannot prove that taking a link away is safe. */
function unproved(
  changes: readonly Change[],
  { sources, stack }: Input,
  settings: Settings,
): Report["missing"] {
  const { readsOutside, ruleOptions } = new Configuration(settings.options, stack);
  return (sources || !readsOutside ? [] : changes).flatMap((change) =>
    unaccepted(change, ruleOptions)
      .filter(({ id }) => id === "account-unreadable")
      .map((doubt) => ({
        cause: say`This run would ${riskText(change, doubt)}. A saved preview cannot show that.`,
        cure: `Run \`aws-auth-guard preview\`, which asks AWS. ${acceptRisk(doubt.id)}`,
      })),
  );
}

export function reportOn(
  { changes, findings: all }: Evaluation,
  evidence: Input,
  settings: Settings,
  isStrict: boolean,
): Report {
  const { kind, file, stack } = evidence;
  const hidden = weighHiddenValues(evidence, changes);
  const omitted = [...evidence.missing, ...hidden.missing];
  // Warnings about half a stack would be guesses, such as of a provider that is not shown.
  const sound = all.filter(({ policy }) => omitted.length === 0 || policy !== HAZARDS);
  const findings = reported(sound, evidence, settings, isStrict);
  const isBlocked = findings.some(({ level }) => level === "error");
  const missing = isBlocked || omitted.length > 0 ? omitted : unproved(changes, evidence, settings);
  const unblocked = missing.length > 0 ? "incomplete" : "passed";
  return {
    version: 1,
    tool: TOOL,
    verdict: isBlocked ? "blocked" : unblocked,
    input: { kind, file, stack: stack.join("/") || undefined },
    offline: !evidence.sources && changes.every((change) => change.evidence.account.state === "unread"),
    policies: [...settings.options.keys()],
    findings,
    missing,
    notes: [...settings.notes, ...hidden.notes],
    clusters: changes.map(accessTableOf),
  };
}

export async function judge(evidence: Input, settings: Settings, isStrict: boolean): Promise<Report> {
  const evaluation = await evaluate(evidence, new Configuration(settings.options, evidence.stack), settings);
  return reportOn(evaluation, evidence, settings, isStrict);
}
