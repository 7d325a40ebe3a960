// Puts a defect into words.
import type { Access } from "../model/access/access";
import type { Defect } from "../model/access/assess";
import type { Obstacle } from "../model/access/conversion";
import { hasNodeUsername } from "../model/aws-auth/node-entry";
import type { Change } from "../model/change/change";
import type { Gap } from "../model/effects/gap";
import { hides, resourceName, roleName } from "./names";
import { visible } from "./quote";
import { list, quoted, say, type Text } from "./text";

export function obstacleText(change: Change, { obstacle, value }: Obstacle): Text {
  return value === undefined || hides(change, value) ? say`${obstacle}` : say`${obstacle} (${quoted(value)})`;
}

/** The rest of a sentence about a role or a user, such as "has no entry in mapRoles". */
export function defectText(change: Change, defect: Defect, through: Access["through"] = "aws-auth"): Text {
  const holder = through === "access-entry" ? "an access entry" : "an entry";
  switch (defect.is) {
    case "role-gone":
      if (!defect.loss?.resource) return say`does not exist in IAM`;
      if (!defect.loss.successor) return say`is deleted`;
      if (defect.loss.is === "renamed") return say`gets another ARN, which aws-auth does not map`;
      return defect.loss.deletesFirst
        ? say`is deleted in order to be replaced`
        : say`is replaced, and then deleted`;
    case "role-remade":
      return say`has an access entry that is bound to an earlier role of that name, and admits no one`;
    case "not-trusted":
      return say`no longer trusts ${defect.service}.amazonaws.com, through which its nodes assume it`;
    case "profile-gone": {
      const { resource } = defect.loss;
      return say`loses ${resource ? resourceName(resource) : "the instance profile"}, through which running nodes get it`;
    }
    case "no-mapping":
      return say`has no entry in mapRoles`;
    case "misspelt-mapping":
      return say`has an entry only with a path, or in another account, which never matches`;
    case "no-access-entry":
      return say`has no access entry`;
    case "entry-refused":
      return say`gets an access entry that EKS will refuse, since ${obstacleText(change, defect.refusal)}`;
    case "wrong-type":
      return say`has an access entry of type ${visible(defect.type)}, which ${change.before.mode === "API" ? "its nodes cannot use" : "overrides aws-auth"}`;
    case "lacks-policy":
      return say`has an access entry that lacks ${visible(defect.policy)}`;
    case "not-administrator":
      return say`has ${holder} that does not make it an administrator`;
    case "renamed":
      return say`gets ${hasNodeUsername(defect) ? `the username ${defect.username}` : "another username"}`;
    case "wrong-username":
      return say`has an entry that lacks the username ${defect.needed}`;
    case "lacks-groups": {
      const { groups } = defect;
      const isOwn = groups.every((group) => /^(system|eks|sagemaker):[\w-]+$/.test(group));
      if (!isOwn && groups.some((group) => hides(change, group)))
        return say`has ${holder} that lacks its groups`;
      return say`has ${holder} that lacks the group${groups.length > 1 ? "s" : ""} ${list(isOwn ? groups : groups.map(quoted))}`;
    }
  }
}

/** "role arn:… has no entry in mapRoles" */
export function gapText(change: Change, { nodeRole, defect }: Pick<Gap, "nodeRole" | "defect">): Text {
  return say`${roleName(change, nodeRole.role)} ${defectText(change, defect)}`;
}
