import { listOf, oneOf } from "../config/schema";
import type { PolicyInfo, Warning } from "./rule";
import { clusterReplaced } from "./warnings/cluster-replaced";
import { entryNeverMatches, keyIgnored, mapInvalid, noNodeEntry, usernameMissing } from "./warnings/map-text";
import { liveEntryRemoved, mapNotMutable, severalWriters } from "./warnings/map-writes";
import { nodeEntryDoubtful } from "./warnings/node-entry-doubtful";
import { nodeEntryRemoved } from "./warnings/node-entry-removed";
import { accessEntryOnly, roleShared, roleUndeclared, roleUnmapped } from "./warnings/node-roles";
import { adminOverridden, entryDead, groupsOverridden, noAdministrator } from "./warnings/people";
import { remediated } from "./warnings/remediated";
import { undecided } from "./warnings/undecided";
import { accountUnreadable, clusterUnreadable, helmRelease, stateUnreadable } from "./warnings/unread";
import { untraced } from "./warnings/untraced";
import { writeWillFail } from "./warnings/write-will-fail";

export const WARNINGS: readonly Warning[] = [
  stateUnreadable,
  clusterUnreadable,
  accountUnreadable,
  clusterReplaced,
  writeWillFail,
  mapNotMutable,
  entryNeverMatches,
  nodeEntryRemoved,
  liveEntryRemoved,
  mapInvalid,
  keyIgnored,
  noNodeEntry,
  usernameMissing,
  severalWriters,
  adminOverridden,
  groupsOverridden,
  noAdministrator,
  entryDead,
  roleUndeclared,
  roleUnmapped,
  roleShared,
  nodeEntryDoubtful,
  accessEntryOnly,
  undecided,
  untraced,
  helmRelease,
  remediated,
];

// These are raised by the pipeline, which alone knows what the other policies found.
export const EXEMPTION_IN_USE = "exemption-in-use";
export const OVERRIDE_IN_USE = "override-in-use";

export const hazards: PolicyInfo = {
  name: "aws-auth-hazards",
  description: "Access to the cluster is at risk.",
  severity: "medium",
  remediation: "Apply the fix in the warning, or list its id in the option silence.",
  options: {
    silence: listOf(
      "a list of warning ids",
      oneOf([...WARNINGS.map(({ id }) => id), EXEMPTION_IN_USE, OVERRIDE_IN_USE]),
    ),
  },
};
