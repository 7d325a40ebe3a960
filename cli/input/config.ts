import { BadSettings, parseSettings, type Settings } from "./config/settings";
import { CannotJudge } from "../cannot-judge";
import { inputName, readText } from "./text";

const MAX_MIB = 8;

export async function readSettings(file: string | undefined): Promise<Settings> {
  if (file === undefined) return parseSettings("");
  try {
    return parseSettings(await readText(file, MAX_MIB));
  } catch (error) {
    if (!(error instanceof BadSettings)) throw error;
    throw new CannotJudge(`Cannot use the configuration in ${inputName(file)}. ${error.message}`);
  }
}
