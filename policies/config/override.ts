export const OVERRIDE_VARIABLE = "AWS_AUTH_GUARD_OVERRIDE";

/** What a pipeline passes for an input that is off or was left empty. */
const OFF = /^(["'`]*)(|false|f|0+|no|n|off|none|null|nil|undefined|disabled|n\/a|-)\1$/i;
/** A variable that the shell, cmd, Azure Pipelines, GitHub, CircleCI or a template has not filled in. */
const UNEXPANDED = /^(["'`]*)(\$[\w:.]+|\$\(.*\)|\$\{.*\}|\$\[.*\]|%[\w.]+%|\{\{.*\}\}|<<.*>>|#\{.*\})\1$/s;

/** The reason for which the user overrides the policies, if the variable gives one. */
export function overrideReason(value = ""): string | undefined {
  const reason = value.trim();
  return OFF.test(reason) || UNEXPANDED.test(reason) ? undefined : reason;
}
