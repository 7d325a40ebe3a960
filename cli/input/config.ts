import { CannotJudge } from "../cannot-judge";
import { BadSettings, parseSettings, type Settings, settingsOf } from "./config/settings";
import { inputName, readContent } from "./text";

const MAX_MIB = 8;

/** The file is Pulumi's too, so one that Pulumi would refuse must not pass here. */
function textOf(bytes: Buffer): string {
  const text = bytes.toString();
  if (bytes.includes(0) || text.startsWith("\uFEFF")) {
    throw new BadSettings(
      "It is in UTF-16 or starts with a byte order mark, and Pulumi refuses both. Save it as plain UTF-8.",
    );
  }
  return text;
}

export async function readSettings(file: string | undefined): Promise<Settings> {
  if (file === undefined) return settingsOf({});
  try {
    return parseSettings(textOf(await readContent(file, MAX_MIB)));
  } catch (error) {
    if (!(error instanceof BadSettings)) throw error;
    throw new CannotJudge(`Cannot use the configuration in ${inputName(file)}. ${error.message}`);
  }
}
