import { Configuration } from "../../policies/config/configuration";
import type { Settings } from "./config/settings";
import type { Change } from "../../policies/model/change/change";
import { auditOf } from "../../policies/model/stack/survey";
import { Pipeline } from "../../policies/pipeline/pipeline";
import { LIVE_ENTRIES } from "../../policies/rules/index";
import type { Input } from "./input";

/** Each cluster of a deployed stack as it is now, for a command that runs no rule. */
export async function deployedChanges(
  { subject, sources, language, stack }: Input,
  { options }: Settings,
): Promise<{ changes: Change[]; configuration: Configuration }> {
  // Reading the cluster and AWS is such a command's whole job, even where the pack is told not to.
  const configuration = new Configuration(new Map([[LIVE_ENTRIES, {}], ...options]), stack);
  const pipeline = new Pipeline(sources);
  const subjects = auditOf("audited" in subject ? subject.audited : [], {
    language,
    environment: process.env,
  });
  const changes = await Promise.all(subjects.map((each) => pipeline.changeOf(each, configuration)));
  return { changes: changes.filter((change) => change !== undefined), configuration };
}
