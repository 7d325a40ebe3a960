// What `import "aws-auth-guard"` gives. Loading it starts nothing and reads nothing.
import type { Policies } from "@pulumi/policy";
import { createPolicies } from "./pack/policies";
import { start } from "./pack/start";

/** The nine policies, to spread into a PolicyPack of your own. */
export const policies: Policies = createPolicies(start);
