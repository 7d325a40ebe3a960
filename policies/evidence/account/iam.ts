// The account's roles and instance profiles.
import { GetRoleCommand, IAMClient, paginateListInstanceProfiles } from "@aws-sdk/client-iam";
import type { AccountRole } from "../../model/cluster/account";
import { allOf, type Calls } from "./calls";
import { requireList, requireText, unlessGone } from "./failures";

const IAM = { Client: IAMClient, service: "IAM" } as const;
const ROLE_NAME = /^[\w+=,.@-]{1,64}$/;

/** The ARN of the role in each instance profile, by the profile's name. */
export type Profiles = ReadonlyMap<string, string>;

/** One list, however many profiles there are: each managed group has its own. */
export function listProfiles(calls: Calls): Promise<Profiles> {
  return calls.ask(IAM, "iam:ListInstanceProfiles", [], async (client, options) => {
    const held = await allOf(
      paginateListInstanceProfiles({ client, pageSize: 1000 }, {}, options),
      (page) => {
        if (page.IsTruncated) requireText(page.Marker);
        return requireList(page.InstanceProfiles).flatMap(({ InstanceProfileName, Roles }) =>
          requireList(Roles).map(({ Arn }) => [requireText(InstanceProfileName), requireText(Arn)] as const),
        );
      },
    );
    return new Map(held);
  });
}

async function getRole(calls: Calls, name: string): Promise<AccountRole> {
  // IAM would refuse the call for a name that no role can have.
  if (!ROLE_NAME.test(name)) return { name };
  return calls.ask(IAM, "iam:GetRole", [name], async (iam, options) => {
    const answer = await unlessGone(iam.send(new GetRoleCommand({ RoleName: name }), options));
    return answer
      ? { name, arn: requireText(answer.Role?.Arn), createdAt: answer.Role?.CreateDate?.getTime() }
      : { name };
  });
}

/** IAM ignores the case of a role's name. The last spelling is kept. */
export function getRoles(calls: Calls, names: readonly string[]): Promise<AccountRole[]> {
  const distinct = new Map(names.map((name) => [name.toLowerCase(), name]));
  return Promise.all([...distinct.values()].map((name) => getRole(calls, name)));
}
