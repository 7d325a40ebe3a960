// What an audit needs of one state, as plain data that can pass between threads.
import { isRecord } from "../../policies/evidence/state/decode";
import { isRelevantType } from "../../policies/model/stack/member";
import { CannotJudge } from "../cannot-judge";
import type { Input } from "../input/input";
import { recognise } from "../input/recognise";
import { inputName, readText } from "../input/text";

export interface SavedState extends Pick<Input, "kind" | "stack" | "language" | "states"> {
  /** When it was last deployed, where the state says so. */
  readonly time?: number;
}

/** Only a checkpoint's configuration comes before the manifest. */
const HEAD = 2 ** 16;

/** The state in a text, or a clause that says why there is none. */
export function stateIn(text: string): SavedState | string {
  const found = recognise(text, () => []);
  if (typeof found === "string") return found;
  if (!("audited" in found.subject) || found.kind === "manifest") {
    const what = found.kind === "manifest" ? "a manifest" : "a preview";
    return `it is ${what}, not a stack's state; give it to \`aws-auth-guard check\``;
  }
  const { kind, stack, language } = found;
  const states = found.states.filter((state) => isRecord(state) && isRelevantType(String(state.type)));
  const time =
    Date.parse(/"manifest":\s*\{\s*"time":\s*"([^"]+)"/.exec(text.slice(0, HEAD))?.[1] ?? "") || undefined;
  return { kind, stack, language, states, time };
}

export async function readState(path: string): Promise<SavedState | string> {
  try {
    return stateIn(await readText(path));
  } catch (error) {
    if (!(error instanceof CannotJudge)) throw error;
    return error.message.replace(`Cannot read ${inputName(path)}: `, "").replace(/\.$/, "");
  }
}
