// The calls of one query: bounded for each account, never repeated, and ended together.
import type { InTurn } from "../process/limits";
import type { ClientClass, Connection, Service } from "./connection";
import { type IamAction, failureOf, isGarbled, Unreadable } from "./failures";

/** What the queries about one account share. */
export interface PerAccount {
  readonly inTurn: InTurn;
  readonly answers: Map<string, Promise<unknown>>;
}

export interface Options {
  readonly abortSignal: AbortSignal;
}

export interface Api<Client> {
  readonly Client: ClientClass<Client>;
  readonly service: Service;
}

export class Calls {
  constructor(
    private readonly connection: Connection,
    readonly region: string,
    private readonly abortSignal: AbortSignal,
    private readonly shared: PerAccount,
  ) {}

  /**
   * `read` makes the call, and reads all that is needed of its answer, so that a gap is blamed on this action.
   * `about` tells one call of the action from another. A failure is not shared: another identity may succeed.
   */
  ask<Client, T>(
    { Client, service }: Api<Client>,
    action: IamAction,
    about: readonly (string | undefined)[],
    read: (client: Client, options: Options) => Promise<T>,
  ): Promise<T> {
    const { connection, region, abortSignal, shared } = this;
    const send = async () => {
      abortSignal.throwIfAborted();
      return read(connection.client(Client, service, region), { abortSignal });
    };
    const call = () =>
      shared
        .inTurn(() =>
          send().catch((error: unknown) => (isGarbled(error) ? send() : Promise.reject(error as Error))),
        )
        .catch((error: unknown) => {
          throw new Unreadable(failureOf(action, error));
        });
    const key = JSON.stringify([connection.endpointOf(service), service === "IAM" || region, action, about]);
    const answer = (shared.answers.get(key) as Promise<T> | undefined)?.catch(call) ?? call();
    shared.answers.set(key, answer);
    return answer;
  }
}

/** The items of every page that one of the SDK's paginators gives. */
export async function allOf<Page, Item>(
  pages: AsyncIterable<Page>,
  itemsOf: (page: Page) => Item[],
): Promise<Item[]> {
  const lists: Item[][] = [];
  for await (const page of pages) lists.push(itemsOf(page));
  return lists.flat();
}
