// What `doctor` prints.
import type { Diagnosis, Repair } from "./diagnosis";
import { quote, shellWord } from "../../policies/findings/quote";
import {
  block,
  capitalise,
  joined,
  list,
  literal,
  type Part,
  quoted,
  say,
  type Text,
} from "../../policies/findings/text";
import type { DiagnosisRow } from "./rows";
import type { ShownAccess } from "../report/access-table";
import { accessText } from "../report/table";
import type { Display } from "../report/output";
import { paint, paragraph, table } from "../report/terminal";

/** What came of `--repair`. */
export interface Delivery {
  readonly file?: string;
  /** The cluster whose repair the file now holds. */
  readonly written?: Diagnosis;
}

const COLOURS = {
  "cut off": "red",
  reduced: "red",
  unknown: "yellow",
  assumed: "yellow",
  ok: "green",
} as const;

const COLUMNS = [
  ["Declared", ({ declared }: DiagnosisRow) => declared],
  ["Live map", ({ live }: DiagnosisRow) => live],
  ["In AWS", ({ account }: DiagnosisRow) => account],
] as const;

const cellOf = (all: readonly ShownAccess[] = []) => String(joined(all.map(accessText), "; ")) || "-";

function principalTable(display: Display, rows: readonly DiagnosisRow[]): string[] {
  const columns = COLUMNS.filter(([, of]) => rows.some(of));
  const headings = ["Now", "Principal", ...columns.map(([heading]) => heading), "Nodes"];
  const styled = rows.map((row) => ({
    style: COLOURS[row.state],
    cells: [row.state, row.name, ...columns.map(([, of]) => cellOf(of(row))), list(row.nodes)],
  }));
  return table(display, headings, styled);
}

const HOW: Record<Repair["manifest"]["verb"], string> = {
  apply:
    "Apply it soon, since it undoes any later edit of the map. A cluster that has another aws-auth refuses the file.",
  create: "It is too large for `kubectl apply`.",
  replace: "It is too large for `kubectl apply`. A cluster that has another aws-auth refuses the file.",
  "replace --force":
    "The live map is immutable, so `kubectl apply` is refused. This command deletes the map of whichever cluster kubectl " +
    "is set to, and makes a mutable one. Run it as the cluster's creator or through an access entry: a mapped identity loses its access halfway.",
};

export function repairCommands({ select, manifest }: Repair, file: string): string[] {
  return [select, `${manifest.command} -f ${shellWord(file)}`];
}

function repairText(diagnosis: Diagnosis, { file, written }: Delivery): Part[] {
  const { repair, cluster, health, missing } = diagnosis;
  if (!repair) {
    if (health !== "faulty") return [];
    return [
      missing.length > 0
        ? "No manifest can be trusted while evidence is missing."
        : "No manifest can repair this.",
    ];
  }
  if (written !== diagnosis || file === undefined)
    return ["Run doctor with `--repair FILE` for a manifest that restores the entries."];
  const { manifest, restored, setAside, leavesFaults } = repair;
  const commands = block(repairCommands(repair, file));
  return [
    say`${quoted(file)} keeps what is live and restores ${restored} ${restored === 1 ? "entry" : "entries"}. It is for ${cluster} alone. Read it, point kubectl at that
      cluster, and apply it:${commands}`,
    HOW[manifest.verb],
    ...setAside.map(
      ({
        key,
        under,
      }) => say`Not all the text of the live ${key} could be carried over. The file keeps it under the key ${literal(under)},
        which the cluster ignores: copy back what is still needed.`,
    ),
    ...(leavesFaults ? ["The file does not end every fault above."] : []),
    "Then run doctor again. Replace the nodes that stay NotReady, and restart pods that were on Fargate.",
  ];
}

function clusterBlocks(display: Display, diagnosis: Diagnosis, delivery: Delivery): string[][] {
  const { cluster, mode, rows, missing, wayIn, faults, causes, warnings, fix, notes, health } = diagnosis;
  const section = (title: string, parts: readonly (Part | undefined)[]) => {
    const lines = parts.flatMap((part) => (part === undefined ? [] : paragraph(display, String(part))));
    return lines.length > 0 ? [paint(display, "bold", title), ...lines] : [];
  };
  return [
    [
      paint(display, "bold", `${String(capitalise(cluster))}${mode ? `, in mode ${mode}` : ""}`),
      ...(rows.length > 0 ? principalTable(display, rows) : []),
    ],
    section("Broken now", faults),
    section("Likely cause", causes),
    section(
      "Missing evidence",
      missing.map(({ cause, cure }) => say`${cause} ${cure}`),
    ),
    section("If you are locked out", [wayIn]),
    section("Repair", repairText(diagnosis, delivery)),
    section("Warnings", warnings),
    section(health === "healthy" ? "Before the next update" : "What to change", [fix]),
    section("Notes", notes),
  ];
}

function verdictOf(display: Display, diagnoses: readonly Diagnosis[], stack: string): string {
  const named = (wanted: Diagnosis["health"]): Text[] =>
    diagnoses.filter(({ health }) => health === wanted).map(({ cluster }) => cluster);
  const [faulty, unknown] = [named("faulty"), named("unknown")];
  const unjudged = unknown.length > 0 ? `there is no telling who gets into ${String(list(unknown))}` : "";
  if (faulty.length > 0)
    return `${paint(display, "red", "Faulty:")} access is broken on ${String(list(faulty))}${unjudged && `, and ${unjudged}`}.`;
  if (unjudged) return `${paint(display, "yellow", "Could not judge:")} ${unjudged}.`;
  if (diagnoses.length === 0)
    return `There is no EKS cluster in ${stack ? quote(stack) : "this stack"}. Choose another with \`-- --stack NAME\`.`;
  const extent = diagnoses.some(({ accepted }) => accepted.length > 0) ? ", as far as could be read" : "";
  return `${paint(display, "green", "Healthy:")} no one is cut off from ${String(list(named("healthy")))}${extent}.`;
}

function unwrittenText(diagnoses: readonly Diagnosis[], { file, written }: Delivery): string[] {
  if (file === undefined || written) return [];
  const isAmbiguous = diagnoses.filter(({ repair }) => repair).length > 1;
  const why = isAmbiguous
    ? ": a repair is for one cluster, and several need one. Run doctor for each, with `--cluster NAME`"
    : "";
  return [`Nothing was written to ${quote(file)}${why}.`];
}

/** The verdict comes last, where a terminal ends. */
export function diagnosisText(
  diagnoses: readonly Diagnosis[],
  stack: string,
  delivery: Delivery,
  display: Display,
): string {
  const blocks = [
    ...diagnoses.flatMap((diagnosis) => clusterBlocks(display, diagnosis, delivery)),
    [...unwrittenText(diagnoses, delivery), verdictOf(display, diagnoses, stack)],
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
}
