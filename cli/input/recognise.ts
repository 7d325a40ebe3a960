// Tells what kind of saved file a text is, and reads the evidence in it.
import { projectAround } from "../../policies/evidence/process/project";
import { languageOfProject, languageOfStates } from "../../policies/evidence/state/language";
import { type Snapshot, snapshotIn, stackOf } from "../../policies/evidence/state/snapshot";
import { readResources } from "../../policies/evidence/state/state";
import { CannotJudge } from "../cannot-judge";
import { jsonDocuments, yamlDocuments } from "./documents";
import { type Input, omissionsIn, statesIn } from "./input";
import { readManifests } from "./manifest";
import { whyNoManifest, whyUnrendered } from "./not-manifests";
import { conflictIn } from "./preview/conflict";
import { type Preview, readDigest, readEvents } from "./preview/preview";
import { readRun } from "./preview/preview-run";
import { inputName, readText } from "./text";

/** The evidence in a file, or a clause that says why it has none. */
export type Recognised = (Input & Pick<Snapshot, "time">) | string;

const UNRELATED =
  "it is not a Pulumi preview, event stream, stack export or checkpoint, nor an aws-auth manifest";

const BAD_ENDINGS: Record<Exclude<Preview["ending"], "complete">, string> = {
  failed: "the preview that it records failed; run `pulumi preview` to see why",
  "cut-short": "the preview is cut short, so deletions may be missing; save it again",
  malformed:
    "the steps of the preview are not as Pulumi writes them, or are of a newer kind; save its output as it is",
  update: "it records an update, not a preview; audit `pulumi stack export` instead",
};

const MASKED = {
  cause: "Pulumi masks secrets in a saved preview",
  cure: "Run `aws-auth-guard preview`, or the policy pack: both can read secrets.",
};
const ENCRYPTED = {
  cause: "the state is encrypted",
  cure: "Run `pulumi stack export --show-secrets | aws-auth-guard check -`.",
};

function ofPreview(kind: "preview" | "events", preview: Preview): Recognised {
  const conflict = conflictIn(preview);
  if (conflict) return `the preview that it records failed: ${conflict.cause}. ${conflict.cure.slice(0, -1)}`;
  if (preview.ending !== "complete") return BAD_ENDINGS[preview.ending];
  const states = statesIn(preview);
  const missing = omissionsIn(preview);
  const language = languageOfStates(states);
  return {
    kind,
    stack: stackOf(states),
    subject: readRun(preview),
    states,
    language,
    missing,
    whyHidden: MASKED,
  };
}

function ofState(document: unknown): Recognised | undefined {
  const snapshot = snapshotIn(document);
  if (typeof snapshot !== "object") return snapshot;
  return {
    ...snapshot,
    subject: { audited: readResources(snapshot.states) },
    missing: [],
    whyHidden: ENCRYPTED,
  };
}

function ofManifests(text: string, documents: readonly unknown[]): Recognised | undefined {
  const audited = readManifests(documents);
  if (!audited) return undefined;
  if (audited.length === 0) {
    return whyNoManifest(text, documents) ?? "it holds no ConfigMap kube-system/aws-auth, or is cut short";
  }
  return (
    whyUnrendered(text, documents) ?? {
      kind: "manifest",
      stack: [],
      subject: { audited },
      states: [],
      missing: [],
      whyHidden: MASKED,
    }
  );
}

function ofJson(text: string, documents: readonly unknown[]): Recognised | undefined {
  const events = readEvents(documents);
  const found = [
    events && ofPreview("events", events),
    ofManifests(text, documents),
    ...documents.map((document) => {
      const digest = readDigest(document);
      return digest ? ofPreview("preview", digest) : ofState(document);
    }),
  ].filter((item) => item !== undefined);
  return found.length > 1 ? "it holds several previews or states; check one at a time" : found[0];
}

export function recognise(text: string): Recognised {
  if (!/\S/.test(text)) return "it is empty";
  const json = jsonDocuments(text);
  // A YAML stream may hold JSON documents among others.
  if (json.documents.length > 0 || json.defect) {
    const found = json.defect ?? ofJson(text, json.documents) ?? UNRELATED;
    const mayBeYaml = typeof found === "string" ? found !== json.defect : found.kind === "manifest";
    if (!mayBeYaml || !/^---/m.test(text)) return found;
    return ofManifests(text, yamlDocuments(text).documents) ?? found;
  }
  const yaml = yamlDocuments(text);
  const found = ofManifests(text, yaml.documents) ?? whyNoManifest(text, []);
  if (found) return found;
  if (text.includes("\0")) return "it is binary, or UTF-16 without a byte order mark; save it as UTF-8";
  return yaml.defect && /^[ -]*(apiVersion|kind):/m.test(text.slice(0, 4096)) ? yaml.defect : UNRELATED;
}

export async function readSavedFile(file: string): Promise<Input> {
  const evidence = recognise(await readText(file));
  if (typeof evidence === "string") throw new CannotJudge(`Cannot judge ${inputName(file)}: ${evidence}.`);
  const projectDirectory = projectAround(".")?.directory;
  const language = evidence.language ?? languageOfProject(projectDirectory, evidence.stack[0] ?? "");
  return { ...evidence, file: file === "-" ? undefined : file, projectDirectory, language };
}
