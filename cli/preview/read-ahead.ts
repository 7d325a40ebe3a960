// Starts the read of a live map while Pulumi is still previewing: with its credential helper, kubectl is slow.
import { setMaxListeners } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type { LiveReader } from "../../policies/evidence/cluster/kubectl";
import { type Preview, readEvents } from "../input/preview/preview";
import { readRun } from "../input/preview/preview-run";
import { parseJson } from "../../policies/evidence/state/decode";
import { readResources } from "../../policies/evidence/state/state";
import { namesAwsAuth } from "../../policies/model/aws-auth/declaration";
import type { Live } from "../../policies/model/cluster/live";
import type { Rehearsal } from "../gate";
import type { EventLog } from "./event-log";
import { STILL_MASKED } from "./plan";
import { stackOf, statesIn } from "../input/input";

function writesMap(event: unknown): boolean {
  const [step] = readEvents([event])?.steps ?? [];
  return step?.new !== undefined && step.op !== "same" && readResources([step.new]).some(namesAwsAuth);
}

/** Calls back once, with the preview up to its first write of aws-auth. */
function onFirstWrite(log: EventLog, callback: (soFar: Preview) => void): void {
  const events: unknown[] = [];
  log.follow((line) => {
    if (!/"(prelude|resourcePre)Event"/.test(line)) return undefined;
    events.push(parseJson(line));
    const soFar = writesMap(events.at(-1)) && readEvents(events);
    if (!soFar) return undefined;
    callback(soFar);
    return "enough";
  });
}

/**
 * Lets the pipeline say what it would read for the steps so far, and starts those reads. The reader
 * that this gives uses one only for the very same question.
 */
export function readingAhead(read: LiveReader, log: EventLog, { rehearse, signal }: Rehearsal): LiveReader {
  const started: { question: unknown; answer: Promise<Live> }[] = [];
  const answerTo = (...question: Parameters<LiveReader>) =>
    started.find((earlier) => isDeepStrictEqual(earlier.question, question))?.answer;
  const start: LiveReader = (settings, options) => {
    if (!answerTo(settings, options))
      started.push({ question: [settings, options], answer: read(settings, { ...options, signal }) });
    return Promise.resolve({ state: "unread" });
  };

  setMaxListeners(0, signal);
  onFirstWrite(log, (soFar) => {
    rehearse(() => ({
      kind: "events",
      stack: stackOf(statesIn(soFar)),
      subject: readRun(soFar),
      states: [],
      sources: { live: start },
      missing: [],
      whyHidden: STILL_MASKED,
    }));
  });
  return (settings, options) => answerTo(settings, options) ?? read(settings, options);
}
