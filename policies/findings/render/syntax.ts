import type { Language } from "../../model/pulumi/run";
import type { Syntax } from "./code";
import { GO } from "./go";
import { PYTHON } from "./python";
import { TYPESCRIPT } from "./typescript";
import { YAML } from "./yaml";

export function syntaxOf(language: Language = "typescript"): Syntax {
  return { typescript: TYPESCRIPT, python: PYTHON, go: GO, other: YAML }[language];
}
