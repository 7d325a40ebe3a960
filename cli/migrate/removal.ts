// The edits that take out of the map what access entries have replaced.
import type { NewMapping } from "../../policies/findings/fix";
import { advice, FORCE, makeMutable } from "../../policies/findings/fixes";
import { mappedRefTo } from "../../policies/findings/references";
import type { MigrationEdit } from "./edit";
import { resourceName } from "../../policies/findings/names";
import { block, say } from "../../policies/findings/text";
import type { Entry } from "../../policies/model/aws-auth/auth-map";
import { type Declaration, keepsLiveValue } from "../../policies/model/aws-auth/declaration";
import { kindOfEntry, requiredEntry } from "../../policies/model/aws-auth/node-entry";
import type { Change } from "../../policies/model/change/change";
import { isFargate, type Move } from "./moves";
import { whyDataReplaces } from "../../policies/model/steps/step";
import { principalKey } from "../../policies/model/cluster/arn";
import { libraryMappings, libraryRole } from "./library";
import type { Role } from "../../policies/model/nodes/role";
import { holderName } from "./shown";

const KEYS = ["mapRoles", "mapUsers"] as const;

export function plannedDeclarations({ map }: Change): Declaration[] {
  return map.steps.flatMap(({ after }) => after ?? []);
}

/** A mapping is the safety net under an access entry that has not been seen. */
const stays = (move: Move) => move.is === "left-to-eks" || (move.is !== "obsolete" && isFargate(move));
const isOf = (role: Role | undefined, { principal }: Move) => !!role && principal.role?.key === role.key;

/** A state does not show what EKS has written since, so there it is taken to be what EKS documents. */
function keptMapping(change: Change, move: Move): NewMapping[] {
  const [nodeRole] = move.nodeRoles;
  const isAssumed = nodeRole && (move.mapping !== undefined || change.evidence.live.state === "unread");
  const kept =
    move.mapping && kindOfEntry(move.mapping) ? move.mapping : isAssumed && requiredEntry(nodeRole.kind, "");
  if (!kept) return [];
  const principal = mappedRefTo(change, move.principal);
  return [{ key: "mapRoles", principal, username: kept.username, groups: kept.groups }];
}

const writtenKeys = (declaration: Declaration) =>
  KEYS.filter((key) => declaration.map[key].isPresent && !keepsLiveValue(declaration, key));

function rewrite(change: Change, declaration: Declaration, kept: readonly Move[]): MigrationEdit[] {
  const { resource, provider, isFromEksLibrary, isForced } = declaration;
  const own = isFromEksLibrary ? libraryRole(change) : undefined;
  const mappings = kept.filter((move) => !isOf(own, move)).flatMap((move) => keptMapping(change, move));
  if (isFromEksLibrary) return libraryMappings(change, mappings);
  const conflicts =
    provider.appliesServerSide && !isForced && change.roles.some((role) => role.isMappedByEks);
  return [
    ...writtenKeys(declaration).map((key): MigrationEdit => ({
      kind: "set-map-key",
      resource,
      key,
      mappings: key === "mapRoles" ? mappings : [],
    })),
    ...(conflicts
      ? [advice(say`Since EKS writes mapRoles too, ${resourceName(resource)} needs ${FORCE}.`)]
      : []),
  ];
}

function byHand(change: Change, moves: readonly Move[]): MigrationEdit[] {
  if (moves.length === 0) return [];
  const names = moves.map((move) => String(holderName(change, move)));
  const refresh =
    change.evidence.live.state === "unread" ? "\nThen run `pulumi refresh`, so that an export shows it." : "";
  return [
    advice(say`No update of this stack takes out the mappings below. Remove each, with any repeats, where it is
      declared, or else with \`kubectl -n kube-system edit configmap aws-auth\`:${block(names)}${refresh}`),
  ];
}

const writtenMappings = (declaration: Declaration) =>
  declaration.map.usable.filter(({ key }) => writtenKeys(declaration).includes(key));

/** Empty once the map, and the program, hold only what stays until the switch. Every principal must have moved. */
export function leavingMappings(change: Change, moves: readonly Move[]): Entry[] {
  const own = libraryRole(change);
  const staying = moves.filter((move) => stays(move) || isOf(own, move));
  const keys = new Set(staying.map(({ principal: { arn } }) => arn && principalKey(arn)));
  return [...change.after.map.usable, ...plannedDeclarations(change).flatMap(writtenMappings)].filter(
    ({ arn }) => !keys.has(principalKey(arn)),
  );
}

export function removalEdits(change: Change, moves: readonly Move[]): MigrationEdit[] {
  const leaving = new Set(leavingMappings(change, moves).map(({ arn }) => arn));
  const goes = ({ arn }: Entry) => leaving.has(arn);
  const declarations = plannedDeclarations(change);
  const written = declarations.filter((declaration) => writtenMappings(declaration).some(goes));
  const keys = written.flatMap(writtenKeys);
  const left = moves.filter(({ mapping }) => mapping && goes(mapping) && !keys.includes(mapping.key));
  return [
    ...declarations.filter(whyDataReplaces).map(makeMutable),
    ...written.flatMap((declaration) => rewrite(change, declaration, moves.filter(stays))),
    ...byHand(change, left),
  ];
}
