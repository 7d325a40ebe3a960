// Joins the stacks of a fleet by cluster, and says what each is to know of the others.
import type { MapKey } from "../../policies/model/aws-auth/auth-map";
import type { Fleet } from "../../policies/model/change/evidence";
import type { Subject } from "../../policies/model/stack/plan";
import { furthestMode } from "../../policies/model/cluster/cluster";
import type { Identity } from "../../policies/model/cluster/identity";
import { groupBy } from "../../policies/model/pulumi/group-by";
import { type SameCluster, sameClusters } from "./same-cluster";
import { shareOf } from "./share";

export interface FleetStack {
  /** The organisation where it is known, then the project and the stack. */
  readonly name: readonly string[];
  /** Its clusters, as `auditOf` gives them. */
  readonly subjects: readonly Subject[];
}

/** One stack's part in one cluster. */
export interface StackPart<S> extends Subject {
  readonly stack: S;
  /** Absent where the stack has the cluster to itself. */
  readonly fleet?: Fleet;
  /** Whether all the cluster's nodes are judged here. */
  readonly judgesNodes: boolean;
  /** The state of the same stack that was given earlier, and that counts for the other stacks. */
  readonly copyOf?: S;
}

export interface FleetCluster<S> {
  /** The writers of mapRoles come first, then the stack that holds the cluster. */
  readonly parts: readonly StackPart<S>[];
  readonly identity: Identity;
  readonly isAmbiguous: boolean;
}

type Mention<S> = Subject & { readonly stack: S };
type Held<S> = Mention<S> & { readonly share: Fleet; copyOf?: S };

const writes = ({ share }: Held<unknown>, key: MapKey) =>
  share.writers.some(({ keys }) => keys.includes(key));

function rankOf(part: Held<unknown>): number {
  const claims = [writes(part, "mapRoles"), part.cluster.resource, part.share.writers.length > 0, true];
  return claims.findIndex(Boolean);
}

/** An export names no organisation, so a copy is known by its name and by a resource in common. */
function markCopies<S extends FleetStack>(parts: readonly Held<S>[]): void {
  const keysOf = ({ plan, cluster }: Subject) => plan.after.memberKeys(cluster.key);
  for (const namesakes of groupBy(parts, ({ stack }) => stack.name.join("/")).values()) {
    const originals: Held<S>[] = [];
    for (const part of namesakes) {
      const isOriginal = (other: Held<S>) =>
        other.stack !== part.stack && keysOf(part).some((key) => other.plan.after.member(key));
      part.copyOf = originals.find(isOriginal)?.stack;
      if (!part.copyOf) originals.push(part);
    }
  }
}

/** Values pass between these stacks, so what is secret in one is secret in all. */
function poolSecrets(parts: readonly Subject[]): void {
  const resources = parts.flatMap(({ plan }) => plan.run.deployed ?? []);
  const texts = [...new Set(resources.flatMap(({ secretTexts = [] }) => secretTexts))];
  for (const { plan } of parts) plan.after.shared.secrets.add(texts);
}

function partsOf<S extends FleetStack>({ mentions, identity }: SameCluster<Mention<S>>): StackPart<S>[] {
  if (mentions.length === 1) return mentions.map((mention) => ({ ...mention, judgesNodes: true }));
  poolSecrets(mentions);
  const held = mentions.map((mention): Held<S> => ({
    ...mention,
    share: shareOf(mention.stack.name.join("/"), mention, identity.account),
  }));
  markCopies(held);
  const ranked = held.sort((a, b) => rankOf(a) - rankOf(b));
  const originals = ranked.filter(({ copyOf }) => !copyOf);
  const mode = furthestMode(originals.map(({ share }) => share.mode));
  const entries = originals.flatMap(({ share }) => share.accessEntries);
  const entriesByRole = groupBy(entries, ({ role }) => role?.key ?? "");

  return ranked.map((part): StackPart<S> => {
    const { stack, plan, cluster, share, copyOf } = part;
    const isSelf = (other: Held<S>) => other === part || other.stack === copyOf;
    const judgesNodes = writes(part, "mapRoles") || originals.slice(0, 1).some(isSelf);
    if (!judgesNodes && share.writers.length === 0 && !cluster.resource) {
      // A cluster can have hundreds of such stacks, so each hears only of its own roles.
      const roles = new Set([...share.nodes, ...share.accessEntries].flatMap(({ role }) => role?.key ?? []));
      const accessEntries = [...roles].flatMap((key) => entriesByRole.get(key) ?? []);
      return {
        stack,
        plan,
        cluster,
        copyOf,
        judgesNodes,
        fleet: { mode, accessEntries, nodes: [], writers: [] },
      };
    }
    const others = originals.filter((other) => !isSelf(other)).map((other) => other.share);
    // The first writer of a key reports its rivals.
    const isFirstWith = (key: MapKey) => isSelf(originals.find((other) => writes(other, key)) ?? part);
    const fleet = {
      mode,
      accessEntries: others.flatMap(({ accessEntries }) => accessEntries),
      nodes: judgesNodes ? others.flatMap(({ nodes }) => nodes) : [],
      writers: others.flatMap(({ writers }) =>
        writers.map((w) => ({ ...w, keys: w.keys.filter(isFirstWith) })),
      ),
    };
    return { stack, plan, cluster, copyOf, judgesNodes, fleet };
  });
}

/** Of two states of one stack, the one that comes first counts for the other stacks. */
export function joinStacks<S extends FleetStack>(stacks: readonly S[]): FleetCluster<S>[] {
  const order = new Map(stacks.map((stack, i) => [stack, i]));
  const mentions = stacks.flatMap((stack) =>
    stack.subjects
      .filter(({ cluster }) => !cluster.resource?.awaitingDeletion)
      .map((subject) => ({ ...subject, stack })),
  );
  return sameClusters(mentions).map((same) => {
    same.mentions.sort((a, b) => Number(order.get(a.stack)) - Number(order.get(b.stack)));
    return { parts: partsOf(same), identity: same.identity, isAmbiguous: same.isAmbiguous };
  });
}
